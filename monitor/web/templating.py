"""The templates, and the few functions that they may call. Everything in them is escaped."""

import re
from hashlib import blake2b
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from monitor.core.format import length_of_time, quantity
from monitor.detection.specs import spec_of
from monitor.explain import phrases
from monitor.explain.explanation import SliceReport
from monitor.explain.render import moment
from monitor.reports.overview import grade, query_for
from monitor.stats.attribution import ERROR_CLASS

_FOLDER = Path(__file__).parent
STATIC = {file.name: file.read_bytes() for file in sorted((_FOLDER / "static").iterdir())}


def _time(at: float) -> Markup:
    """A script rewrites it in the reader's zone."""
    return Markup('<time data-at="{}">{}</time>').format(int(at), moment(at))


def _coded(text: str) -> Markup:
    """Messages put commands and settings in backticks, for the terminal."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _slice_filter(one: SliceReport) -> dict[str, str]:
    if one.dimension == ERROR_CLASS:
        return {"outcome": "error"}
    is_column = one.dimension in ("model", "case")
    return {one.dimension: one.value} if is_column else {"label": f"{one.dimension}={one.value}"}


TEMPLATES = Environment(
    loader=FileSystemLoader(_FOLDER / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters |= {
    "quantity": quantity,
    "length_of_time": length_of_time,
    "time": _time,
    "coded": _coded,
    "number": "{:,}".format,
    "counted": lambda count, thing: f"{count:,} {thing}{'s' * (count != 1)}",
    "grade": grade,
    "pair": lambda value: (value, value),
    "words": phrases.words,
}
TEMPLATES.globals |= {
    "phrases": phrases,
    "spec_of": spec_of,
    "query_for": query_for,
    "slice_filter": _slice_filter,
    # In each asset's address, so that a browser may keep it for good.
    "assets": blake2b(b"".join(STATIC.values()), digest_size=4).hexdigest(),
}
