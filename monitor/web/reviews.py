"""The review queue. Each item has an address, so Back and reloading show the one that was seen."""

from secrets import token_hex
from typing import Annotated, Literal

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from monitor.reports.reviews import queue
from monitor.store import reviews
from monitor.store.browsing import Seq
from monitor.web.request import RequestContext, with_api

_FAILS = {"pass": False, "fail": True, "unsure": None}
_Reviewer = Annotated[str, Meta(max_length=64)]


class _Shown(Struct):
    seq: Seq = 0
    kind: str = ""
    reviewer: _Reviewer = ""
    # The item on which this reviewer's last answer came too late.
    missed_seq: Seq = 0
    missed_kind: str = ""


class _Item(Struct):
    seq: Seq
    kind: str
    reviewer: _Reviewer = ""

    @property
    def which(self) -> dict[str, object]:
        return {"seq": self.seq, "kind": self.kind}


class _Answer(_Item, kw_only=True):
    answer: Literal["pass", "fail", "unsure"]


async def review(ctx: RequestContext) -> Response:
    shown = ctx.parsed(_Shown)
    asked = (shown.seq, shown.kind) if shown.seq else None
    reviewer = shown.reviewer or ("" if asked or ctx.is_api else token_hex(6))
    found = await ctx.store.read(queue, ctx.config, asked, reviewer)
    if (item := found.review) and (item.seq, item.kind) != asked and not ctx.is_api:
        own = ctx.url("review", ctx.params, seq=item.seq, kind=item.kind, reviewer=reviewer)
        return RedirectResponse(own, 303)
    missed = await ctx.store.read(reviews.entry, shown.missed_seq, shown.missed_kind)
    was_taken = missed and missed.reviewed_at is not None and missed.reviewer != reviewer
    return ctx.show("review", found, reviewer=reviewer, was_taken=was_taken)


async def answer(ctx: RequestContext) -> Response:
    given = ctx.parsed(_Answer)
    item, fails = (given.seq, given.kind), _FAILS[given.answer]
    if not await ctx.store.write(reviews.answer, *item, fails, ctx.now, given.reviewer):
        if ctx.is_api:
            raise HTTPException(409, "This review is no longer waiting. The first answer stands.")
        entry = await ctx.store.read(reviews.entry, *item)
        if not (entry and entry.reviewer == given.reviewer):
            missed = {"missed_seq": given.seq, "missed_kind": given.kind}
            return RedirectResponse(ctx.url("review", missed, reviewer=given.reviewer), 303)
    return ctx.done(given.which, "review", given.which | {"reviewer": given.reviewer})


async def undo(ctx: RequestContext) -> Response:
    given = ctx.parsed(_Item)
    is_undone = await ctx.store.write(reviews.undo, given.seq, given.kind, given.reviewer)
    if ctx.is_api and not is_undone:
        raise HTTPException(409, "You have not answered this review, or its text has expired.")
    return ctx.done(given.which, "review", given.which | {"reviewer": given.reviewer})


ROUTES = [
    *with_api("/review", review),
    *with_api("/review/answer", answer, "POST"),
    *with_api("/review/undo", undo, "POST"),
]
