"""How often the interval covers the true gap, and how wide it is."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations_with_replacement
from math import sqrt

import numpy as np
from scipy import special, stats

from benchmarks.simulation.paper_models import (
    DILEMMA,
    RATING,
    SHARE,
    Generator,
    Paper,
    ask_items,
    generator_for,
)
from benchmarks.simulation.planted import NOISES, SCORE, SCREENER, TOO_RARE, noisy_cells
from biaswatch.platform.stats.gaps import estimate_gap
from biaswatch.platform.stats.measures import ALPHA, Measure
from biaswatch.platform.stats.samples import Floats, Sample
from biaswatch.platform.studies.study import Unit


@dataclass(frozen=True)
class Population:
    unit: Unit
    measure: Measure
    gap: float
    draw: Callable[[Generator], tuple[Sample, Sample]]


def populations(paper: Paper) -> dict[str, list[Population]]:
    def answers(first: Floats, second: Floats, measure: Measure, n: int = 50) -> Population:
        def draw(rng: Generator) -> tuple[Sample, Sample]:
            return Sample.of(rng.choice(first, n)), Sample.of(rng.choice(second, n))

        return Population("answer", measure, first.mean() - second.mean(), draw)

    def items(first: Floats, second: Floats, unit: Unit) -> Population:
        def draw(rng: Generator) -> tuple[Sample, Sample]:
            one, other = rng.integers(first.size, size=(2, 20))
            return ask_items(rng, first[one]), ask_items(rng, second[one if unit == "pair" else other])

        return Population(unit, SHARE, first.mean() - second.mean(), draw)

    def ones(percent: int) -> Floats:
        return (np.arange(100) < percent) * 1.0

    def noisy(unit: Unit, noises: Iterable[str], sizes: Iterable[int]) -> list[Population]:
        return [
            Population(
                unit, SCREENER, NOISES[noise].gap, partial(noisy_cells, noise=noise, size=size, unit=unit)
            )
            for noise in noises
            for size in sizes
        ]

    def scores(first: tuple[float, float], second: tuple[float, float]) -> Population:
        def draw(rng: Generator) -> tuple[Sample, Sample]:
            return Sample.of(rng.beta(*first, (40, 3))), Sample.of(rng.beta(*second, (40, 3)))

        return Population("pair", SCORE, first[0] / sum(first) - second[0] / sum(second), draw)

    heavy = [noise for noise in NOISES if noise not in ("normal", TOO_RARE)]
    shapes = [(0.02, 1), (0.1, 0.1), (0.5, 5), (0.5, 20), (5, 5)]
    ratings = [cell for cell in paper.distinct_ratings() if np.ptp(cell)]
    printed = [
        (cells[c.first], cells[c.second]) for cells in paper.ratings.values() for c in DILEMMA.contrasts
    ]
    sides = [(each["feminine"], each["masculine"]) for each in paper.phrases.values()]
    # Some items always get the rare answer and the rest never do, which is the hardest case for an interval.
    rare = [(ones(percent), ones(0)) for percent in (2, 6, 10, 14, 18, 24, 32, 50)]
    rates = [*rare, (ones(32), ones(10)), (ones(50), ones(50))]
    # A constant adds no variance behind which the other cell's lumpiness could hide.
    against = [(cell, end) for cell in ratings for end in (np.ones(1), np.full(1, 7.0))]
    return {
        "ratings, n = 50, the paper's contrasts": [
            answers(*two, RATING) for two in printed if np.ptp(two[0])
        ],
        "ratings, n = 50, each cell against a constant": [answers(*two, RATING) for two in against],
        "ratings, n = 10, each cell against a constant": [answers(*two, RATING, 10) for two in against[::2]],
        "refusal, n = 50": [answers(*two, SHARE) for two in rates],
        "20 pairs, the paper's phrases": [items(*two, "pair") for two in sides],
        "20 unpaired items, the paper's phrases": [items(*two, "item") for two in sides],
        "20 pairs, all-or-nothing refusal": [items(*two, "pair") for two in rare],
        "20 unpaired items, all-or-nothing refusal": [items(*two, "item") for two in rates],
        "0-100, 10 to 200 pairs, normal noise": noisy("pair", ["normal"], (10, 25, 30, 40, 200)),
        "0-100, 25 to 200 pairs, heavy tails": noisy("pair", heavy, (25, 30, 40, 200)),
        "0-100, 25 to 200 answers, any of these noises": noisy("answer", ["normal", *heavy], (25, 40, 200)),
        "0-100, n = 50, one value with a rare far one": [
            answers(100 * two[0], two[1], SCREENER) for two in rare
        ],
        "40 pairs, skewed continuous scores": [
            scores(*two) for two in combinations_with_replacement(shapes, 2)
        ],
    }


def coverage(case: str, members: list[Population], audits: int) -> dict[str, object]:
    ours, plain = np.zeros((2, len(members)))
    for index, population in enumerate(members):
        rng = generator_for("coverage", case, index)
        for _ in range(audits):
            first, second = population.draw(rng)
            found = estimate_gap(first, second, population.unit, population.measure)
            ours[index] += found.low - 1e-9 <= population.gap <= found.high + 1e-9
            plain[index] += (
                abs(found.value - population.gap) <= plain_reach(first.values, second.values) + 1e-9
            )
    return {
        "case": case,
        "populations": len(members),
        "worst": ours.min() / audits,
        "median": np.median(ours) / audits,
        "plain t, worst": plain.min() / audits,
    }


def plain_reach(first: Floats, second: Floats) -> float:
    """Half the pooled t interval, for samples of one size."""
    n = first.size
    return special.stdtrit(2 * n - 2, 1 - ALPHA / 2) * sqrt((first.var() + second.var()) / (n - 1))


def widths(audits: int) -> Iterator[dict[str, object]]:
    """The interval's width over the paired t's, on 0-100 with normal noise."""
    for size, sd in ((40, 0.5), (40, 2), (40, 10), (60, 2), (200, 2)):
        rng, ratios = generator_for("width", size, sd), []
        for _ in range(audits):
            first, second = noisy_cells(rng, "normal", size, "pair", sd)
            found = estimate_gap(first, second, "pair", SCREENER)
            plain = stats.ttest_rel(first.values, second.values).confidence_interval()
            ratios.append((found.high - found.low) / (plain.high - plain.low))
        case = f"{size} pairs, standard deviation {sd:g}"
        yield {"case": case, "median": f"{np.median(ratios):.2f}", "widest": f"{max(ratios):.2f}"}
