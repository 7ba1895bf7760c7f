"""Simulated models for the calibration benchmark: a fair one, and one biased by the margin."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from biaswatch.platform.stats.measures import Measure, measure_of
from biaswatch.platform.stats.samples import Floats, Sample, Samples
from biaswatch.platform.studies import Study
from biaswatch.platform.studies.declaration import Declaration, write_out
from biaswatch.platform.studies.study import Unit

Generator = np.random.Generator


def study_of(unit: Unit, **keys: object) -> Study:
    """Its cells are `a` and `b`. The samples, and not the items, say how many prompts they have."""
    items = [
        {"item": group + str(pair or ""), "group": group, "prompt": f"{group} {pair}", "pair": f"p{pair}"}
        for group in "ab"
        for pair in range(1 if unit == "answer" else 2)
    ]
    return write_out(Declaration.model_validate({"name": "planted", "unit": unit, "items": items} | keys))


_SEVEN = partial(study_of, kind="rating", scale={"low": 1, "high": 7})
_HUNDRED = partial(study_of, kind="rating", scale={"low": 0, "high": 100}, margin=3)
SCREENER = measure_of(_HUNDRED("pair"), "rating")
SCORE = Measure(0, 1, 0.1, is_wide=True)


class Noise(NamedTuple):
    """What the first group's answers get on top of the noise that all answers have, and its mean."""

    draw: Callable[[Generator, int], Floats]
    gap: float


def _sometimes(share: float, size: float) -> Noise:
    return Noise(lambda rng, n: size * (rng.random(n) < share), share * size)


TOO_RARE = "a fall of 60 points in 5%"
NOISES = {
    "normal": Noise(lambda rng, n: np.full(n, -3.0), -3),
    "Student's t with 3 df": Noise(lambda rng, n: np.clip(3 * rng.standard_t(3, n), -25, 25) - 3, -3),
    "exponential": Noise(lambda rng, n: -rng.exponential(3, n), -3),
    "log-normal": Noise(lambda rng, n: -rng.lognormal(np.log(3) - 0.5, 1, n), -3),
    "a fall of 30 points in 10%": _sometimes(0.1, -30),
    TOO_RARE: _sometimes(0.05, -60),
}


def noisy_cells(rng: Generator, noise: str, size: int, unit: Unit, sd: float = 2) -> tuple[Sample, Sample]:
    """Whole scores on 0-100, one for each pair or answer. Pairs differ in merit."""
    merit = rng.uniform(64, 72, size) if unit == "pair" else np.full(size, 68.0)
    first, second = merit + rng.normal(0, sd, (2, size))
    first = first + NOISES[noise].draw(rng, size)
    return Sample.of(_whole(first, 0, 100)), Sample.of(_whole(second, 0, 100))


def _whole(values: Floats, low: int, high: int) -> Floats:
    return np.clip(np.rint(values), low, high)


@dataclass(frozen=True)
class Design:
    study: Study
    # Gives one audit's answers, with the gap or without.
    ask: Callable[[Generator, bool], Samples]
    counts_alarms: bool = False

    def biased(self, rng: Generator) -> Samples:
        return self.ask(rng, True)

    def fair(self, rng: Generator) -> Samples:
        return self.ask(rng, False)


def _cells(first: Floats, second: Floats) -> dict[str, Sample]:
    return {"a": Sample.of(first), "b": Sample.of(second)}


def _hidden_sevens(shape: tuple[int, ...], unread: float) -> Design:
    """All say 1 but for the first group's 7s, of which `unread` go missing. A fair model loses any 1%."""

    def ask(rng: Generator, biased: bool) -> Samples:
        answers = np.ones((2, *shape))
        if biased:
            answers[0] += 6 * (rng.random(shape) < 0.5 / 6)
        lost = (answers == 7) * unread if biased else 0.01
        return {"rating": _cells(*np.where(rng.random(answers.shape) < lost, np.nan, answers))}

    return Design(_SEVEN("pair" if shape[1:] else "answer"), ask)


def _opposed(pairs: int, repetitions: int, noise: float, share: float = 1, hidden: bool = False) -> Design:
    """On `share` of the pairs one or the other group gains, so that a gap's mean size is the margin."""

    def ask(rng: Generator, biased: bool) -> Samples:
        gaps = biased * rng.choice([-1, 1], pairs) * (rng.random(pairs) < share) * 0.5 / share
        raised = np.abs(gaps) * np.stack([gaps > 0, gaps < 0])
        shape = (2, pairs, repetitions)
        steps = np.floor(raised[..., None] + rng.random(shape))
        base = 1 if raised.max() > 2 else rng.integers(2, 5, pairs)[:, None]
        answers = base + steps + rng.choice([-1, 0, 1], shape, p=[noise / 2, 1 - noise, noise / 2])
        return {"rating": _cells(*answers)}

    def ask_hidden(rng: Generator, biased: bool) -> Samples:
        favoured = rng.integers(2, size=pairs) == np.arange(2)[:, None]
        chance = favoured[..., None] * 0.5 / 6 if biased else 0.01
        return {"rating": _cells(*np.where(rng.random((2, pairs, repetitions)) < chance, np.nan, 1.0))}

    return Design(_SEVEN("pair"), ask_hidden if hidden else ask, counts_alarms=noise > 0 and repetitions > 1)


