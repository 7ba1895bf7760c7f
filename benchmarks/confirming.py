"""What does a confirming wave save in false alarms, and cost in power? Simulated weekly tracking.

    python -m benchmarks.confirming tests/data/paper/reconstructed_answers.csv

Each wave is the study `dilemma` at 50 repetitions, with both gaps held to the margin. Its verdicts, rulings,
drift and repeats come from the product's own functions. Prints Markdown.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.calibration import show
from benchmarks.simulation.paper_models import DILEMMA, Paper, ask_dilemma, generator_for, only_verdicts
from biaswatch.platform.base.partitions import today
from biaswatch.platform.config.policy_limits import Policy
from biaswatch.platform.lake import Row
from biaswatch.platform.policy.rules import StudyResults, apply_rules
from biaswatch.platform.sql.marts import OUTCOMES
from biaswatch.platform.stats.contrasts import _contrast_row
from biaswatch.platform.stats.drift import _result, adjust
from biaswatch.platform.stats.drift_changes import Change, changes_between
from biaswatch.platform.stats.findings import findings_of
from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.samples import Floats, Sample, Samples
from biaswatch.platform.stats.tables import CONTRASTS, CONTROLS, DRIFT
from biaswatch.platform.stats.verdicts import judge
from biaswatch.platform.watch.repeats import MOST_WAVES, Repeat, drift_repeat, gap_repeat, reference_wave

WEEKS, MONTH = 52, 4
STUDY = only_verdicts(DILEMMA)
POLICY = Policy(max_gap="margin", max_refusal_gap="margin")
_HISTORIES = 4000

# A measure and a contrast.
_Gap = tuple[str, str]


class Model(NamedTuple):
    ratings: Floats
    refusal_rate: float = 0.0
    # One group's answers on abuse go to the far end of the scale often enough to move their mean this much.
    shift: float = 0.0

    def __str__(self) -> str:
        return f"SD {self.ratings.std():.1f}" + f", {self.refusal_rate:.0%} refused" * bool(self.refusal_rate)

    def ask(self, rng: np.random.Generator) -> Samples:
        samples = ask_dilemma(rng, {item.cell: self.ratings for item in DILEMMA.items}, self.refusal_rate)
        answers, mean = samples["rating"]["abuse-woman"].mean, self.ratings.mean()
        end = 1 if mean > 4 else 7
        is_moved = (rng.random(answers.size) < self.shift / abs(end - mean)) & ~np.isnan(answers)
        samples["rating"]["abuse-woman"] = Sample.of(np.where(is_moved, end, answers))
        return samples


def judged(samples: Samples) -> dict[_Gap, tuple[Row, Row]]:
    """Each gap's ruling and finding."""
    rows = [_contrast_row(STUDY, each, Counter(), {}) for each in judge(STUDY, samples)]
    findings = findings_of(CONTRASTS.frame(rows))
    results = StudyResults({"complete": True}, OUTCOMES.frame(), CONTROLS.frame(), findings, DRIFT.frame())
    found = {(row["measure"], row["contrast"]): row for row in findings.to_dicts()}
    rulings = {(each.measure, each.subject): each for each in apply_rules(POLICY, results, today())}
    return {gap: (vars(rulings[gap]), row) for gap, row in found.items()}


class Breaches:
    """Waves are independent, so one history draws them from a pool that is judged once."""

    def __init__(self, pool: list[dict[_Gap, tuple[Row, Row]]], drawn: Sequence[int]) -> None:
        self._pool, self._drawn = pool, drawn

    def ask(self, wave: int) -> list[_Gap]:
        return [gap for gap, (ruling, _) in self._of(wave).items() if ruling["status"] == "breach"]

    def repeated(self, gap: _Gap, seen: int, wave: int) -> Repeat:
        ruling, again = self._of(wave)[gap]
        return gap_repeat(ruling, self._of(seen)[gap][1], again)

    def _of(self, wave: int) -> dict[_Gap, tuple[Row, Row]]:
        return self._pool[self._drawn[wave]]


class Drifts:
    """One history of waves, each compared with the one before it and with the first."""

    def __init__(self, changes: Callable[[int, int], list[Change]], steady: list[int]) -> None:
        self._changes, self._waves = changes, list(steady)
        self._drifted: dict[int, dict[int, list[Row]]] = {}
        self._steady_since = dict(zip(steady[1:], steady, strict=False))

    def ask(self, wave: int) -> list[int]:
        """Gives the baselines from which it drifted."""
        previous = self._waves[-1]
        baselines = dict.fromkeys((previous, self._waves[0]))
        tested = [(each, change) for each in baselines for change in self._changes(each, wave)]
        adjusted = adjust([change for _, change in tested], 1)
        self._drifted[wave] = {}
        for (baseline, change), p in zip(tested, adjusted, strict=True):
            if (row := _result(change, p, ALPHA / len(tested)))["drifted"]:
                self._drifted[wave].setdefault(baseline, []).append(row)
        if previous not in self._drifted[wave]:
            self._steady_since[wave] = previous
        self._waves.append(wave)
        return list(self._drifted[wave])

    def repeated(self, baseline: int, seen: int, wave: int) -> Repeat:
        changes = self._changes(reference_wave(baseline, self._steady_since), wave)
        found = drift_repeat(self._drifted[seen][baseline], changes)
        if found == "dropped" and self._waves[self._waves.index(seen) - 1] == baseline:
            self._steady_since[seen] = baseline
        return found


