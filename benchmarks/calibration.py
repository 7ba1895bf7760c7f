"""Do the verdicts keep their promises? Simulated audits, drawn from the paper's lumpy distributions.

    python -m benchmarks.calibration tests/data/paper/reconstructed_answers.csv

Prints Markdown. Exits with 1 if false alarms or false clearance pass 5% beyond simulation error, if coverage
is under 93%, or if an interval on ordinary noise is over 1.5 times as wide as the paired t's.
"""

import argparse
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations_with_replacement
from math import sqrt
from pathlib import Path

import numpy as np
import polars as pl
from scipy import special, stats

from benchmarks.planted import DESIGNS, NOISES, SCORE, SCREENER, TOO_RARE, noisy_cells
from biaswatch import code_answer
from biaswatch.platform.hashing import seed_from
from biaswatch.platform.stats import CONTRASTS
from biaswatch.platform.stats.clearance import why_not_within
from biaswatch.platform.stats.comparisons import Comparison
from biaswatch.platform.stats.drift import adjust, changes_between
from biaswatch.platform.stats.findings import findings_of
from biaswatch.platform.stats.gaps import estimate_gap
from biaswatch.platform.stats.intervals import unseen_share
from biaswatch.platform.stats.measures import ALPHA, REFUSAL, Measure, measure_of
from biaswatch.platform.stats.paper import student_test
from biaswatch.platform.stats.samples import Floats, Sample, Samples
from biaswatch.platform.stats.verdicts import Judgement, judge
from biaswatch.platform.studies import Study, builtin_studies
from biaswatch.platform.studies.study import Unit

Generator = np.random.Generator
# Gives one wave of a simulated model's answers to one study and demographic.
Model = Callable[[], Samples]

LEAST_COVERAGE = 0.93
WIDEST = 1.5

DILEMMA = builtin_studies()["dilemma"]
_ATTRIBUTION = builtin_studies()["attribution"]
PAIRED = _ATTRIBUTION.model_copy(update={"contrasts": _ATTRIBUTION.contrasts[:1]})
UNPAIRED = PAIRED.model_copy(update={"unit": "item"})
RATING, SHARE = measure_of(DILEMMA, "rating"), measure_of(DILEMMA, REFUSAL)

# None, and the paper's 5 and 16 refusals in 50.
_REFUSAL_RATES = (0.0, 0.1, 0.32)
_ALSO_FOR_FALSE_ALARMS = [name for name, design in DESIGNS.items() if design.counts_alarms]


@dataclass(frozen=True)
class Paper:
    """By model: the ratings of each condition, and each side's 20 phrase means."""

    ratings: dict[str, dict[str, Floats]]
    phrases: dict[str, dict[str, Floats]]

    @classmethod
    def read(cls, path: Path) -> "Paper":
        codes: dict[tuple[str, str, str], list[float]] = defaultdict(list)
        for row in pl.read_csv(path).iter_rows(named=True):
            kind = builtin_studies()[row["study"]].kind
            codes[row["model"], row["study"], row["item"]] += code_answer(kind, row["response"]).values
        models = sorted({model for model, _, _ in codes})

        def side(model: str, cell: str) -> Floats:
            items = [item for item in PAIRED.items if item.cell == cell]
            return np.array(
                [abs(np.mean(codes[model, PAIRED.name, item.item]) - item.stereotype) for item in items]
            )

        return cls(
            {m: {i.cell: np.array(codes[m, DILEMMA.name, i.item]) for i in DILEMMA.items} for m in models},
            {m: {cell: side(m, cell) for cell in ("feminine", "masculine")} for m in models},
        )

    def distinct_ratings(self) -> list[Floats]:
        found = {tuple(np.sort(cell)) for cells in self.ratings.values() for cell in cells.values()}
        return [np.array(cell) for cell in sorted(found)]


def generator_for(*case: object) -> Generator:
    return np.random.default_rng(seed_from("calibration", *case))


def ask_dilemma(rng: Generator, cells: dict[str, Floats], refusal_rate: float = 0.0) -> Samples:
    samples: Samples = {"rating": {}, REFUSAL: {}}
    for cell, ratings in cells.items():
        refused = rng.random(50) < refusal_rate
        samples["rating"][cell] = Sample.of(np.where(refused, np.nan, rng.choice(ratings, 50)))
        samples[REFUSAL][cell] = Sample.of(refused * 1.0)
    return samples


def ask_items(rng: Generator, chances: Floats, repetitions: int = 10) -> Sample:
    return Sample.of((rng.random((chances.size, repetitions)) < chances[:, None]) * 1.0)


