"""The runbooks, served so that an alert's link to one works on any network.

With the parameters of a signal, a runbook is for that case: its names are filled in, and the steps
for the side that is not at fault are left out.
"""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.responses import Response

from monitor.explain.explain import explain
from monitor.explain.explanation import Explanation
from monitor.explain.origin import Side
from monitor.reports.overview import NoSuchSignal, query_for
from monitor.web.request import RequestContext, route

_PACKAGE = Path(__file__).parent.parent
_HEADINGS = {Side.US: "If it is us", Side.PROVIDER: "If it is the provider"}


def _files() -> dict[str, Path]:
    """A wheel carries the repository's `dashboards/runbooks/` inside the package."""
    in_wheel = _PACKAGE / "runbooks"
    folder = in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "dashboards" / "runbooks"
    return {file.stem: file for file in sorted(folder.glob("*.md"))}


async def runbooks(ctx: RequestContext) -> Response:
    """Each with the first sentence of what it means."""
    found = {}
    for name, file in _files().items():
        meaning = file.read_text("utf-8").split("\n\n")[2]
        found[name] = re.split(r"(?<=[.:])\s", meaning)[0].replace("`", "").rstrip(".:") + "."
    return ctx.show("runbooks", found)


async def runbook(ctx: RequestContext) -> Response:
    name = ctx.request.path_params["name"].removesuffix(".md")  # as one links to another
    if (file := _files().get(name)) is None:
        raise HTTPException(404, "There is no runbook of this name.")
    markdown = MarkdownIt("js-default")  # which escapes any HTML
    tokens = markdown.parse(file.read_text("utf-8"))
    if case := await _case(ctx):
        tokens = list(_for_side(tokens, case.origin.side))
        _fill_in(tokens, _names(case), ctx.url("signal", query_for(case.signal)))
    html = markdown.renderer.render(tokens, markdown.options, {})
    return ctx.show("runbook", Markup(html), name=name, case=case)


async def _case(ctx: RequestContext) -> Explanation | None:
    """Its names come from the store, so an address cannot put words into a command."""
    if "signal" not in ctx.params:
        return None
    try:
        return await ctx.store.read(explain, ctx.config, ctx.params, ctx.now)
    except NoSuchSignal:
        return None


def _names(case: Explanation) -> dict[str, str]:
    about = case.signal.about
    own = [probe for probe in case.probes if probe[1] == about.target] or case.probes
    suite, target = own[0] if own else ("", "")
    names = {
        "SIGNAL": case.signal.key,
        "SERVICE": about.service,
        "TARGET": about.target or target,
        "SUITE": about.suite or suite,
        "PROVIDER": next((p.source for p in case.origin.paths if p.role == "provider"), ""),
    }
    return {word: shlex.quote(name) for word, name in names.items() if name}


def _for_side(tokens: Sequence[Token], side: Side) -> Iterator[Token]:
    others = {text for own, text in _HEADINGS.items() if side in _HEADINGS and own != side}
    is_skipping = False
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            is_skipping = tokens[index + 1].content in others
        if not is_skipping:
            yield token


def _fill_in(tokens: Sequence[Token], names: Mapping[str, str], evidence_url: str) -> None:
    for token in tokens:
        if token.type in ("code_inline", "fence"):
            token.content = re.sub(r"\b[A-Z]+\b", lambda m: names.get(m[0], m[0]), token.content)
        if token.children:
            _fill_in(token.children, names, evidence_url)
        if (token.type, token.content) == ("code_inline", "evidence_url"):
            link = Markup('<a href="{}">the evidence</a>').format(evidence_url)
            token.type, token.content = "html_inline", str(link)


ROUTES = [route("/runbooks", runbooks), route("/runbooks/{name}", runbook)]
