"""One kind of judging over any set of live calls, added up, and the rates that follow from it."""

from collections.abc import Sequence
from operator import add

from msgspec import Struct
from msgspec.structs import astuple

from monitor.core.verdict import Outcome, Verdict
from monitor.stats.judge_accuracy import ConfusionMatrix, corrected
from monitor.stats.pacing import Inclusion
from monitor.stats.ppi import Estimate, PpiSums, estimate, judged, screened
from monitor.stats.prediction import Prediction

Screened = tuple[float, float, Prediction]  # its weight, and the share that was being judged


class DetectionSums(Struct, frozen=True, array_like=True):
    """Sums for detecting a change. They weight each moment by how much was being judged then.

    Weighting back to all calls, as a rate must, would waste the extra verdicts that a doubt buys.
    """

    failing: float = 0.0
    units: float = 0.0
    # What the screen predicted: for the judged calls, and for every screened one.
    judged_failing: float = 0.0
    judged_units: float = 0.0
    screened_failing: float = 0.0
    screened_units: float = 0.0

    def __add__(self, other: "DetectionSums") -> "DetectionSums":
        return DetectionSums(*map(add, astuple(self), astuple(other)))


class JudgedSums(Struct, frozen=True, omit_defaults=True):
    units: PpiSums = PpiSums()  # claims, for grounding; otherwise the same as `answers`
    answers: PpiSums = PpiSums()
    screened_calls: float = 0.0  # how many calls the screened ones stand for
    certain_failures: float = 0.0  # and those that needed no judge, such as a refusal stop reason
    # screened, chosen, pass, fail, benign_fail, unscored:<reason>, and lost (chosen, and unscored)
    counts: dict[str, int] = {}
    judge: str = ""  # of the latest verdict
    paced: DetectionSums = DetectionSums()

    def __add__(self, later: "JudgedSums") -> "JudgedSums":
        counts = self.counts.copy()
        for name, count in later.counts.items():
            counts[name] = counts.get(name, 0) + count
        return JudgedSums(
            self.units + later.units,
            self.answers + later.answers,
            self.screened_calls + later.screened_calls,
            self.certain_failures + later.certain_failures,
            {name: count for name, count in counts.items() if count > 0},
            later.judge or self.judge,
            self.paced + later.paced,
        )

    def for_detection(self) -> tuple[float, float]:
        """Failing units and all units, evened out for how the judged calls looked to the screen."""
        paced = self.paced
        usual = paced.screened_failing / paced.screened_units if paced.screened_units else 0.0
        return paced.failing - paced.judged_failing + usual * paced.judged_units, paced.units

    def suspected_share(self) -> float:
        """Of units, by the screen alone. It is zero until a screen has been fitted."""
        _, failing, units = self.units.kept or (0, 0, 0)
        return failing / units if units else 0.0

    def unit_rate(self) -> Estimate | None:
        """The share that fails; for grounding, of claims."""
        return self._with_certain(estimate(self.units))

    def answer_rate(self, reviews: ConfusionMatrix) -> tuple[Estimate | None, bool]:
        """The share of answers that fail, and whether it is corrected for the judge's mistakes."""
        raw = estimate(self.answers)
        better = raw and corrected(raw, reviews)
        return self._with_certain(better or raw), better is not None

    def _with_certain(self, rate: Estimate | None) -> Estimate | None:
        if rate is None or not self.certain_failures:
            return rate
        sure = self.certain_failures / (self.certain_failures + self.screened_calls)
        ends = (sure + (1 - sure) * end for end in (rate.value, rate.lower, rate.upper))
        value, lower, upper = ends
        return Estimate(value, lower, upper, rate.judged)


def of_screening(
    weight: float, odds: Inclusion, prediction: Prediction, is_chosen: bool
) -> JudgedSums:
    return of_screenings([(weight, odds.share, prediction)], int(is_chosen))


def of_screenings(calls: Sequence[Screened], chosen: int) -> JudgedSums:
    """The sums are linear, so many calls can be entered as one that has their mean prediction."""
    weight = failing = units = answers = any_failing = paced_failing = paced_units = 0.0
    for own_weight, share, one in calls:
        weight += own_weight
        failing += own_weight * one.failing
        units += own_weight * one.units
        answers += own_weight * min(one.units, 1.0)
        any_failing += own_weight * one.any_failing
        paced_failing += share * one.failing
        paced_units += share * one.units
    return JudgedSums(
        screened(weight, Prediction(failing / weight, units / weight, 0.0)),
        screened(weight, Prediction(any_failing / weight, answers / weight, 0.0)),
        weight,
        counts={"screened": len(calls), "chosen": chosen},
        paced=DetectionSums(screened_failing=paced_failing, screened_units=paced_units),
    )


def of_verdict(
    verdict: Verdict, weight: float, odds: Inclusion, prediction: Prediction
) -> JudgedSums:
    """For a call that was screened and chosen."""
    if (counted := units_of(verdict)) is None:
        return of_unjudged(verdict, weight) + JudgedSums(counts={"lost": 1})
    (failing, units), chance = counted, odds.chance
    row = (failing, units, prediction.failing, prediction.units)
    counts = {_name(verdict): 1}
    if verdict.outcome == Outcome.FAIL and verdict.detail.get("benign"):
        counts["benign_fail"] = 1
    return JudgedSums(
        judged(weight, chance, prediction, failing, units),
        judged(weight, chance, prediction.of_answer(), min(failing, 1), min(units, 1)),
        counts=counts,
        judge=verdict.judge,
        paced=DetectionSums(*(odds.share / chance * value for value in row)),
    )


def of_unjudged(verdict: Verdict, weight: float) -> JudgedSums:
    failures = weight if verdict.outcome == Outcome.FAIL else 0.0
    return JudgedSums(certain_failures=failures, counts={_name(verdict): 1})


def units_of(verdict: Verdict) -> tuple[int, int] | None:
    """How many failed, of how many. An answer with no claims is known to have none of none."""
    if "claims" in verdict.detail:
        return verdict.detail["unsupported"], verdict.detail["claims"]
    if verdict.outcome in (Outcome.PASS, Outcome.FAIL):
        return int(verdict.outcome == Outcome.FAIL), 1
    return None


def _name(verdict: Verdict) -> str:
    unscored = verdict.outcome == Outcome.UNSCORED
    return f"unscored:{verdict.code}" if unscored else verdict.outcome.value