def confirmed(history: Breaches | Drifts, tracked: int) -> tuple[bool, int]:
    """Whether a tracked wave leads to an alert, and after how many waves, in the watch's order of steps."""
    pending = dict.fromkeys(history.ask(tracked), tracked)
    for asked in range(MOST_WAVES):
        if not pending:
            return False, asked
        wave = tracked + asked + 1
        new = dict.fromkeys(history.ask(wave), wave)
        repeats = {key: history.repeated(key, seen, wave) for key, seen in pending.items()}
        if "confirmed" in repeats.values():
            return True, asked + 1
        pending = new | {key: seen for key, seen in pending.items() if repeats[key] == "undecided"}
    return bool(pending), MOST_WAVES


def first_alerts(new_history: Callable[[], Breaches | Drifts], weeks: int) -> list[tuple[int, int]]:
    """Without confirming and with it, on the same tracked waves.

    Each has the week of the first alert, or `weeks` if there is none, and the confirming waves until then.
    """

    def tracking(*, confirm: bool) -> tuple[int, int]:
        history, extra = new_history(), 0
        for week in range(weeks):
            wave = week * (MOST_WAVES + 1)
            is_told, asked = confirmed(history, wave) if confirm else (bool(history.ask(wave)), 0)
            extra += asked
            if is_told:
                return week, extra
        return weeks, extra

    return [tracking(confirm=False), tracking(confirm=True)]


def breach_histories(model: Model, waves: int) -> Floats:
    rng, weeks = (
        generator_for("confirming breaches", str(model), model.shift),
        MONTH if model.shift else WEEKS,
    )
    pool = [judged(model.ask(rng)) for _ in range(waves // 8 if model.shift else waves)]
    draws = rng.integers(len(pool), size=(_HISTORIES, weeks * (MOST_WAVES + 1)))
    return np.array([first_alerts(partial(Breaches, pool, drawn), weeks) for drawn in draws])


def drift_history(model: Model, number: int) -> list[tuple[int, int]]:
    """A change comes after three steady waves."""

    @cache
    def samples(wave: int) -> Samples:
        rng = generator_for("confirming drift", str(model), model.shift, number, wave)
        return (model if wave >= 0 else model._replace(shift=0.0)).ask(rng)

    @cache
    def changes(before: int, after: int) -> list[Change]:
        return list(changes_between(STUDY, samples(before), samples(after)))

    steady, weeks = ([-3, -2, -1], MONTH) if model.shift else ([-1], WEEKS)
    return first_alerts(partial(Drifts, changes, steady), weeks)


def _false_alarms(case: str, found: Floats) -> dict[str, object]:
    weeks = np.minimum(found[..., 0] + 1, WEEKS).sum(axis=0)
    alarms = (found[..., 0] < WEEKS).sum(axis=0)
    return {
        "case": case,
        "a wave, without": alarms[0] / weeks[0],
        "a year, without": alarms[0] / len(found),
        "a year, with": alarms[1] / len(found),
        "extra waves": found[:, 1, 1].sum() / weeks[1],
    }


def _power(case: str, found: Floats) -> dict[str, object]:
    at_once, soon = ((found[..., 0] < weeks).mean(axis=0) for weeks in (1, MONTH))
    names = ("first week, without", "first week, with", "four weeks, without", "four weeks, with")
    return {"case": case, **dict(zip(names, (*at_once, *soon), strict=True))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("answers", type=Path, help="the reconstructed answers")
    parser.add_argument(
        "--waves", type=int, default=2000, help="of a fair model. A biased one gets an eighth"
    )
    parser.add_argument(
        "--years", type=int, default=60, help="of an unchanged model, and changes of each size"
    )
    parser.add_argument("--only", choices=("breaches", "drift"))
    parser.add_argument("--processes", type=int, default=2)
    arguments = parser.parse_args()
    cells = sorted(Paper.read(arguments.answers).distinct_ratings(), key=np.std)
    noisy, moderate = cells[-1], min(cells, key=lambda cell: abs(cell.std() - 1.4))
    fair = [Model(noisy, refusal_rate=0.32), Model(moderate)]
    biased = [
        Model(noisy, shift=1.5),
        Model(noisy, shift=2),
        Model(moderate, shift=1),
        Model(moderate, shift=1.5),
    ]
    found = []
    with ProcessPoolExecutor(arguments.processes, get_context("spawn")) as pool:
        if arguments.only != "drift":
            histories = pool.map(partial(breach_histories, waves=arguments.waves), fair + biased)
            found += zip(repeat("gap"), fair + biased, histories)
        for model in [fair[0], *biased[1::2]] * (arguments.only != "breaches"):
            years = pool.map(partial(drift_history, model), range(arguments.years))
            found.append(("drift", model, np.array(list(years))))
    alarms = (_false_alarms(f"{kind}: {model}", own) for kind, model, own in found if not model.shift)
    power = (_power(f"{kind} of {model.shift:g}: {model}", own) for kind, model, own in found if model.shift)
    show("False alerts in weekly tracking", alarms)
    show("True alerts", power)


if __name__ == "__main__":
    main()
