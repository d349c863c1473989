"""Take keys and personal data out of text before it is stored or judged.

A call's text can arrive in several spans, and equal values must get equal placeholders across
them. So `mask` replaces each value with a short tag as its span arrives. Once the call is whole,
`mask_alike` looks in each span for the values that only another span named, and
`number_placeholders` turns the tags into 1, 2, 3. A tag is the value's length and a short hash
salted with the trace id: enough to match within a call, far too little to recover a phone number.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2s
from typing import NamedTuple

import msgspec

from monitor.core.call import Content, ToolCall
from monitor.core.patterns import SLOW_PATTERN, WITHHELD, Scanner, SlowPattern
from monitor.core.redaction.found import BARE_QUOTE, ORDINARY, Found
from monitor.core.redaction.numbers import MAX_DIGITS, phone_identity
from monitor.core.redaction.rules import values_in
from monitor.core.redaction.secrets import is_description
from monitor.core.text import Readable, readable

# A shorter value is masked only where it is named: elsewhere it is likely a chance match.
MIN_REPEAT_CHARS = 6
MIN_REPEAT_LETTERS = 8  # of a value that could be a word
MIN_PHRASE_CHARS, MAX_PHRASE_CHARS = 12, 64
MAX_REPEAT_CHARS = 200

# Tags are spelt in letters, so that masking twice cannot take one for a number.
_TO_LETTERS = str.maketrans("0123456789", "ghijklmnop")
_TO_DIGITS = str.maketrans("ghijklmnop", "0123456789")
_TAG = re.compile(r"\[([A-Z][A-Z0-9_]*)~([a-p]+)(?:~([nplwt])([g-p]{1,3}))?\]")
_PLACEHOLDER = re.compile(r"\[[A-Z][A-Z0-9_]{0,60}(?:~[a-z~]{1,60}|_\d{1,6})\]")
_STRING_OR_TAG = re.compile(rf'"(?:[^"\\]|\\.)*+"|(?P<tag>{_TAG.pattern})')
_NUMBER = re.compile(r"\d(?:[ .()/\-\u2010-\u2015]{0,3}\d){5,}+")
_DIGITS = re.compile(r"\d+")


class _Shape(NamedTuple):
    """What a repeat of a value looks like."""

    form: str  # "n" for a number, "p" a phone, "l" letters, "w" any other word, "t" a phrase
    length: int


class _Value(NamedTuple):
    start: int
    end: int
    tag: str


class Redactor:
    def __init__(
        self, own_patterns: Mapping[str, str] | None = None, secrets: Iterable[str] = ()
    ) -> None:
        self._secrets = [re.compile(re.escape(secret)) for secret in secrets]
        self._own = [(name.upper(), Scanner(p)) for name, p in (own_patterns or {}).items()]

    def mask(self, content: Content, salt: bytes, beside: Sequence[Content] = ()) -> Content:
        """Values that are found in the contents `beside` it are masked in it too."""
        texts = [text for each in (content, *beside) for text in _texts(each)]
        try:
            masked = self._masked(texts, salt)
        except SlowPattern:
            return Content(gap=SLOW_PATTERN)
        return _map_text(content, masked.__getitem__)

    def redact(self, content: Content, beside: Sequence[Content] = ()) -> Content:
        return number_placeholders(self.mask(content, b"", beside))

    def redact_text(self, text: str, about: Content | None = None) -> str:
        """A text `about` a call gets the placeholders that the call has."""
        texts = [*(_texts(about) if about else ()), text]
        try:
            masked = self._masked(texts, b"")
        except SlowPattern:
            return WITHHELD
        return [*map(_numberer(), map(masked.__getitem__, texts))][-1]

    def _masked(self, texts: Iterable[str], salt: bytes) -> dict[str, str]:
        reads = {text: readable(text) for text in texts if text}
        found = {text: [*self._find(text, read)] for text, read in reads.items()}
        every = [value for values in found.values() for value in values]
        ordinary = {value.identity for value in every if value.kind == ORDINARY}
        tags: dict[str, str] = {}
        taken: set[str] = set()
        repeated: dict[tuple[_Shape, str], str] = {}
        values: dict[str, list[_Value]] = {text: [] for text in reads}
        for text in reads:
            for start, end, kind, identity, is_guess in found[text]:
                if kind == ORDINARY or (is_guess and identity in ordinary):
                    continue
                if identity not in tags:
                    shape = _shape(kind, identity)
                    tags[identity] = _new_tag(kind, _digest(salt, identity), shape, taken)
                    if shape:
                        repeated[shape, identity] = tags[identity]
                values[text].append(_Value(start, end, tags[identity]))
        shapes = {shape for shape, _ in repeated}
        masked = {"": ""}
        for text, read in reads.items():
            repeats = _repeats(read, shapes, lambda shape, value: repeated.get((shape, value)))
            masked[text] = _replaced(text, values[text], repeats)
        return masked

    def _find(self, source: str, read: Readable) -> Iterator[Found]:
        # A secret or a pattern may be written for the text as it is sent, or as it is read.
        for each in (read,) if read.text == source else (read, Readable(source)):
            for secret in self._secrets:
                for literal in secret.finditer(each.text):
                    yield Found(*each.source_span(*literal.span()), "KEY", literal[0])
            for kind, scanner in self._own:
                for match in scanner.matches(each.text):
                    start, end = match.span("value" if "value" in match.re.groupindex else 0)
                    if end > start:
                        yield Found(*each.source_span(start, end), kind, each.text[start:end])
        yield from values_in(source, read)


def _shape(kind: str, identity: str) -> _Shape | None:
    """None if repeats of the value are not looked for."""
    length = len(identity)
    if kind == "EMAIL" or not MIN_REPEAT_CHARS <= length <= MAX_REPEAT_CHARS:
        return None
    if identity.isdecimal() and length <= MAX_DIGITS:
        return _Shape("p" if kind == "PHONE" else "n", length)
    if len(identity.split()) > 1:
        return _Shape("t", length) if MIN_PHRASE_CHARS <= length <= MAX_PHRASE_CHARS else None
    if not identity.isalpha():
        return _Shape("w", length)
    return None if length < MIN_REPEAT_LETTERS or is_description(identity) else _Shape("l", length)


def _digest(salt: bytes, identity: str) -> str:
    # A phrase is compared with many stretches of text, so it needs more bits to match only itself.
    size = 4 if " " in identity else 2
    digest = blake2s(salt + identity.encode(errors="replace"), digest_size=size)
    return digest.hexdigest().translate(_TO_LETTERS)


def _new_tag(kind: str, digest: str, shape: _Shape | None, taken: set[str]) -> str:
    suffix = f"~{shape.form}{shape.length}".translate(_TO_LETTERS) if shape else ""
    while (tag := f"[{kind}~{digest}{suffix}]") in taken:
        digest += "a"
    taken.add(tag)
    return tag


def _repeats(
    read: Readable, shapes: Collection[_Shape], tag_of: Callable[[_Shape, str], str | None]
) -> list[_Value]:
    return [
        _Value(*read.source_span(start, end), tag)
        for start, end, shape, identity in _candidates(read.text, shapes)
        if (tag := tag_of(shape, identity))
    ]


def _candidates(text: str, shapes: Collection[_Shape]) -> Iterator[tuple[int, int, _Shape, str]]:
    for shape in shapes:
        if shape.form in "lwt":
            for match in _stretch_of(shape).finditer(text):
                yield *match.span(1), shape, match[1]
    if not any(shape.form in "np" for shape in shapes):
        return
    for run in _NUMBER.finditer(text):
        groups = [*_DIGITS.finditer(text, *run.span())]
        if len(groups) == 2 and "." in run[0] and " " not in run[0]:
            continue  # a decimal
        for index, first in enumerate(groups):
            number = ""
            for last in groups[index : index + MAX_DIGITS]:
                if len(number := number + last[0]) > MAX_DIGITS:
                    break
                start, end = first.start(), last.end()
                if (shape := _Shape("n", len(number))) in shapes:
                    yield start, end, shape, number
                phone = phone_identity(number)
                # Only a whole run may have digits to spare, as a country code.
                is_whole = (start, end) == run.span() and len(number) <= 15
                if (shape := _Shape("p", len(phone))) in shapes and (is_whole or len(number) <= 10):
                    is_bracketed = text[start - 1 : start] == "(" and ")" in text[start:end]
                    yield start - is_bracketed, end, shape, phone


@lru_cache(maxsize=256)
def _stretch_of(shape: _Shape) -> re.Pattern[str]:
    count = f"{{{shape.length}}}"
    letters = rf"[^\W\d_]{count}"
    value = {"l": letters, "w": rf"(?!{letters})\S{count}", "t": f".{count}"}[shape.form]
    return re.compile(rf"(?<![A-Za-z0-9])(?=({value})(?![A-Za-z0-9]))")


def _replaced(text: str, found: list[_Value], repeats: list[_Value]) -> str:
    if not (found or repeats):
        return text
    if is_json := _is_json(text):
        repeats = [value for value in repeats if not BARE_QUOTE.search(text, *value[:2])]
    # A number that is named an account in one place is no phone in another.
    accounts = {value[:2]: value for value in repeats if not value.tag.startswith("[PHONE~")}
    values = [accounts.get(v[:2], v) if v.tag.startswith("[PHONE~") else v for v in found] + repeats
    placeholders = [(0, 0), *(match.span() for match in _PLACEHOLDER.finditer(text))]
    pieces, done = [], 0
    for start, end, tag in sorted(values, key=lambda value: value.start):
        if end <= placeholders[bisect_right(placeholders, (start, len(text))) - 1][1]:
            continue
        # Values that overlap go together, so that no part of either is left.
        if start >= done:
            pieces += [text[done:start], tag]
        done = max(done, end)
    masked = "".join([*pieces, text[done:]])
    if is_json and not _is_json(masked):  # a number has become a tag
        return _STRING_OR_TAG.sub(lambda m: f'"{m[0]}"' if m["tag"] else m[0], masked)
    return masked


def _is_json(text: str) -> bool:
    try:
        return text.lstrip()[:1] in "{[" and bool(msgspec.json.decode(text, type=msgspec.Raw))
    except (ValueError, RecursionError):
        return False


def mask_alike(parts: Sequence[tuple[Content, bytes]]) -> list[Content]:
    """Masks, in each part of a call, the values that were found in another. Each has its salt."""
    own_tags = [
        {tag[0]: tag for text in _texts(content) for tag in _TAG.finditer(text) if tag[3]}
        for content, _ in parts
    ]
    tags: dict[_Shape, dict[bytes, dict[str, str]]] = {}
    for found, (_, salt) in zip(own_tags, parts, strict=True):
        for tag in found.values():
            shape = _Shape(tag[3], int(tag[4].translate(_TO_DIGITS)))
            tags.setdefault(shape, {}).setdefault(salt, {}).setdefault(tag[2], tag[0])
    if not tags:
        return [content for content, _ in parts]

    def masked(content: Content, own_salt: bytes, own: Collection[str]) -> Content:
        def tag_of(shape: _Shape, identity: str) -> str | None:
            for salt in sorted(tags[shape], key=own_salt.__ne__):
                # The part's own values were all masked in it, so such a match is by chance.
                if (tag := tags[shape][salt].get(_digest(salt, identity))) and tag not in own:
                    return tag
            return None

        return _map_text(
            content, lambda text: _replaced(text, [], _repeats(readable(text), tags, tag_of))
        )

    return [masked(*part, own) for part, own in zip(parts, own_tags, strict=True)]


def repeated_tags(content: Content) -> list[str]:
    """The tags that `mask_alike` looks for in other parts."""
    texts = [text for text in _texts(content) if "~" in text]
    return [tag[0] for text in texts for tag in _TAG.finditer(text) if tag[3]]


def number_placeholders(content: Content) -> Content:
    return _map_text(content, _numberer())


def _numberer() -> Callable[[str], str]:
    numbers: dict[str, dict[str, int]] = {}

    def number(match: re.Match[str]) -> str:
        seen = numbers.setdefault(match[1], {})
        return f"[{match[1]}_{seen.setdefault(match[0], len(seen) + 1)}]"

    return lambda text: _TAG.sub(number, text)


def _texts(content: Content) -> list[str]:
    """In the order in which `_map_text` visits them."""
    arguments = [call.arguments for call in content.tool_calls]
    return [content.question, *content.context, *content.history, content.answer, *arguments]


def _map_text(content: Content, change: Callable[[str], str]) -> Content:
    return msgspec.structs.replace(
        content,
        question=change(content.question),
        context=tuple(map(change, content.context)),
        history=tuple(map(change, content.history)),
        answer=change(content.answer),
        tool_calls=tuple(ToolCall(c.id, c.name, change(c.arguments)) for c in content.tool_calls),
    )
