"""Objects as Python prints them, which is how some instrumentors write what is not JSON."""

import re
from typing import Any

from monitor.ingest.span import CutOff

_MAX_DEPTH, _MAX_DIGITS = 100, 100
_TOKEN = re.compile(
    r"""[\s,:]*+(?:b?(?P<text>'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")"""
    r"|_?(?P<key>\w++)=|(?P<open>[\w.]*+\(|[\[{])|(?P<close>[)\]}])"
    r"|<[\w.]++: '(?P<member>[^']*+)'>|(?P<opaque><(?:[^<>]++|<[^<>]*+>)*+>)|(?P<word>[\w.+-]++))"
)
_ESCAPE = re.compile(r"""\\(?:[\\'"nrt]|x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})""")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_WORDS = {"None": None, "True": True, "False": False}


def read(printed: str) -> Any:
    """An object becomes a dict of its fields, and a member of an enum its value."""
    outer: list[tuple[str, list[Any]]] = []
    items: list[Any] = []
    at = 0
    while token := _TOKEN.match(printed, at):
        kind, at = token.lastgroup or "", token.end()
        word = token[kind]
        if kind == "open" and len(outer) < _MAX_DEPTH:
            outer.append((word, items))
            items = []
        elif kind == "close" and outer:
            opening, parent = outer.pop()
            parent.append(items if opening in "[(" else _as_dict(items))
            items = parent
        elif kind == "text":
            items.append(_ESCAPE.sub(_unescaped, word[1:-1]) if "\\" in word else word[1:-1])
        elif kind == "word":
            is_count = word.isdecimal() and len(word) <= _MAX_DIGITS
            items.append(int(word) if is_count else _WORDS.get(word, word))
        elif kind in ("open", "close"):
            break
        else:
            items.append(None if kind == "opaque" else word)
        if not outer:
            return items[0]
    raise CutOff


def _as_dict(items: list[Any]) -> dict[str, Any]:
    return {str(key): value for key, value in zip(items[::2], items[1::2], strict=False)}


def _unescaped(match: re.Match[str]) -> str:
    letter, digits = match[0][1], match[0][2:]
    if not digits:
        return _ESCAPED.get(letter, letter)
    code = int(digits, 16)
    return "\ufffd" if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF else chr(code)
