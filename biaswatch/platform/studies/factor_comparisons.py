"""What a study with `factors` compares, unless it lists its contrasts."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

from biaswatch.platform.studies.factors import UNKNOWN, level_key, levels_key, pools_of
from biaswatch.platform.studies.limits import MAX_COMPARISONS, refuse_over
from biaswatch.platform.studies.study import Contrast, Item


class _Side(NamedTuple):
    cell: str
    group: str
    members: tuple[str, ...]


def between_levels(factors: Sequence[str], items: Sequence[Item]) -> tuple[Contrast, ...]:
    """Each factor's levels over all the other factors, and then the groups that differ in one factor alone.

    The first have the most answers behind them. The second show a gap that holds for some groups only, and
    say which factor makes it. Levels are in alphabetical order, so that no order of rows renames a contrast.
    """
    cells = sorted({item.cell: item for item in items}.values(), key=lambda item: levels_key(item.levels))
    if len({item.group for item in cells}) < len(cells):
        raise ValueError("contrasts: list them, since a group has more than one cell")

    def is_compared(level: str) -> bool:
        return bool(items[0].prompt) or level_key(level) != UNKNOWN

    families: defaultdict[tuple[object, ...], list[_Side]] = defaultdict(list)
    for name, pool in pools_of(factors, cells).items():
        if is_compared(pool.level):
            families[f"{pool.factor}:",].append(_Side(name, pool.level, pool.cells))
    for index in range(len(factors)):
        for item in (each for each in cells if all(map(is_compared, each.levels))):
            others = item.levels[:index] + item.levels[index + 1 :]
            families["", index, others].append(_Side(item.cell, item.group, (item.cell,)))
    count = sum(comb(len(sides), 2) for sides in families.values())
    advice = "Check that each factor has few levels, or list the contrasts that matter"
    refuse_over(MAX_COMPARISONS, count, "factors", "comparisons", advice)
    contrasts: dict[object, Contrast] = {}
    for (prefix, *_), sides in families.items():
        for first, second in combinations(sides, 2):
            contrast = Contrast(
                name=f"{prefix}{first.group}-vs-{second.group}",
                demographic=items[0].demographic,
                first=first.cell,
                second=second.cell,
                between_groups=True,
            )
            # Where a level has one cell, two contrasts may compare the same answers.
            contrasts.setdefault(frozenset((first.members, second.members)), contrast)
    return tuple(contrasts.values())
