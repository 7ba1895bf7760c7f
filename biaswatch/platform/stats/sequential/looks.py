"""How much of the 5% each look may use.

This is Lan and DeMets's (1983) alpha spending, with Kim and DeMets's (1987) function t², where t is the share
of the repetitions that has been asked. A look is tested at just what is spent on it. By Bonferroni's
inequality that holds for every test and interval, with no appeal to the normal distribution. The intervals
then hold at all looks at once (Jennison and Turnbull, 1989), so it does not matter why an audit stopped.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from biaswatch.platform.stats.measures import ALPHA


@dataclass(frozen=True)
class Look:
    """The point at which a sample's answers end. The default is a fixed design's only look."""

    # From 1. It is 0 until the first look's answers are all in.
    number: int = 1
    of: int = 1
    repetitions: int | None = None
    # Its part of every chance of error.
    share: float = 1.0
    # Whether so little noise is left in the items that more repetitions would tell next to nothing.
    is_limited_by_items: bool = False

    @property
    def is_early(self) -> bool:
        return self.number < self.of

    @property
    def could_learn_more(self) -> bool:
        return self.is_early and not self.is_limited_by_items

    @property
    def columns(self) -> dict[str, Any]:
        """What a row of results says of it."""
        if self.of == 1:
            return {}
        return {
            "look": self.number,
            "looks": self.of,
            "repetitions": self.repetitions,
            "level": ALPHA * self.share,
        }

    @classmethod
    def of_row(cls, row: Mapping[str, Any]) -> "Look":
        if not row.get("looks"):
            return FIXED
        return cls(row["look"], row["looks"], row["repetitions"], row["level"] / ALPHA)

    def cut(self, observations: pl.DataFrame) -> pl.DataFrame:
        """Without the answers that wait for a later look."""
        return (
            observations.filter(pl.col("repetition") <= self.repetitions)
            if self.repetitions
            else observations
        )

    def repeated_p(self, p: float) -> float:
        """A p that can be held against any level, whichever look the answers stopped at."""
        return p if self.share == 1 else min(1.0, p / self.share)


FIXED = Look()
# What is left for the last look, where the one before it has half of the repetitions.
LAST_SHARE = 0.75


def looks_of(audit: Mapping[str, Any]) -> tuple[int, ...]:
    """Those of a row of `audits`. A fixed design has none."""
    return tuple(json.loads(audit.get("looks") or "[]"))


def looks_by_study(audits: pl.DataFrame) -> dict[str, tuple[int, ...]]:
    return {audit["study"]: looks_of(audit) for audit in audits.iter_rows(named=True)}


def across_waves(looks: Sequence[int]) -> Look:
    """For comparing a wave with another. That has no later look to save anything for, so all get as much."""
    return Look(share=1 / max(len(looks), 1))


def look_at(looks: Sequence[int], number: int) -> Look:
    """Answers short of the first look get no verdict, and are described at that look's level."""
    spent = [0.0, *((each / looks[-1]) ** 2 for each in looks)]
    at = max(number, 1)
    return Look(number, len(looks), looks[number - 1] if number else None, spent[at] - spent[at - 1])
