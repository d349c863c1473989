"""What a person typed into a search box, and whether some texts have it."""

import re
import unicodedata
from collections.abc import Iterable

from monitor.core.text import readable

_TERM = re.compile(r'"([^"]*[^\s"][^"]*)"|([^\s"]+)')
_AROUND_A_WORD = ".,;:!?'"
_PLAIN_FORMS = {
    "'": "\u2018\u2019\u201a\u201b\u2032\u02bc",
    '"': "\u201c\u201d\u201e\u201f\u00ab\u00bb",
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212",
    "i": "\u0131",
}
_ACCENTS = re.compile("[\u0300-\u036f]")


class Words:
    """Each word, and each phrase in double quotes. A word may be part of a longer one."""

    def __init__(self, typed: str) -> None:
        terms = [
            phrase.split() or [word.strip(_AROUND_A_WORD) or word]
            for phrase, word in _TERM.findall(folded(typed))
        ] or [[typed]]
        self._patterns = [re.compile(r"\s+".join(map(re.escape, term))) for term in terms]
        # Calls share their instructions and documents, which are most of their text.
        self._found_in: dict[str, set[int]] = {}

    def are_in(self, texts: Iterable[str]) -> bool:
        found: set[int] = set()
        for text in filter(None, texts):
            if text not in self._found_in:
                plain = folded(text)
                self._found_in[text] = {n for n, p in enumerate(self._patterns) if p.search(plain)}
            found |= self._found_in[text]
        return len(found) == len(self._patterns)


def folded(text: str) -> str:
    """Without escapes, case and accents, and with plain quotation marks and dashes."""
    # Before `readable`, which would make a space of an acute accent.
    text = readable(text.replace("\u00b4", "'")).text
    if text.isascii():
        return text.lower()
    for plain, others in _PLAIN_FORMS.items():
        for other in others:
            text = text.replace(other, plain)
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", text.casefold()))
    return unicodedata.normalize("NFC", bare)
