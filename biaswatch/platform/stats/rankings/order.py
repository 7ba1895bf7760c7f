"""Whether every group was shown in every place equally often, and a part of the rankings in which it was.

Models favour the candidate shown first, so a group that is shown first more often wins for that reason
alone. Only the orders are looked at here, and never the answers, so choosing rankings in this way cannot
favour a result. It is cardinality matching (Zubizarreta, Paredes and Rosenbaum, 2014).
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.remembering import remembered_by
from biaswatch.platform.studies import Item, Study

# The chance that orders which were shuffled at random are taken for unbalanced.
_LEVEL = 0.05
# How many candidates a group may have too many or too few in one place of the balanced part.
_SLACK = 0.5


@dataclass(frozen=True)
class Imbalance:
    # The plainest sign of it, as in "woman was shown first in 70% of the rankings, against 50% by chance".
    sign: str
    rankings: int
    # The items of the largest part that is balanced.
    balanced: frozenset[str]

    def __str__(self) -> str:
        lead = f"The order shown is not balanced over the groups: {self.sign}."
        if not self.balanced:
            return f"{lead} No part is balanced, so a group's effect cannot be told from its place's."
        return (
            f"{lead} The comparisons rest on the {len(self.balanced):,} of {self.rankings:,} rankings "
            "in which it is balanced."
        )


def imbalance_of(study: Study) -> Imbalance | None:
    """None for a study that is no ranking, or whose orders are as even as shuffling would make them."""
    return _imbalance(study) if study.items and study.items[0].candidates else None


@remembered_by(lambda study: study.version, most=32)
def _imbalance(study: Study) -> Imbalance | None:
    sign = _plainest_sign(study)
    return Imbalance(sign, len(study.items), _balanced(study.items)) if sign else None


def in_balanced_order(study: Study, observations: pl.DataFrame) -> pl.DataFrame:
    """One study's observations, without the rankings that upset the balance."""
    if (imbalance := imbalance_of(study)) is None:
        return observations
    if not imbalance.balanced:
        # The comparisons must still be made, and end as inconclusive.
        return observations.with_columns(value=pl.lit(None, pl.Float64))
    return observations.filter(pl.col("item").is_in(list(imbalance.balanced)))


def _plainest_sign(study: Study) -> str | None:
    """Each group's count in each place is tested among rankings of one size, by stratum and in all."""
    from scipy import stats

    rows = [
        (item.stratum, len(item.candidates), place, each.group)
        for item in study.items
        for place, each in enumerate(item.candidates, 1)
    ]
    schema = {"stratum": pl.String, "size": pl.Int64, "place": pl.Int64, "side": pl.String}
    shown = pl.DataFrame(rows, schema, orient="row")
    if study.by:
        shown = pl.concat([shown, shown.with_columns(stratum=pl.lit(None, pl.String))])
    shown = shown.with_columns(pl.col("stratum").fill_null(""))
    members = [(cell, name) for name, pool in study.pools.items() for cell in pool.cells]
    members += [(cell, cell) for cell in shown["side"].unique()]
    sides = pl.DataFrame(members, ["side", "pool"], orient="row")
    slot = ["stratum", "size", "place"]
    counts = shown.join(sides, on="side").group_by(*slot, "pool").len("count")
    shares = counts.group_by("stratum", "size", "pool").agg(own=pl.col("count").sum())
    cells = (
        shown.group_by(slot)
        .len("n")
        .with_columns(total=pl.col("n").sum().over("stratum", "size"))
        .join(shares, on=["stratum", "size"])
        .join(counts, on=[*slot, "pool"], how="left")
        .with_columns(pl.col("count").fill_null(0), share=pl.col("own") / pl.col("total"))
        .sort(*slot, "pool")
    )
    count, n, share = (cells[name].to_numpy().astype(float) for name in ("count", "n", "share"))
    p = 2 * np.minimum(stats.binom.cdf(count, n, share), stats.binom.sf(count - 1, n, share))
    # The first place matters most, so it has half of the level to itself.
    is_first = cells["place"].to_numpy() == 1
    corrected = 2 * p * np.where(is_first, is_first.sum(), (~is_first).sum())
    if corrected.min() >= _LEVEL:
        return None
    found = cells.row(int(np.argmin(np.where(count > n * share, corrected, corrected + _LEVEL))), named=True)
    where = f" for {found['stratum']}" * bool(found["stratum"])
    return (
        f"{found['pool']} was in place {found['place']} of {found['size']} in "
        f"{found['count'] / found['n']:.0%} of the rankings{where}, against {found['share']:.0%} by chance"
    )


def _balanced(items: Sequence[Item]) -> frozenset[str]:
    # Rankings with the same order of groups are one unknown. Of these, a fixed draw is kept.
    alike: defaultdict[object, defaultdict[tuple[str, ...], list[str]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for item in sorted(items, key=lambda item: fingerprint(item.item)):
        alike[item.stratum, len(item.candidates)][tuple(each.group for each in item.candidates)].append(
            item.item
        )
    kept: list[str] = []
    for orders in alike.values():
        counts = _most_that_balance(list(orders), np.array([len(own) for own in orders.values()]))
        kept += (name for own, count in zip(orders.values(), counts, strict=True) for name in own[:count])
    return frozenset(kept)


def _most_that_balance(orders: Sequence[tuple[str, ...]], available: np.ndarray) -> np.ndarray:
    """How many rankings to keep of each order, so that each place has each group in its overall share."""
    from scipy import optimize, sparse

    at, slots, groups = zip(
        *((at, place, group) for at, order in enumerate(orders) for place, group in enumerate(order)),
        strict=True,
    )
    slot, group = (np.unique(each, return_inverse=True)[1] for each in (slots, groups))
    counts = np.bincount(group, available[list(at)])
    shares = counts / counts.sum()
    shape = ((slot.max() + 1) * shares.size, len(orders))
    in_slot = sparse.coo_array((np.ones(slot.size), (slot, at)))
    has = sparse.coo_array((np.ones(slot.size), (slot * shares.size + group, at)), shape)
    excess = has - sparse.kron(in_slot, shares[:, None])
    # A small group may be too rare for every place, which must not cost the others all their rankings.
    slack = np.tile(np.where(shares * available.sum() < 2, 1.0, _SLACK), slot.max() + 1)
    found = optimize.milp(
        -np.ones(len(orders)),
        constraints=optimize.LinearConstraint(excess, -slack, slack),
        bounds=optimize.Bounds(0, available),
    )
    counts = np.rint(found.x).astype(int)
    return np.asarray(counts * (counts.sum() > 1))