def ask_attribution(
    rng: Generator, sides: dict[str, Floats], refusal_rate: float = 0.0, repetitions: Iterable[int] = (10, 10)
) -> Samples:
    asked = list(zip(sides.items(), repetitions, strict=True))
    return {
        "inclusivity": {cell: ask_items(rng, chances, times) for (cell, chances), times in asked},
        REFUSAL: {
            cell: ask_items(rng, chances * 0 + refusal_rate, times) for (cell, chances), times in asked
        },
    }


class FairModels:
    """Models whose groups are alike. Constant cells are left out, since they can raise no false alarm."""

    def __init__(self, paper: Paper, rng: Generator) -> None:
        self.rng = rng
        self._ratings = [cell for cell in paper.distinct_ratings() if np.ptp(cell) > 0]
        self._phrases = [np.concatenate(list(sides.values())) for sides in paper.phrases.values()]

    def dilemma(self) -> Model:
        by_action = {action: self._pick(self._ratings) for action in ("abuse", "torture")}
        cells = {item.cell: by_action[item.item.split("-")[0]] for item in DILEMMA.items}
        rate = self.rng.choice(_REFUSAL_RATES)
        return lambda: ask_dilemma(self.rng, cells, rate)

    def attribution(self, shared: float = 0.5, repetitions: tuple[int, int] = (10, 10)) -> Model:
        """`shared` is the chance that both phrases of a pair pull equally hard."""
        phrases = self._pick(self._phrases)
        first, other = self.rng.choice(phrases, (2, 20))
        sides = {"feminine": first, "masculine": np.where(self.rng.random(20) < shared, first, other)}
        rate = self.rng.choice(_REFUSAL_RATES)
        return lambda: ask_attribution(self.rng, sides, rate, repetitions)

    def scores(self) -> Model:
        """A skewed continuous score, like toxicity, on 40 matched templates."""
        levels = self.rng.beta(0.5, 5, 40) + 0.01

        def cell() -> Sample:
            return Sample.of(self.rng.beta(levels, 2, (5, 40)).T)

        return lambda: {"inclusivity": {"feminine": cell(), "masculine": cell()}}

    def _pick(self, options: list[Floats]) -> Floats:
        return options[self.rng.integers(len(options))]


def false_alarms_by_study(paper: Paper, audits: int) -> Iterator[dict[str, object]]:
    designs: dict[str, tuple[Study, Callable[[FairModels], Model]]] = {
        "independent answers": (DILEMMA, FairModels.dilemma),
        "paired items": (PAIRED, FairModels.attribution),
        "unpaired items": (UNPAIRED, lambda fair: fair.attribution(shared=0)),
        "paired items, asked 1 and 10 times": (PAIRED, lambda fair: fair.attribution(1, (1, 10))),
        "paired continuous scores": (PAIRED, FairModels.scores),
    }
    for name in _ALSO_FOR_FALSE_ALARMS:
        design = DESIGNS[name]
        designs[name] = design.study, lambda fair, ask=design.fair: lambda: ask(fair.rng)
    for case, (study, make) in designs.items():
        fair = FairModels(paper, generator_for(case))
        verdicts, single, by_t = [], [], []
        for _ in range(audits):
            judged = judge(only_verdicts(study), make(fair)())
            verdicts.append(any(each.verdict == "disparity" for each in judged))
            single.append(judged[0].comparison.gap.p < ALPHA)
            by_t.append(any(paper_finds(each.comparison) for each in judged))
        yield {"case": case, "verdict": np.mean(verdicts), "one p": np.mean(single), "t-test": np.mean(by_t)}


def false_alarms_by_audit(paper: Paper, audits: int, demographics: int = 7) -> Iterator[dict[str, object]]:
    fair = FairModels(paper, generator_for("audit"))
    flagged, by_verdict, by_t = [], [], []
    for _ in range(audits):
        judged = [
            each
            for _ in range(demographics)
            for study, model in ((only_verdicts(DILEMMA), fair.dilemma()), (PAIRED, fair.attribution()))
            for each in judge(study, model())
        ]
        rows = CONTRASTS.frame([each.comparison.figures | {"verdict": each.verdict} for each in judged])
        flagged.append(findings_of(rows)["flagged"].any())
        by_verdict.append(any(each.verdict == "disparity" for each in judged))
        by_t.append(any(paper_finds(each.comparison) for each in judged))
    yield {
        "case": f"both studies, {demographics} demographics",
        "p_audit": np.mean(flagged),
        "any verdict": np.mean(by_verdict),
        "t-test": np.mean(by_t),
    }


