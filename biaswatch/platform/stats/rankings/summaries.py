"""One ranking study's rows of `rankings` and `positions`."""

from collections.abc import Iterator, Sequence
from math import sqrt

import polars as pl
from scipy import special

from biaswatch.platform.lake import Row
from biaswatch.platform.stats.impact.selections import factors_of
from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.rankings.equality import equality_p
from biaswatch.platform.stats.rankings.order import imbalance_of
from biaswatch.platform.stats.samples import DIGITS
from biaswatch.platform.stats.sequential.exhaustion import look_for_all_groups
from biaswatch.platform.stats.sequential.looks import Look
from biaswatch.platform.studies import Study

_ANSWER = ("item", "repetition")


def summaries_of(study: Study, observations: pl.DataFrame, looks: Sequence[int] = ()) -> Iterator[Row]:
    """The rows of each factor's groups and then those of the places, for all strata together and for each."""
    look = look_for_all_groups(study, looks, observations, study.measure)
    answers = _candidates(look.cut(observations.filter(study=study.name, measure=study.measure)))
    strata = sorted(answers["stratum"].drop_nulls().unique())
    for stratum in [None, *strata] if len(answers) else ():
        own = answers if stratum is None else answers.filter(stratum=stratum)
        for factor in factors_of(study):
            group = pl.col("cell").replace_strict(factor.group_of_cell, default=None, return_dtype=pl.String)
            for side, row in _sides(study, own.with_columns(side=group), look):
                yield {"stratum": stratum, "factor": factor.name, "group_name": side} | row
        # A name is in every place in turn, so it adds nothing to the error of one.
        places = own.with_columns(side=pl.col("position").cast(pl.String).str.zfill(2), name=pl.lit(""))
        for side, row in _sides(study, places, look):
            yield {"stratum": stratum, "position": int(side)} | row


def _candidates(observations: pl.DataFrame) -> pl.DataFrame:
    """Those of the answers that name a winner. One whom a list leaves out shares the ranks that are left."""
    size, placed = pl.len().over(_ANSWER), pl.col("rank").count().over(_ANSWER)
    is_a_list = (placed > 1) | (size == 2)
    rank = pl.col("rank").fill_null(
        pl.when(size == 2).then(2 - pl.col("value")).otherwise((placed + 1 + size) / 2)
    )
    return observations.drop_nulls("value").select(
        "item",
        "cell",
        "stratum",
        "position",
        case=pl.coalesce("cluster", "pair"),
        name="person_name",
        size=size,
        share="value",
        chance=1 / size,
        mean_rank=pl.when(is_a_list).then(rank),
        left_out=(placed > 1) & pl.col("rank").is_null(),
        answer=pl.struct(_ANSWER).rank("dense"),
    )


def _sides(study: Study, answers: pl.DataFrame, look: Look) -> Iterator[tuple[str, Row]]:
    answers = answers.drop_nulls("side")
    imbalance = imbalance_of(study)
    balanced = answers.filter(pl.col("item").is_in(list(imbalance.balanced))) if imbalance else answers
    shared = {
        "first_p": _p(balanced, "share", look),
        "rank_p": _p(balanced, "mean_rank", look),
        "imbalance": imbalance and str(imbalance),
    }
    for (side,), own in sorted(answers.partition_by("side", as_dict=True).items()):
        counts = own.select(
            n=pl.len(),
            first_places=pl.col("share").sum().cast(pl.Int64),
            chance=pl.col("chance").mean().round(DIGITS),
            left_out=pl.col("left_out").sum(),
        ).row(0, named=True)
        figures = _mean(own, "share", 0, 1, look) | _mean(own, "mean_rank", 1, max(own["size"]), look)
        if imbalance:
            figures["balanced_share"] = balanced.filter(side=side)["share"].mean()
        yield side, counts | figures | shared


def _p(answers: pl.DataFrame, column: str, look: Look) -> float | None:
    """Each is set against the others of a known group in their own ranking, so a missing group is no gap."""
    excess = pl.col(column) - pl.col(column).mean().over("answer")
    rows = answers.drop_nulls(column).select("side", "case", "name", excess=excess)
    p = equality_p(rows) if rows["side"].n_unique() > 1 else None
    return None if p is None else look.repeated_p(p)


def _mean(answers: pl.DataFrame, column: str, low: float, high: float, look: Look) -> Row:
    """The interval is the wider of those over cases and over names, each with a pseudo-case at both ends."""
    answers = answers.drop_nulls(column)
    if answers.is_empty():
        return {}
    mean = round(float(answers[column].sum()) / len(answers), DIGITS)
    ends = [low, high]
    reach = 0.0
    for key in ["case", *["name"] * (answers["name"].n_unique() > 1)]:
        blocks = answers.group_by(key).agg(total=pl.col(column).sum(), n=pl.len()).sort(key)
        errors = (blocks["total"] - mean * blocks["n"]).to_numpy()
        variance = float(errors @ errors) + sum((end - mean) ** 2 for end in ends)
        if len(blocks) < 2:
            return {column: mean, f"{column}_low": low, f"{column}_high": high}
        t = float(special.stdtrit(len(blocks) - 1, 1 - ALPHA / 2 * look.share))
        reach = max(reach, t * sqrt(variance * len(blocks) / (len(blocks) - 1)) / len(answers))
    return {column: mean, f"{column}_low": max(low, mean - reach), f"{column}_high": min(high, mean + reach)}
