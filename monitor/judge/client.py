"""Puts questions to the judge, inside its daily cap."""

import asyncio
import math
import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

import msgspec
from sqlalchemy import Connection

from monitor.config.prompt import request_options
from monitor.config.settings import JudgeSettings
from monitor.config.targets import not_set
from monitor.core.budget import Denial, Quote, Reservation, Spend
from monitor.core.call import Call, Content, ErrorClass, Failure
from monitor.core.clock import Clock
from monitor.core.metrics import MetricBatch
from monitor.core.request import Request
from monitor.core.verdict import Verdict, unscored
from monitor.endpoints.client import EndpointClient
from monitor.endpoints.costs import quote_for, worst_case_usd
from monitor.endpoints.reasoning import with_room
from monitor.evals.judge_prompt import JudgeRequest
from monitor.evals.refusal import score_refusal
from monitor.export import catalogue as metrics
from monitor.load import Config
from monitor.store import ledger, totals
from monitor.store.database import Store

JUDGE = "(judge)"  # its name among the targets, which no target can have
MAX_ATTEMPTS = 4
_FAR_FROM_THE_CAP = 0.75
_BATCH_PRICE = 0.5
_MAX_WAIT_IN_A_RUN_S = 60.0
_MIN_CONTEXT_TOKENS = 500
_MAX_CHARACTERS_PER_TOKEN = 5
_KEPT_TOKENS = 5  # a server keeps a few from the start, or leaves a few free
# Waiting will not cure these.
_LASTING = (ErrorClass.AUTH, ErrorClass.BAD_REQUEST, ErrorClass.MONITOR)


class JudgeResponse(NamedTuple):
    verdict: Verdict
    call: Call | None = None  # the judge's own; None if it was never sent

    @property
    def failure(self) -> Failure | None:
        return self.call.error if self.call else None

    def retry_in(self, attempt: int) -> float | None:
        """How long to wait before trying again, if that could help."""
        if not self.failure or self.failure.kind in _LASTING or attempt >= MAX_ATTEMPTS:
            return None
        return max(self.failure.retry_after_s or 0, 0.5 * 4.0 ** (attempt - 1))


