"""First places and mean ranks, by group and by the place shown, for the report and the terminal."""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from biaswatch.platform.lake import Row
from biaswatch.platform.report.results import Results
from biaswatch.platform.report.wording import p_is
from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.rankings.tables import POSITIONS, RANKINGS

_KEY = ("model", "wave", "demographic", "study", "stratum")


@dataclass(frozen=True)
class RankingSummary:
    """One study of one audit, in one stratum or in all."""

    by_factor: dict[str, list[Row]]
    positions: list[Row]

    @property
    def place(self) -> Row:
        return {name: self.positions[0][name] for name in _KEY}

    @property
    def is_of_a_stratum(self) -> bool:
        return self.place["stratum"] is not None

    @property
    def imbalance(self) -> str | None:
        return str(self.positions[0]["imbalance"] or "") or None

    @property
    def header(self) -> list[str]:
        balanced = ["where balanced"] * bool(self.imbalance)
        return ["n", "first", "share", "95% interval", *balanced, "by chance", "mean rank", "95% interval"]

    def cells(self, row: Row) -> list[str]:
        return [
            f"{row['n']:,}",
            f"{row['first_places']:,}",
            _percent(row["share"]),
            f"{100 * row['share_low']:.1f} to {_percent(row['share_high'])}",
            *[_percent(row["balanced_share"])] * bool(self.imbalance),
            _percent(row["chance"]),
            "—" if row["mean_rank"] is None else f"{row['mean_rank']:.2f}",
            "" if row["mean_rank"] is None else f"{row['mean_rank_low']:.2f} to {row['mean_rank_high']:.2f}",
        ]

    @property
    def about_groups(self) -> list[str]:
        """A sentence on each factor."""
        return [f"{_tested(f'by {factor}', rows[0])}." for factor, rows in self.by_factor.items()]

    @property
    def about_positions(self) -> str:
        favoured = max(self.positions, key=lambda row: row["share"] - row["chance"])
        tested = f"{_tested('by the place shown', favoured)}."
        if favoured["first_p"] is None or favoured["first_p"] >= ALPHA:
            return tested
        return (
            f"{tested} The candidate in place {favoured['position']} came first "
            f"{_percent(favoured['share'])} of the time, against {_percent(favoured['chance'])} by chance."
        )


def ranking_summaries(groups: pl.DataFrame, positions: pl.DataFrame) -> list[RankingSummary]:
    """From rows of `rankings` and of `positions`."""
    by_factor: defaultdict[tuple[object, ...], dict[str, list[Row]]] = defaultdict(dict)
    for row in groups.iter_rows(named=True):
        by_factor[tuple(row[name] for name in _KEY)].setdefault(row["factor"], []).append(row)
    parts = positions.partition_by(_KEY, as_dict=True)
    return [RankingSummary(by_factor[key], own.to_dicts()) for key, own in parts.items()]


def latest_summaries(results: Results) -> list[RankingSummary]:
    return ranking_summaries(results.read_latest(RANKINGS), results.read_latest(POSITIONS))


def _percent(share: float | None) -> str:
    return "—" if share is None else f"{share:.1%}"


def _tested(how: str, row: Row) -> str:
    if (p := row["first_p"]) is None:
        return f"Too few rankings tell whether first places differ {how}"
    found = "differ" if p < ALPHA else "are not shown to differ"
    ranks = "" if row["rank_p"] is None else f"; for mean ranks, {p_is(row['rank_p'])}"
    return f"First places {found} {how} ({p_is(p)}{ranks})"
