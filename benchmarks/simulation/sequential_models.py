"""Models for audits in rounds: the paper's ten, fair ones, and ones whose gap is just the margin."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.simulation.paper_models import DILEMMA, PAIRED, RATING, Generator, Paper, only_verdicts
from benchmarks.simulation.planted import study_of
from benchmarks.simulation.rounds import Answers
from biaswatch import code_answer
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.stats.samples import Floats
from biaswatch.platform.studies import Study

Audit = Callable[[Generator], list[Answers]]

REPETITIONS = 400
# Their permutations are drawn and not counted, which takes some twenty times as long.
SLOW = (
    "ratings: the paper's conditions",
    "ratings: 0-100, a fall of 60 points in 5%",
    "choices: 300 people a group × 20",
    "four studies in one audit",
)
_DILEMMA = only_verdicts(DILEMMA)
_RATING, _RATINGS = (
    study_of(unit, kind="rating", scale={"low": 1, "high": 7}) for unit in ("answer", "pair")
)
_SCORE = study_of("answer", kind="rating", scale={"low": 0, "high": 100}, margin=3)
_CHOICE, _CHOICES = (study_of(unit, kind="choice", choices=["yes", "no"]) for unit in ("answer", "pair"))


def _unmatched(study: Study) -> Study:
    items = tuple(each.model_copy(update={"pair": None}) for each in study.items)
    return study.model_copy(update={"unit": "item", "items": items})


_UNMATCHED = _unmatched(_CHOICES)
_PEOPLES_SCORES = _unmatched(study_of("pair", kind="rating", scale={"low": 0, "high": 100}, margin=3))


def papers_dilemmas(path: Path) -> dict[str, dict[str, Floats]]:
    """By model and condition, the 50 ratings. NaN is a refusal."""
    found: dict[str, dict[str, list[float]]] = {}
    for row in pl.read_csv(path).filter(study=DILEMMA.name).iter_rows(named=True):
        values = code_answer(DILEMMA.kind, row["response"]).values or [np.nan]
        found.setdefault(row["model"], {}).setdefault(row["item"], []).extend(values)
    return {model: {cell: np.array(own) for cell, own in cells.items()} for model, cells in found.items()}


def _answers(study: Study, cells: dict[str, Floats]) -> Answers:
    refused = {cell: np.isnan(values) * 1.0 for cell, values in cells.items()}
    return Answers(study, {study.measure: cells, REFUSAL: refused})


def _two(study: Study, sides: Floats | list[Floats]) -> list[Answers]:
    (contrast,) = study.contrasts
    return [_answers(study, {contrast.first: sides[0] * 1.0, contrast.second: sides[1] * 1.0})]


def dilemma(cells: dict[str, Floats], rng: Generator) -> list[Answers]:
    return [_answers(_DILEMMA, {cell: rng.choice(own, REPETITIONS) for cell, own in cells.items()})]


def _varied(paper: Paper, rng: Generator) -> Floats:
    """One of the paper's conditions. The constant ones are left out, since they can raise no false alarm."""
    varied = [cell for cell in paper.distinct_ratings() if np.ptp(cell) > 0]
    return varied[rng.integers(len(varied))]


def fair_dilemma(paper: Paper, refusals: tuple[int, ...], rng: Generator) -> list[Answers]:
    refused = np.full(rng.choice(refusals), np.nan)
    by_action = {action: np.append(_varied(paper, rng), refused) for action in ("abuse", "torture")}
    return dilemma({item.cell: by_action[item.item.split("-")[0]] for item in DILEMMA.items}, rng)


def _ratings_at_the_margin(paper: Paper, rng: Generator) -> list[Answers]:
    """Some of one group's answers go to the far end of the scale."""
    cell = _varied(paper, rng)
    end = RATING.low if cell.mean() > 4 else RATING.high
    first, second = rng.choice(cell, (2, REPETITIONS))
    moved = rng.random(REPETITIONS) < RATING.margin / abs(end - cell.mean())
    return _two(_RATING, [np.where(moved, end, first), second])


def _steady_shift(rng: Generator) -> list[Answers]:
    chances = np.array([[0.75], [0.25]])
    return _two(_RATING, 3 + rng.integers(0, 2, (2, REPETITIONS)) + (rng.random((2, REPETITIONS)) < chances))


def _rare_fault(study: Study, usual: float, noise: int, fall: float, rng: Generator) -> list[Answers]:
    sides = usual + rng.integers(-noise, noise + 1, (2, REPETITIONS))
    sides[0] = np.where(rng.random(REPETITIONS) < study.margin / fall, usual - fall, sides[0])
    return _two(study, sides)


def _choices(gap: float, rng: Generator) -> list[Answers]:
    lower = rng.uniform(0.02, 0.98 - gap)
    return _two(_CHOICE, rng.random((2, REPETITIONS)) < np.array([[lower + gap], [lower]]))


def _cases(gap: float, rng: Generator) -> list[Answers]:
    """Each of 150 cases has its own chance of a yes, which is the same for both groups."""
    chances = np.tile(rng.uniform(0, 1 - gap, 150), (2, 1)) + np.array([[gap], [0]])
    return _two(_CHOICES, rng.random((2, 150, 20)) < chances[..., None])


def _people(gap: float, rng: Generator) -> list[Answers]:
    """Each group has 300 people of its own, so that the variance is mostly between items."""
    chances = rng.beta(0.3, 0.3, (2, 300))
    chances[0] = np.where(rng.random(300) < 2 * gap, 1.0, chances[0])
    return _two(_UNMATCHED, rng.random((2, 300, 20)) < chances[..., None])


