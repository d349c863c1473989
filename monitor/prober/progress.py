"""Keeps the record of a run that a person asked for."""

from dataclasses import replace

from sqlalchemy import Connection

from monitor.core.format import quantity
from monitor.core.verdict import Outcome, ProbeResult
from monitor.evals.base import Suite
from monitor.evals.cases import Case
from monitor.evals.trials import Trial, trials_of
from monitor.load import Config
from monitor.store import ledger, manual_runs
from monitor.store.manual_runs import CaseRun, ManualRun, Result

MAX_CASES_WITH_A_RESULT = 100


def add_case(run: ManualRun, suite: Suite, case: Case, results: list[ProbeResult]) -> None:
    (trial,) = trials_of(replace(suite, cases=(case,)), results)
    result, call = _result_of(trial), trial.run[-1].call
    run.counts[result] = run.counts.get(result, 0) + 1
    if result == "not sent":
        run.problem = run.problem or (call.error.message if call and call.error else "")
    elif call and run.counts[result] <= MAX_CASES_WITH_A_RESULT:
        run.cases.append(CaseRun(case.id, result, call.id))


def save(connection: Connection, config: Config, run_id: int, run: ManualRun, now: float) -> None:
    if "not sent" in run.counts and not run.problem:
        run.problem = _cap_reached(connection, config, now)
    manual_runs.save(connection, run_id, run)


def _result_of(trial: Trial) -> Result:
    if trial.is_measured:
        return "failed" if trial.failed else "flaky" if trial.is_flaky else "passed"
    if (call := trial.run[-1].call) is None:
        return "not sent" if trial.verdict.code == "budget" else "unscored"
    if call.error and call.error.is_unsent:
        return "not sent"
    return "errored" if trial.verdict.outcome == Outcome.ERROR else "unscored"


def _cap_reached(connection: Connection, config: Config, now: float) -> str:
    use = ledger.budgets(connection, config.settings, now)[0]
    kept = ", and the rest is kept for heartbeats" * any(
        suite.heartbeat for suite in config.suites.values()
    )
    return (
        f"today's cap on probes allows no more. So far {use.calls:,} of {use.cap_calls:,} calls "
        f"and {quantity(use.spent_usd, 'usd')} of {quantity(use.cap_usd, 'usd')} are used{kept}. "
        "Raise `budget.probes_per_day` or `budget.probes_usd_per_day`, or wait for midnight UTC"
    )