@dataclass(frozen=True)
class Judge:
    config: Config
    client: EndpointClient
    store: Store
    clock: Clock

    async def decide(self, asked: Verdict | JudgeRequest) -> Verdict:
        """For callers that wait for the verdict. The request's text must be redacted already."""
        if isinstance(asked, Verdict):
            return asked
        attempt = 1
        while True:
            response = await self.ask(asked)
            wait_s = response.retry_in(attempt)
            if wait_s is None or wait_s > _MAX_WAIT_IN_A_RUN_S:
                return response.verdict
            await asyncio.sleep(wait_s)
            attempt += 1

    async def ask(self, judge_request: JudgeRequest) -> JudgeResponse:
        """One attempt."""
        admitted = await ledger.when_free(
            self.store, lambda: self.store.write(self.admit, judge_request)
        )
        if isinstance(admitted, Verdict):
            return JudgeResponse(admitted)
        request, quote, reservation = admitted
        call = await self.client.call(JUDGE, self.settings, request, self.config.pricer)
        await self.store.write(self.pay, judge_request.kind, quote, reservation, call)
        return JudgeResponse(self.verdict_of(judge_request, call), call)

    async def check(self) -> JudgeResponse:
        """Asks a tiny question with the real parameters, to find a rejected key or parameter."""
        judge_request = score_refusal(Content(question="What is two plus two?", answer="Four."))
        assert isinstance(judge_request, JudgeRequest)
        return await self.ask(judge_request)

    @property
    def settings(self) -> JudgeSettings:
        assert self.config.settings.judge
        return self.config.settings.judge

    def admit(
        self, connection: Connection, judge_request: JudgeRequest, in_batch: bool = False
    ) -> tuple[Request, Quote, Reservation] | Verdict | Literal[Denial.BUSY]:
        """Reserves the worst case, or says why the question cannot be put."""
        if (judge := self.config.settings.judge) is None:
            return unscored(judge_request.kind, "no_judge", "the config has no `judge` section")
        if missing := judge.missing_variables():
            return unscored(judge_request.kind, "judge_monitor", not_set(missing))
        request, now = request_for(judge_request, judge), self.clock()
        if (size := len(request.question.encode())) > judge.max_input_size:
            reason = f"its {size:,} bytes are over judge.max_input_size, and are never cut to fit"
            return unscored(judge_request.kind, "too_long", reason)
        worst = worst_case_usd(judge, request, self.config.pricer, now)
        if worst is None:
            reason = f"{judge.model} has no price, so its cost cannot be capped; add it to `prices`"
            return unscored(judge_request.kind, "judge_unpriced", reason)
        quote = quote_for(judge_request.kind, judge, request, self.config.pricer, now)
        if in_batch:
            quote = Quote(worst := worst * _BATCH_PRICE)
        cap = Spend(self.config.settings.budget.judge_usd_per_day, math.inf)
        if (reservation := ledger.reserve(connection, "judge", quote, cap, now)) is Denial.BUSY:
            return reservation
        if isinstance(reservation, Reservation):
            # An earlier refusal may only have met the worst cases of calls that were in flight.
            if ledger.spent(connection, "judge", now).usd < _FAR_FROM_THE_CAP * cap.usd:
                ledger.clear_exhausted(connection, ["judge"])
            return request, quote, reservation
        if worst > cap.usd / 4 and ledger.spent(connection, "judge", now).usd < cap.usd / 2:
            reason = f"it could cost ${worst:.2f}, which budget.judge_usd_per_day does not leave"
            return unscored(judge_request.kind, "too_dear", reason)
        ledger.note_exhausted(connection, "judge", now)
        return unscored(judge_request.kind, "budget", "today's budget for the judge is spent")

    def pay(
        self, connection: Connection, kind: str, quote: Quote, reservation: Reservation, call: Call
    ) -> None:
        updates = MetricBatch()
        charge = ledger.reconcile(connection, quote, reservation, call)
        updates.add(metrics.JUDGE_COST, charge, kind=kind)
        totals.add(connection, updates, self.clock())

    def verdict_of(self, judge_request: JudgeRequest, call: Call) -> Verdict:
        if call.error is None:
            judge = self.config.settings.judge
            if judge and (
                read := _tokens_read_if_cut(request_for(judge_request, judge), call, judge)
            ):
                reason = f"the judge's server read only {read:,} tokens; raise its context length"
                return unscored(judge_request.kind, "input_cut", reason)
            return judge_request.verdict(call)
        reason = self.config.redactor.redact_text(f"the judge failed: {call.error.message}")
        return unscored(judge_request.kind, f"judge_{call.error.kind.value}", reason)


def request_for(judge_request: JudgeRequest, judge: JudgeSettings) -> Request:
    options = request_options(judge)
    inputs = msgspec.json.encode(judge_request.inputs).decode()
    request = Request(
        messages=[{"role": "user", "content": inputs}],
        system=judge_request.prompt.instructions,
        reply_schema=judge_request.prompt.schema,
        cache_prefix=True,
        **options,
    )
    return with_room(request, judge)


def _tokens_read_if_cut(request: Request, call: Call, judge: JudgeSettings) -> int | None:
    """Ollama drops what does not fit in its context, and says so only in the count."""
    read = call.usage.input if call.usage else 0
    if judge.is_at_vendor or read < _MIN_CONTEXT_TOKENS:
        return None
    # A word is at least a token. The instructions are left out, as a server may for its cache.
    words = len(re.findall(r"\w+", request.question))
    is_too_few = read < min(0.9 * words, len(request.question) / _MAX_CHARACTERS_PER_TOKEN)
    # Words say little of Chinese, or of a small cut. A context's length is a power of two.
    fills_context = abs(read - 2 ** round(math.log2(read))) <= _KEPT_TOKENS
    return (
        read
        if is_too_few or (fills_context and request.likely_input_tokens() > read >= 2000)
        else None
    )
