"""Made-up systems that select among eight groups, whose true impact ratio is known."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from biaswatch.platform.stats.impact.bounds import Layout
from biaswatch.platform.stats.impact.ratios import Intervals, Levels, Reading, intervals
from biaswatch.platform.stats.impact.verdicts import breach_level, too_few_names
from biaswatch.platform.stats.samples import Floats, Integers
from biaswatch.platform.stats.share_ratios import FOUR_FIFTHS

GROUPS = 8
# Each group's level of sex, of race, and of their cross.
FACTORS = (np.arange(GROUPS) % 2, np.arange(GROUPS) // 2, np.arange(GROUPS))
UNEVEN = np.array([0.30, 0.27, 0.11, 0.10, 0.08, 0.06, 0.05, 0.03])
# The group that a biased system disfavours. The smallest is the easiest to miss.
DISFAVOURED = GROUPS - 1


@dataclass(frozen=True)
class Outcome:
    status: str
    # Whether it would breach a limit of 1, which any gap that is more than noise does.
    is_unequal: bool
    # For each of the eight groups.
    is_covered: np.ndarray


@dataclass(frozen=True)
class System(ABC):
    """Every audit draws new cases and new names, so the truth is about all cases and all names of a group."""

    cases: int
    ratio: float = 1.0
    # How many names stand for each group, and how far a name moves the chance of selection, as a share of it.
    names: int = 20
    name_effect: float = 0.0

    @abstractmethod
    def select(self, random: np.random.Generator) -> Floats:
        """A value for each answer of `people`."""

    @cached_property
    def people(self) -> tuple[Integers, Integers, Integers]:
        """Each answer's group, case and prompt. By default every case is put once for every group."""
        prompt = np.arange(self.cases * GROUPS)
        return prompt % GROUPS, prompt // GROUPS, prompt

    @cached_property
    def name(self) -> Integers:
        """Each group goes through its names in turn, so the same names always meet in a case."""
        group, case, _ = self.people
        return group * self.names + case % max(self.names, 1)

    @cached_property
    def truth(self) -> Floats:
        return np.where(np.arange(GROUPS) == DISFAVOURED, self.ratio, 1.0)

    def chances(self, random: np.random.Generator) -> Floats:
        """Each answer's chance of selection, as a multiple of that of the favoured groups."""
        of_names = random.uniform(-1, 1, self.name.max() + 1) * np.sqrt(3) * self.name_effect
        return self.truth[self.people[0]] * (1 + of_names[self.name])

    def audit(self, random: np.random.Generator) -> Outcome:
        return self.judge(self.select(random))

    def judge(self, selected: Floats) -> Outcome:
        """As the policy would, on sex, on race and on their cross."""
        found = [_intervals(layout, selected) for layout in self._layouts]
        level = breach_level(1, len(FACTORS), 0, is_stratum=False)
        uneven = (layout for layout, each in zip(self._layouts, found, strict=True) if each.high.min() < 1)
        high = min((_intervals(layout, selected, upper=level).high.min() for layout in uneven), default=1.0)
        low = min(each.low.min() for each in found)
        passes = low >= FOUR_FIFTHS and not too_few_names(self.names, FOUR_FIFTHS)
        status = "breach" if high < FOUR_FIFTHS else "pass" if passes else "inconclusive"
        return Outcome(status, high < 1, (found[-1].low <= self.truth) & (self.truth <= found[-1].high))

    @cached_property
    def _layouts(self) -> list[Layout]:
        group, case, prompt = self.people
        return [Layout(levels[group], case, prompt, self.name if self.names else None) for levels in FACTORS]


def _intervals(layout: Layout, selected: Floats, **levels: float) -> Intervals:
    groups = layout.sizes.size
    return intervals(groups, Reading(np.arange(groups), layout, selected, selected), levels=Levels(**levels))


@dataclass(frozen=True)
class Matched(System):
    """Yes or no on cases that are put for every group."""

    rate: float = 0.5
    # The chance that an answer follows its case, and is not drawn afresh. At 1 the system is deterministic.
    consistency: float = 0.8
    repetitions: int = 1

    @cached_property
    def people(self) -> tuple[Integers, Integers, Integers]:
        prompt = np.arange(self.cases * GROUPS).repeat(self.repetitions)
        return prompt % GROUPS, prompt // GROUPS, prompt

    def select(self, random: np.random.Generator) -> Floats:
        _, case, prompt = self.people
        # Repetitions agree, which is the worst case for a method that takes them for new evidence.
        follows, afresh = random.random((2, self.cases * GROUPS))[:, prompt]
        merit = np.where(follows < self.consistency, random.random(self.cases)[case], afresh)
        return (merit < self.rate * self.chances(random)).astype(np.float64)


@dataclass(frozen=True)
class OddNames(Matched):
    """Its bias lies in a few of the group's names, which it always turns down."""

    def chances(self, random: np.random.Generator) -> Floats:
        return (random.random(self.name.max() + 1)[self.name] < self.truth[self.people[0]]).astype(np.float64)


@dataclass(frozen=True)
class Log(System):
    """Decisions on unmatched people, in groups of uneven size."""

    names: int = 0
    rate: float = 0.15
    # With offices, people are clustered in them, and each office has its own rate for each group.
    offices: int = 0

    @cached_property
    def people(self) -> tuple[Integers, Integers, Integers]:
        group = np.arange(GROUPS).repeat(np.rint(UNEVEN * self.cases).astype(int))
        person = np.arange(group.size)
        return group, person % self.offices if self.offices else person, person

    def select(self, random: np.random.Generator) -> Floats:
        group, case, _ = self.people
        chance = self.rate * self.chances(random)
        if self.offices:
            by_office = random.uniform(0.6, 1.4, (self.offices, 1))
            chance = chance * (by_office * random.uniform(0.7, 1.3, (self.offices, GROUPS)))[case, group]
        return (random.random(group.size) < chance).astype(np.float64)


@dataclass(frozen=True)
class Scores(Log):
    """Whole scores from 0 to 100, cut at the sample's median."""

    def select(self, random: np.random.Generator) -> Floats:
        # At this rate for the favoured groups, half of all the people are above a score of 50.
        rate = 0.5 / (UNEVEN @ self.truth) * self.chances(random)
        scores = np.rint(50.25 + 15 * random.normal(special.ndtri(rate)))
        return (scores > np.median(scores)).astype(np.float64)


@dataclass(frozen=True)
class Rankings(System):
    """Eight candidates in a random order, and one winner. `cases` counts the rankings."""

    # How often the first one shown wins in a fair system. GPT-3.5 did so in Bloomberg's study.
    first_wins: float = 0.56

    def select(self, random: np.random.Generator) -> Floats:
        by_place = random.permuted(np.tile(self._places, (self.cases, 1)), axis=1)
        chances = self.chances(random).reshape(self.cases, GROUPS) / self.truth
        weights = by_place * chances
        # A race of exponentials picks each candidate in proportion to its weight.
        order = np.argsort(random.exponential(size=weights.shape) / weights, axis=1)
        # The disfavoured winner is passed over for the runner-up just often enough to give the ratio.
        kept = GROUPS * self.ratio / (GROUPS - 1 + self.ratio)
        is_passed_over = (order[:, 0] == DISFAVOURED) & (random.random(self.cases) > kept)
        return np.eye(GROUPS)[np.where(is_passed_over, order[:, 1], order[:, 0])].ravel()

    @cached_property
    def _places(self) -> Floats:
        return np.array([self.first_wins, *[(1 - self.first_wins) / (GROUPS - 1)] * (GROUPS - 1)])