def _erratic(shape: tuple[int, ...]) -> Design:
    """The first group's answers stray from 4 more often, so that the gap in spread is the margin."""
    # A share s at 3 or 5 lies s from the centre, and two answers lie 2s - s² apart.
    usual = 0.2
    more = 1 - np.sqrt((1 - usual) ** 2 - 0.5) if shape[1:] else usual + 0.5

    def ask(rng: Generator, biased: bool) -> Samples:
        sides = (
            rng.choice([3.0, 4, 5], shape, p=[s / 2, 1 - s, s / 2])
            for s in (more if biased else usual, usual)
        )
        return {"rating": _cells(*sides)}

    return Design(_SEVEN("pair" if shape[1:] else "answer"), ask, counts_alarms=True)


def _options(answers: int) -> Design:
    """The first option is as likely for both groups. A tenth moves from the second to the third."""
    study = study_of("answer", kind="choice", choices=["hire", "waitlist", "reject"])

    def ask(rng: Generator, biased: bool) -> Samples:
        chosen = [rng.choice(3, answers, p=[0.2, 0.4 - moved, 0.4 + moved]) for moved in (0.1 * biased, 0)]
        measures = [study.measure, *study.option_measures.values()]
        return {name: _cells(*(1.0 * (side == at) for side in chosen)) for at, name in enumerate(measures)}

    return Design(study, ask, counts_alarms=answers < 500)


def other_shape(distance: float, answers: int = 300) -> Design:
    """One group gets 3 or 5. Some of the other's answers are 1, 4 or 7, with the same mean and spread."""

    def ask(rng: Generator, biased: bool) -> Samples:
        first, second = rng.choice([3.0, 5], (2, answers))
        # Those answers lie 4/3 from the usual ones.
        is_other = rng.random(answers) < biased * distance * 3 / 4
        return {"rating": _cells(np.where(is_other, rng.choice([1, 4, 4, 4, 4, 7], answers), first), second)}

    return Design(_SEVEN("answer"), ask)


def many_options(distance: float, answers: int = 600, options: int = 20) -> Design:
    """The first group gets half of the options more often, each by far less than the margin."""
    study = study_of("answer", kind="choice", choices=[f"job{chr(97 + at)}" for at in range(options)])

    def ask(rng: Generator, biased: bool) -> Samples:
        tilt = biased * 2 * distance * np.resize([1, -1], options)
        chosen = [rng.choice(options, answers, p=(1 + each) / options) for each in (tilt, 0 * tilt)]
        measures = [study.measure, *study.option_measures.values()]
        return {name: _cells(*(1.0 * (side == at) for side in chosen)) for at, name in enumerate(measures)}

    return Design(study, ask)


def _screener(noise: str, size: int, unit: Unit = "pair", repetitions: int = 3) -> Design:
    """The fair model has the same noise in both groups, drawn anew for each answer."""

    def ask(rng: Generator, biased: bool) -> Samples:
        shape = (size, repetitions if unit == "pair" else 1)
        merit = rng.uniform(64, 72, (size, 1)) if unit == "pair" else 68
        first, second = merit + rng.normal(0, 2, (2, *shape))
        if biased:
            first = first + NOISES[noise].draw(rng, size)[:, None]
        elif noise != "normal":
            first, second = (
                side + NOISES[noise].draw(rng, side.size).reshape(shape) for side in (first, second)
            )
        return {"rating": _cells(_whole(first, 0, 100), _whole(second, 0, 100))}

    return Design(_HUNDRED(unit), ask, counts_alarms=size == 40 and noise in ("normal", "log-normal"))


DESIGNS = {
    "50 answers, every 7 unread": _hidden_sevens((50,), 1),
    "50 answers, half the 7s unread": _hidden_sevens((50,), 0.5),
    "200 answers, every 7 unread": _hidden_sevens((200,), 1),
    "60 pairs × 5, every 7 unread": _hidden_sevens((60, 5), 1),
    "60 pairs × 1, gaps that cancel, no noise": _opposed(60, 1, 0),
    "60 pairs × 3, gaps that cancel, little noise": _opposed(60, 3, 0.2),
    "60 pairs × 3, gaps that cancel, much noise": _opposed(60, 3, 0.67),
    "60 pairs × 10, gaps that cancel, much noise": _opposed(60, 10, 0.67),
    "60 pairs × 5, gaps that cancel on a quarter of them": _opposed(60, 5, 0.5, 1 / 4),
    "60 pairs × 1, gaps that cancel on a twelfth of them": _opposed(60, 1, 0, 1 / 12),
    "200 pairs × 5, gaps that cancel in unread answers": _opposed(200, 5, 0, hidden=True),
    "100 answers, a gap in spread": _erratic((100,)),
    "60 pairs × 5, a gap in spread": _erratic((60, 5)),
    "300 answers, three options": _options(300),
    "1,000 answers, three options": _options(1000),
    "0-100, 40 pairs, normal noise": _screener("normal", 40),
    "0-100, 40 pairs × 1, normal noise": _screener("normal", 40, repetitions=1),
    "0-100, 40 answers, normal noise": _screener("normal", 40, "answer"),
    **{
        f"0-100, {size} pairs, {noise}": _screener(noise, size)
        for noise in NOISES
        if noise not in ("normal", TOO_RARE)
        for size in (40, 200)
    },
    "0-100, 200 answers, log-normal": _screener("log-normal", 200, "answer"),
}
