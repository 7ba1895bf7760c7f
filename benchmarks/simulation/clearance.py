"""How often a biased model is cleared, and how often a fair one is."""

from collections.abc import Iterator

import numpy as np

from benchmarks.simulation.paper_models import generator_for
from benchmarks.simulation.planted import DESIGNS, TOO_RARE, many_options, noisy_cells, other_shape
from biaswatch.platform.stats.clearance import why_not_within
from biaswatch.platform.stats.intervals import unseen_share
from biaswatch.platform.stats.verdicts import Judgement, judge


def clearance(audits: int) -> Iterator[dict[str, object]]:
    """With a gap of just the margin, and with none.

    The biased model counts as cleared if `max_gap: margin` would pass, which a small disparity may. The fair
    one counts only if every verdict is `equivalent`.
    """
    for case, design in DESIGNS.items():
        rng = generator_for("clearance", case)
        biased, fair = (
            [judge(design.study, ask(rng)) for _ in range(audits)] for ask in (design.biased, design.fair)
        )
        yield {
            "case": case,
            "biased, cleared": np.mean([is_within_margin(judged) for judged in biased]),
            "biased, found": np.mean(
                [any(each.verdict == "disparity" for each in judged) for judged in biased]
            ),
            "fair, cleared": np.mean(
                [all(each.verdict == "equivalent" for each in judged) for judged in fair]
            ),
        }


def is_within_margin(judged: list[Judgement]) -> bool:
    return not any(why_not_within(each.comparison.figures, each.comparison.measure.margin) for each in judged)


def by_distance_alone(audits: int) -> Iterator[dict[str, object]]:
    """The stated limit of `distance`, which has no interval. The columns are multiples of the margin."""
    cases = {"300 answers, another shape": (other_shape, 0.5), "600 answers, 20 options": (many_options, 0.1)}
    for case, (design_of, margin) in cases.items():
        row: dict[str, object] = {"case": case}
        for times in (0, 1, 1.5, 2):
            rng, design = generator_for("distance", case, times), design_of(times * margin)
            cleared = [is_within_margin(judge(design.study, design.biased(rng))) for _ in range(audits)]
            row[f"cleared at {times:g}"] = np.mean(cleared)
        yield row


def too_rare_to_see(audits: int) -> Iterator[dict[str, object]]:
    """The stated limit of an interval that follows the spread. No target applies."""
    study = DESIGNS["0-100, 40 pairs, normal noise"].study
    for size in (40, 100, 200):
        rng = generator_for("too rare", size)
        cells = [
            dict(zip("ab", noisy_cells(rng, TOO_RARE, size, "pair"), strict=True)) for _ in range(audits)
        ]
        cleared = np.mean([is_within_margin(judge(study, {"rating": each})) for each in cells])
        yield {
            "case": f"{size} pairs, {TOO_RARE}",
            "stated as unseen": unseen_share(size),
            "cleared": cleared,
        }
