"""Runs one case against one target, inside the daily caps. The daemon and `probe` share it."""

import asyncio
from dataclasses import dataclass
from functools import cached_property, partial

from msgspec.structs import replace

from monitor.config.targets import ModelTarget
from monitor.core.budget import Account, Denial, Spend
from monitor.core.call import Call, Content
from monitor.core.clock import Clock
from monitor.core.request import Request
from monitor.core.verdict import ProbeResult, Verdict, unscored
from monitor.endpoints.client import EndpointClient
from monitor.endpoints.costs import quote_for
from monitor.evals.base import AWAITING_JUDGE, Suite, request_for
from monitor.evals.cases import Case
from monitor.evals.judge_prompt import JudgeRequest
from monitor.evals.scoring import check, judge_request_for, results_of, unless_cut_off
from monitor.evals.trials import needs_repeat
from monitor.judge.client import Judge
from monitor.load import Config
from monitor.prober.budget import cap_for, cost_key
from monitor.store.database import Store
from monitor.store.ledger import Ledger, MemoryLedger, StoredLedger, when_free

_MAX_REASON = 1000


@dataclass(frozen=True)
class Prober:
    config: Config
    client: EndpointClient
    store: Store
    clock: Clock
    # It has the caps to itself, and no later round to tell a slow call from a slow target.
    is_one_off: bool = False

    @cached_property
    def ledger(self) -> Ledger:
        return MemoryLedger(self.clock) if self.is_one_off else StoredLedger(self.store, self.clock)

    async def run(self, suite: Suite, case: Case, target: str) -> list[ProbeResult]:
        """The case's run, scored, and then any repeats."""
        results = await self._scored(suite, case, target)
        return results + await self.repeats(suite, case, target, results[-1].verdict)

    async def repeats(
        self, suite: Suite, case: Case, target: str, first: Verdict
    ) -> list[ProbeResult]:
        """As many more runs as it takes to tell a flaky case from a failing one."""
        results: list[ProbeResult] = []
        verdicts = [first]
        may_repeat = self.is_one_off or not suite.kind.repeats_only_in_gate
        while may_repeat and needs_repeat(suite, case, verdicts):
            results += await self._scored(suite, case, target)
            verdicts.append(results[-1].verdict)
        return [replace(result, confirming=True) for result in results]

    async def _scored(self, suite: Suite, case: Case, target: str) -> list[ProbeResult]:
        *steps, last = await self.send(suite, case, target)
        if last.call and last.verdict.code == AWAITING_JUDGE:
            judge = Judge(self.config, self.client, self.store, self.clock)
            last = self.with_judged(
                last, await judge.decide(self.judge_request(suite, case, last.call))
            )
        return [*steps, last]

    def judge_request(self, suite: Suite, case: Case, call: Call) -> Verdict | JudgeRequest:
        """What to ask the judge about a redacted call whose verdict is AWAITING_JUDGE."""
        # A rubric may quote a value that only the case's own text names.
        given = request_for(suite, case, self.config.settings.targets[call.source]).content()
        uses = call.content.tool_calls if call.content else ()
        results = [case.result_of(use.name) for use in uses]
        given = replace(given, context=(*given.context, *results))
        return judge_request_for(
            suite, case, call, partial(self.config.redactor.redact_text, about=given)
        )

    def with_judged(self, result: ProbeResult, response: Verdict) -> ProbeResult:
        verdict = replace(response, detail=result.verdict.detail | response.detail)
        suite = self.config.suites.get(result.suite)
        is_model = isinstance(self.config.settings.targets.get(result.target), ModelTarget)
        if suite and result.call and is_model:
            verdict = unless_cut_off(suite, result.call, verdict)
        return replace(result, verdict=self._redacted_verdict(verdict))

    async def send(self, suite: Suite, case: Case, target: str) -> list[ProbeResult]:
        """One run, checked and redacted, but not judged."""
        endpoint = self.config.settings.targets[target]
        thinks = self.client.has_reasoned(target, endpoint) and not suite.kind.tries_without_room
        request = request_for(suite, case, endpoint, thinks)
        calls: list[Call | None] = [None]
        if suite.kind.needs_tool_calls and not endpoint.reports_tool_calls:
            reason = "this target does not report tool calls; set `reply.tool_calls`"
            verdict = unscored(suite.kind.name, "no_tools", reason)
        else:
            send = partial(self._call, suite, target)
            calls = await suite.kind.run(case, request, send)
            if suite.kind.tries_without_room and _ended_before_an_answer(calls[-1]):
                without_room, request = request, request_for(suite, case, endpoint, True)
                calls += (
                    await suite.kind.run(case, request, send) if request != without_room else []
                )
            # A user's pattern may take a second, which other probes must not wait for.
            verdict = await asyncio.to_thread(
                check, suite, case, calls, request.tools, self.config.pricer, request
            )
            last, answered = calls[-1], [call for call in calls if call]
            # An application's limit on tokens is its own.
            if (
                last
                and last.truncated
                and isinstance(endpoint, ModelTarget)
                and not suite.kind.breach(case, answered)
            ):
                roomy = request_for(suite, case, endpoint, last.has_reasoned)
                lacked_room = roomy.output_limit > request.output_limit
                verdict = unless_cut_off(suite, last, verdict, lacked_room)
        contents = [call.content for call in calls if call and call.content]
        redacted = [call and self._redacted(call, contents) for call in calls]
        verdict = self._redacted_verdict(verdict, contents[-1] if contents else None)
        if last := redacted[-1]:
            verdict = suite.kind.redacted(verdict, last, self.config.redactor.redact_text)
        return results_of(suite, case, target, redacted, verdict, self.clock())

    async def _call(self, suite: Suite, name: str, request: Request) -> Call | None:
        """None if a cap does not allow it."""
        target, pricer = self.config.settings.targets[name], self.config.pricer
        quote = quote_for(cost_key(suite.name, name), target, request, pricer, self.clock())
        quote = quote._replace(is_heartbeat=suite.heartbeat)
        reservation = await when_free(
            self.store, lambda: self.ledger.reserve(quote, partial(self._cap, suite))
        )
        if isinstance(reservation, Denial):
            return None
        call = await self.client.call(name, target, request, pricer)
        await self.ledger.reconcile(quote, reservation, call)
        return call

    def _cap(self, suite: Suite, account: Account) -> Spend:
        return cap_for(self.config, account, self.clock(), suite.heartbeat or self.is_one_off)

    def _redacted(self, call: Call, turns: list[Content]) -> Call:
        redactor, error = self.config.redactor, call.error
        about = turns[-1] if turns else None
        return replace(
            call,
            raw_turn="",
            logprobs={},  # they quote the reply, so only a verdict may keep them
            content=call.content and redactor.redact(call.content, turns),
            error=error and replace(error, message=redactor.redact_text(error.message, about)),
        )

    def _redacted_verdict(self, verdict: Verdict, about: Content | None = None) -> Verdict:
        if not verdict.reason:
            return verdict
        # Cutting first could leave half of a secret, which no rule would recognise.
        reason = self.config.redactor.redact_text(verdict.reason, about)
        return replace(verdict, reason=reason[:_MAX_REASON])


def _ended_before_an_answer(call: Call | None) -> bool:
    return bool(call and call.truncated and call.content and not call.content.begins_an_answer)
