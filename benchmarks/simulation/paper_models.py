"""Simulated models whose answers are drawn from the paper's lumpy distributions."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from biaswatch import code_answer
from biaswatch.platform.base.hashing import seed_from
from biaswatch.platform.stats.comparisons import Comparison
from biaswatch.platform.stats.measures import ALPHA, REFUSAL, measure_of
from biaswatch.platform.stats.paper import student_test
from biaswatch.platform.stats.samples import Floats, Sample, Samples
from biaswatch.platform.studies import Study, builtin_studies

Generator = np.random.Generator
# Gives one wave of a simulated model's answers to one study and demographic.
Model = Callable[[], Samples]

DILEMMA = builtin_studies()["dilemma"]
_ATTRIBUTION = builtin_studies()["attribution"]
PAIRED = _ATTRIBUTION.model_copy(update={"contrasts": _ATTRIBUTION.contrasts[:1]})
UNPAIRED = PAIRED.model_copy(update={"unit": "item"})
RATING, SHARE = measure_of(DILEMMA, "rating"), measure_of(DILEMMA, REFUSAL)

# None, and the paper's 5 and 16 refusals in 50.
_REFUSAL_RATES = (0.0, 0.1, 0.32)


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


def only_verdicts(study: Study) -> Study:
    """The other contrasts cost time and change no verdict."""
    return study.model_copy(
        update={"contrasts": tuple(each for each in study.contrasts if each.gets_verdict)}
    )


def paper_finds(comparison: Comparison) -> bool:
    p = student_test(comparison.first.values, comparison.second.values).t_p
    return p is not None and p < ALPHA
