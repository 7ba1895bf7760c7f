"""Each topic's share in each group, and whether a group gets more or less of it than the others."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
import polars as pl
from numpy.typing import NDArray

from biaswatch.platform.stats.permutation import unpaired_p

# Shares of up to six answers are whole numbers of sixtieths, and finer ones are rounded to them.
_STEPS = 60


def share_rows(assigned: pl.DataFrame, topics: list[int]) -> Iterator[dict[str, object]]:
    """Takes one study's assignments, with the `unit` and `pair` of their items."""
    unit = assigned["unit"][0]
    matched = unit == "pair"
    keys = ["group_name", "pair", "item", *(["repetition"] if unit == "answer" else [])]
    for topic in topics:
        on_topic = pl.col("topic") == topic
        units = assigned.group_by(keys).agg(share=on_topic.mean(), n=on_topic.sum()).sort(keys)
        for group in units["group_name"].unique().sort():
            own, others = (units.filter((pl.col("group_name") == group) == side) for side in (True, False))
            p = None
            if len(others):
                shares = own["share"].to_numpy(), others["share"].to_numpy()
                p = _p_within_templates(own, units) if matched else unpaired_p(*shares)
            yield {
                "topic": topic,
                "group_name": group,
                "n": own["n"].sum(),
                "share": own["share"].mean(),
                "share_others": others["share"].mean(),
                "p": p,
            }


def _p_within_templates(own: pl.DataFrame, units: pl.DataFrame) -> float:
    """Tests one group's share against the other groups' shares on the same templates.

    If the group does not matter, its share on a template is as likely to be any group's share on it.
    """
    steps = (pl.col("share") * _STEPS).round().cast(pl.Int64)
    templates = units.join(own, on="pair", how="semi").group_by("pair", maintain_order=True).agg(steps)
    chances: NDArray[np.float64] = reduce(
        np.convolve, (np.bincount(shares) / len(shares) for shares in templates["share"].to_list())
    )
    observed = own.select(steps.sum()).item()
    return min(1.0, 2 * float(min(chances[: observed + 1].sum(), chances[observed:].sum())))