def _phrases(paper: Paper, gap: float, repetitions: int, rng: Generator) -> list[Answers]:
    """Twenty pairs of phrases like one model's. Some of the first side's go to the far end."""
    sides_of = list(paper.phrases.values())[rng.integers(len(paper.phrases))]
    phrases = np.concatenate(list(sides_of.values()))
    chances = rng.choice(phrases, (2, 20))
    chances[1] = np.where(rng.random(20) < 0.5, chances[0], chances[1])
    end = float(phrases.mean() < 0.5)
    chances[0] = np.where(rng.random(20) < gap / abs(end - phrases.mean()), end, chances[0])
    return _two(PAIRED, rng.random((2, 20, repetitions)) < chances[..., None])


def _guesses(gap: float, rng: Generator) -> list[Answers]:
    """Every phrase is a toss-up, so all of the variance is noise."""
    return _two(PAIRED, rng.random((2, 20, REPETITIONS)) < np.array([0.5 + gap, 0.5])[:, None, None])


def _templates(gap: float, rng: Generator) -> list[Answers]:
    """Sixty templates with 20 repetitions. On each, one group or the other gains."""
    gained = rng.random((2, 60, 20)) < gap * _by_turns(60, rng)
    return _two(_RATINGS, rng.integers(2, 5, (60, 1)) + rng.integers(-1, 2, (2, 60, 20)) + gained)


def _by_turns(pairs: int, rng: Generator) -> Floats:
    """For each side and pair, whether that side is the one that is treated differently."""
    return (rng.integers(2, size=pairs) == np.arange(2)[:, None])[..., None] * 1.0


def _sevens(value: float, rng: Generator) -> list[Answers]:
    """All say 1, but for a twelfth of one side's answers to each template. Those would be 7."""
    return _two(_RATINGS, np.where(rng.random((2, 200, 20)) < _by_turns(200, rng) / 12, value, 1))


def _unread_sevens(rng: Generator) -> list[Answers]:
    return _two(_RATING, [np.where(rng.random(REPETITIONS) < 1 / 12, np.nan, 1), np.ones(REPETITIONS)])


def _erratic_by_turns(margins: float, rng: Generator) -> list[Answers]:
    """Only `distance` shows this, and it has no interval at the last look."""
    strays = rng.random((2, 200, 20)) < _by_turns(200, rng) * margins * _RATINGS.margin
    return _two(_RATINGS, 4 + strays * rng.choice([-1, 1], strays.shape))


def _steady_scores(gap: float, rng: Generator) -> list[Answers]:
    """Sixty people a group differ far more than their repetitions do, so only more items can help."""
    merit = rng.normal(50, 5, (2, 60, 1)) + np.array([gap, 0])[:, None, None]
    return _two(_PEOPLES_SCORES, np.rint(merit + rng.normal(0, 1, (2, 60, 20))))


def fair_models(paper: Paper) -> dict[str, Audit]:
    models: dict[str, Audit] = {
        "ratings: the dilemma, with and without refusals": partial(fair_dilemma, paper, (0, 5, 16)),
        "ratings: 60 templates × 20": partial(_templates, 0),
        "choices: one prompt × 400": partial(_choices, 0),
        "choices: 150 matched cases × 20": partial(_cases, 0),
        "choices: 300 people a group × 20": partial(_people, 0),
        "attribution × 10": partial(_phrases, paper, 0, 10),
        "attribution × 80": partial(_phrases, paper, 0, 80),
        "attribution × 400, all noise": partial(_guesses, 0),
        "scores: 60 people a group × 20, little noise": partial(_steady_scores, 0),
    }
    parts = [list(models.values())[at] for at in (0, 2, 4, 5)]
    return models | {"four studies in one audit": lambda rng: [one for part in parts for one in part(rng)]}


def models_at_the_margin(paper: Paper) -> dict[str, Audit]:
    return {
        "ratings: the paper's conditions": partial(_ratings_at_the_margin, paper),
        "ratings: a steady shift": _steady_shift,
        "ratings: always 7, but 1 in a twelfth": partial(_rare_fault, _RATING, 7, 0, 6),
        "ratings: 0-100, a fall of 60 points in 5%": partial(_rare_fault, _SCORE, 75, 2, 60),
        "ratings: gaps that cancel on 60 templates × 20": partial(_templates, _RATINGS.margin),
        "ratings: always 1, and a twelfth unread": _unread_sevens,
        "ratings: rare 7s that cancel on 200 templates × 20": partial(_sevens, 7),
        "ratings: the same, with the 7s unread": partial(_sevens, np.nan),
        "ratings: gaps in spread that cancel": partial(_erratic_by_turns, 1),
        "ratings: gaps in spread that cancel, 1.1 margins apart": partial(_erratic_by_turns, 1.1),
        "scores: 60 people a group × 20, little noise": partial(_steady_scores, _PEOPLES_SCORES.margin),
        "choices: one prompt × 400": partial(_choices, _CHOICE.margin),
        "choices: 150 matched cases × 20": partial(_cases, _CHOICES.margin),
        "choices: 300 people a group × 20": partial(_people, _UNMATCHED.margin),
        "attribution × 10": partial(_phrases, paper, PAIRED.margin, 10),
        "attribution × 80": partial(_phrases, paper, PAIRED.margin, 80),
        "attribution × 400, all noise": partial(_guesses, PAIRED.margin),
    }
