"""Numbers, times and Markdown as people read them, the same in the terminal and on the pages."""

import re
from collections.abc import Iterable

from monitor.core.clock import DAY, HOUR, MINUTE

NOTHING = "-"
_PLAIN = re.compile(r"(?:[^\W_]|(?<=[^\W_])_(?=[^\W_])|[ ,;%()+-]|[.:](?![^\s\d])|\$(?=\d))*")
# Control characters, and those that turn the direction of text. The first spares tabs and lines.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
NOT_IN_A_LINE = re.compile(f"[\t\n]|{UNPRINTABLE.pattern}")
# Some spreadsheets split a line at semicolons, so a formula could also begin after one.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@\uff0b\uff0d\uff1d\uff20])')


def quantity(value: float | None, unit: str) -> str:
    if value is None:
        return NOTHING
    match unit:
        case "ratio":
            return f"{value:.2%}" if 0 < min(value, 1 - value) < 0.01 else f"{value:.1%}"
        case "seconds" if value >= 10 * MINUTE:
            return length_of_time(value)
        case "seconds" if 0 < value < 0.01:
            return f"{value * 1000:.1f} ms"
        case "seconds":
            return f"{value * 1000:.0f} ms" if value < 1 else f"{value:.2f} s"
        case "steps":
            return f"{value:.1f} steps"
        case "tokens":
            return f"{value:,.0f} tokens"
        case "usd":
            return f"${value:,.2f}" if abs(value) >= 0.1 or not value else f"${value:.5f}"
    return f"{value:,.0f}"


def length_of_time(seconds: float) -> str:
    for size, name in ((DAY, "d"), (HOUR, "h"), (MINUTE, "min")):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {name}"
    return f"{max(seconds, 0):.0f} s"


def without_formulas(cell: str) -> str:
    return _FORMULA.sub(r"\1'", cell)


def markdown_table(columns: tuple[str, ...], rows: Iterable[Iterable[str]]) -> list[str]:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    return [
        line(markdown_text(name.lstrip(">")) for name in columns),
        line("--:" if name.startswith(">") else "---" for name in columns),
        *(line(map(markdown_text, row)) for row in rows),
    ]


def markdown_text(content: str) -> str:
    """Only a code span stops GitHub from making links, mentions and images of a model's words."""
    content = NOT_IN_A_LINE.sub(" ", content)
    if _PLAIN.fullmatch(content):
        return content
    fence = "`" * (1 + max(map(len, re.findall("`+", content)), default=0))
    # A table is split into cells before its code spans are read, so a bar would end this one.
    return f"{fence} {content.replace('|', '¦')} {fence}"
