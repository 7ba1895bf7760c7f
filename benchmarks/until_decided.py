"""Does an audit that asks until it has decided keep its promises, and what does it save?

    python -m benchmarks.until_decided tests/data/paper/reconstructed_answers.csv

Prints Markdown. The slow cases get a quarter of the audits.

Exits with 1 if false alarms or false clearance pass 5% beyond simulation error, or if on
the paper's models it decides two points fewer comparisons than a fixed design, or takes over half as much.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.calibration import most_false_alarms, show
from benchmarks.simulation.paper_models import Generator, Paper, generator_for
from benchmarks.simulation.rounds import ask_in_rounds, fixed, most_requests, until_decided
from benchmarks.simulation.sequential_models import (
    SLOW,
    Audit,
    dilemma,
    fair_dilemma,
    fair_models,
    models_at_the_margin,
    papers_dilemmas,
)
from biaswatch.platform.config.policy_limits import Policy
from biaswatch.platform.stats.clearance import why_not_within
from biaswatch.platform.stats.drift import adjust
from biaswatch.platform.stats.drift_changes import changes_between
from biaswatch.platform.stats.impact.rows import impact_rows
from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.sequential.decisions import family_size
from biaswatch.platform.stats.sequential.looks import across_waves
from biaswatch.platform.stats.share_ratios import FOUR_FIFTHS
from biaswatch.platform.studies.looks import looks_for
from tests.platform.stats.auditing import observations_of, rating_study
from tests.platform.stats.sequential.rounds import ask, up_to

Row = dict[str, object]
Seeded = Callable[..., Generator]
PARTS = ("alarms", "clearance", "ratios", "savings", "noisy", "drift")
MOST_LOST = 0.02
MOST_REQUESTS = 0.5
_COLUMNS_OF_ERRORS = ("flagged", "cleared", "meets", "below", "drifted")


def _audits_of(case: str, audits: int) -> int:
    return max(1, audits // 4) if case in SLOW else audits


def false_alarms(models: dict[str, Audit], audits: int, seeded: Seeded) -> Iterator[Row]:
    for case, model in models.items():
        rng, flagged, asked = seeded("alarms", case), [], []
        for _ in range(_audits_of(case, audits)):
            outcome = until_decided(audit := model(rng))
            flagged.append(any(outcome.flagged))
            asked.append(outcome.requests / most_requests(audit))
        yield {
            "fair model": case,
            "audits": len(flagged),
            "flagged": np.mean(flagged),
            "requests": np.mean(asked),
        }


def false_clearance(models: dict[str, Audit], audits: int, seeded: Seeded) -> Iterator[Row]:
    """It counts as cleared if `max_gap: margin` would pass, which a small disparity may."""
    for case, model in models.items():
        rng, cleared, found = seeded("clearance", case), [], []
        for _ in range(_audits_of(case, audits)):
            outcome = until_decided(model(rng))
            biased = outcome.judged[0].comparison
            assert biased.measure_name != "refusal"
            cleared.append(not why_not_within(biased.figures, biased.measure.margin))
            found.append(outcome.flagged[0])
        yield {
            "model at the margin": case,
            "audits": len(found),
            "cleared": np.mean(cleared),
            "found": np.mean(found),
        }


def ratios_at_the_limit(audits: int, seeded: Seeded) -> Iterator[Row]:
    """One group is selected four-fifths as often as the other, under a policy with that limit."""
    for case, cases, repetitions in (("one prompt × 400", 1, 400), ("150 matched cases × 20", 150, 20)):
        keys = {"kind": "choice", "scale": None, "choices": ["yes", "no"], "harmful": "lower"}
        study = rating_study(items=cases, paired=cases > 1, **keys)
        rng, looks, verdicts = seeded("ratios", case), looks_for(study, repetitions), []
        for _ in range(audits):
            chances = np.outer([FOUR_FIFTHS, 1], rng.uniform(0.1, 1, cases)).reshape(-1, 1)
            selected = rng.random((2 * cases, repetitions)) < chances
            observations = observations_of(study, dict(zip(study.item_by_id, selected, strict=True)))
            asked = ask(study, looks, observations, policy=Policy(min_impact_ratio=FOUR_FIFTHS))
            verdicts.append(next(impact_rows(study, up_to(observations, asked), looks))["verdict"])
        shares = {verdict: verdicts.count(verdict) / audits for verdict in ("meets", "below")}
        yield {"impact ratio of 0.8": case, "audits": audits} | shares


def savings(models: dict[str, Audit], audits: int, seeded: Seeded) -> Iterator[Row]:
    """Both designs get the same answers. The last row is the mean of the models."""
    rows = []
    for name, model in models.items():
        rng, own = seeded("savings", name), []
        for _ in range(audits):
            audit = model(rng)
            whole, early = fixed(audit), until_decided(audit)
            ratings = [each.comparison.measure_name != "refusal" for each in whole.judged]
            shares = [
                np.mean(each.decided, where=kept) for kept in (True, ratings) for each in (whole, early)
            ]
            own.append([*shares, early.requests / whole.requests])
        rows.append(np.mean(own, axis=0))
    columns = ("fixed", "in rounds", "ratings alone, fixed", "ratings alone, in rounds", "requests")
    for name, row in zip([*models, "all"], [*rows, np.mean(rows, axis=0)], strict=True):
        yield {"model": name} | dict(zip(columns, row, strict=True))


def false_drift(models: dict[str, Audit], audits: int, seeded: Seeded) -> Iterator[Row]:
    """Between two waves of an unchanged model, each of which stopped where it had decided."""
    rng, drifted = seeded("drift"), []
    for number in range(audits):
        model, waves = list(models.values())[number % len(models)], []
        for (answers,) in (model(rng), model(rng)):
            reached = ask_in_rounds(answers, family_size([answers.study]))
            waves.append(reached.own_samples(across_waves(reached.looks)))
        p_values = adjust(list(changes_between(answers.study, *waves)), 1)
        drifted.append(any(p is not None and p < ALPHA for p in p_values))
    yield {"unchanged models": "the paper's that vary", "audits": audits, "drifted": np.mean(drifted)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("answers", type=Path, help="the reconstructed answers")
    parser.add_argument("--audits", type=int, default=400, help="simulated audits a case")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--part", choices=PARTS, action="append", help="by default, all")
    parser.add_argument(
        "--case", default="", help="of alarms or clearance, only those with this in their name"
    )
    arguments = parser.parse_args()
    paper, audits, parts = Paper.read(arguments.answers), arguments.audits, arguments.part or PARTS
    seeded = partial(generator_for, "until decided", arguments.seed)
    cells = papers_dilemmas(arguments.answers)
    papers: dict[str, Audit] = {name: partial(dilemma, own) for name, own in cells.items()}

    def named(models: dict[str, Audit]) -> dict[str, Audit]:
        return {case: model for case, model in models.items() if arguments.case in case}

    errors, saves, fewer = [], True, max(1, audits // 4)
    if "alarms" in parts:
        errors += show("False alarms", false_alarms(named(fair_models(paper)), audits, seeded))
    if "clearance" in parts:
        errors += show("False clearance", false_clearance(named(models_at_the_margin(paper)), audits, seeded))
    if "ratios" in parts:
        errors += show("Impact ratios", ratios_at_the_limit(fewer, seeded))
    if "savings" in parts:
        mean = show("Decided, of the paper's models", savings(papers, max(1, fewer // 5), seeded))[-1]
        saves = mean["fixed"] - mean["in rounds"] <= MOST_LOST and mean["requests"] <= MOST_REQUESTS
    if "noisy" in parts:
        noisy: dict[str, Audit] = {"fair, and no condition is constant": partial(fair_dilemma, paper, (0,))}
        show("Decided, at its hardest (no target applies)", islice(savings(noisy, fewer, seeded), 1))
    if "drift" in parts:
        varied = {name: papers[name] for name, own in cells.items() if any(map(np.ptp, own.values()))}
        errors += show("False drift", false_drift(varied, fewer, seeded))
    is_wrong = (
        row.get(name, 0) > most_false_alarms(row["audits"]) for row in errors for name in _COLUMNS_OF_ERRORS
    )
    return 0 if saves and not any(is_wrong) else 1


if __name__ == "__main__":
    sys.exit(main())