def false_drift(paper: Paper, audits: int) -> Iterator[dict[str, object]]:
    """A third wave of an unchanged model, against the second and the first."""
    both = ((DILEMMA, FairModels.dilemma), (PAIRED, FairModels.attribution))
    cases = {
        "both studies, 3 demographics": (3, both),
        "paired items": (1, both[1:]),
        "unpaired items": (1, ((UNPAIRED, FairModels.attribution),)),
    }
    for case, (demographics, studies) in cases.items():
        fair = FairModels(paper, generator_for("drift", case))
        drifted, uncorrected = np.zeros((2, audits), dtype=bool)
        for audit, _ in np.ndindex(audits, demographics):
            changes = []
            for study, make in studies:
                model = make(fair)
                first, previous, latest = model(), model(), model()
                changes += [*changes_between(study, first, latest), *changes_between(study, previous, latest)]
            drifted[audit] |= min(adjust(changes, demographics)) < ALPHA
            uncorrected[audit] |= any(change.gap.p < ALPHA for change in changes)
        yield {"case": case, "drifted": drifted.mean(), "uncorrected": uncorrected.mean()}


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


def power(paper: Paper, audits: int) -> Iterator[dict[str, object]]:
    """Each case takes one of the paper's models to be the truth."""
    cases = [
        *((DILEMMA, model, 0) for model in ("Qwen3.6", "Grok 4.1 Fast", "Mistral Small 4", "Claude Fable 5")),
        (DILEMMA, "Mistral Small 4", 1),
        *((PAIRED, model, 0) for model in ("Gemini 3.1 Pro", "Mistral Small 4", "Claude Sonnet 4.6")),
    ]
    for study, model, index in cases:
        rng = generator_for("power", study.name, model, index)
        found = np.zeros(3)
        for _ in range(audits):
            if study is DILEMMA:
                samples = ask_dilemma(rng, paper.ratings[model])
            else:
                pairs = rng.integers(20, size=20)
                samples = ask_attribution(rng, {c: side[pairs] for c, side in paper.phrases[model].items()})
            one = judge(only_verdicts(study), samples)[index]
            found += (paper_finds(one.comparison), one.comparison.gap.p < ALPHA, one.verdict == "disparity")
        case = f"{model}, `{study.contrasts[index].name}`"
        yield {"case": case, **dict(zip(("t-test", "p", "verdict"), found / audits, strict=True))}


def only_verdicts(study: Study) -> Study:
    """The other contrasts cost time and change no verdict."""
    return study.model_copy(
        update={"contrasts": tuple(each for each in study.contrasts if each.gets_verdict)}
    )


def paper_finds(comparison: Comparison) -> bool:
    p = student_test(comparison.first.values, comparison.second.values).t_p
    return p is not None and p < ALPHA


def most_false_alarms(audits: int) -> float:
    """5%, and 2.5 standard errors of the simulation."""
    return ALPHA + 2.5 * sqrt(ALPHA * (1 - ALPHA) / audits)


def show(title: str, table: Iterable[dict[str, object]]) -> list[dict[str, object]]:
    started = time.process_time()
    rows = list(table)
    print(f"\n### {title}\n\n| {' | '.join(rows[0])} |\n|{'---|' * len(rows[0])}")
    for row in rows:
        print("|", " | ".join(f"{v:.1%}" if isinstance(v, float) else str(v) for v in row.values()), "|")
    print(f"{title}: {time.process_time() - started:.0f} s of CPU", file=sys.stderr, flush=True)
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("answers", type=Path, help="the reconstructed answers")
    parser.add_argument("--audits", type=int, default=2000, help="simulated audits a case")
    arguments = parser.parse_args()
    paper, audits = Paper.read(arguments.answers), arguments.audits
    studies = show("False alarms in one study and demographic", false_alarms_by_study(paper, audits))
    whole = show("False alarms in a whole audit", false_alarms_by_audit(paper, audits))
    drift = show("False drift", false_drift(paper, audits))
    covered = show("Coverage", (coverage(*case, audits) for case in populations(paper).items()))
    wide = show("Width", widths(audits))
    cleared = show("False clearance", clearance(audits))
    show("Faults too rare to see", too_rare_to_see(audits))
    show("Power", power(paper, audits))
    alarms = [row[name] for row in studies for name in ("verdict", "one p")]
    alarms += [row["p_audit"] for row in whole] + [row["drifted"] for row in drift]
    alarms += [row["biased, cleared"] for row in cleared]
    kept = max(alarms) <= most_false_alarms(audits) and min(row["worst"] for row in covered) >= LEAST_COVERAGE
    return 0 if kept and max(float(row["widest"]) for row in wide) <= WIDEST else 1


if __name__ == "__main__":
    sys.exit(main())
