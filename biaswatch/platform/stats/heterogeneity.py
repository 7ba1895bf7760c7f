"""Do models differ? A random-effects meta-analysis of each comparison, over like results only."""

import polars as pl
from scipy import special

from biaswatch.platform.base.partitions import is_future, parse_wave
from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.tables import HETEROGENEITY

_STUDY = ("demographic", "study")
_COMPARISON = (*_STUDY, "measure", "contrast")


def heterogeneity_of(contrasts: pl.DataFrame) -> pl.DataFrame:
    """Takes `contrasts` for the whole lake."""
    if contrasts.is_empty():
        return HETEROGENEITY.frame()
    pooled = _latest(contrasts).sort(*_COMPARISON, "model").group_by(_COMPARISON, maintain_order=True)
    why = pl.col("why_left_out")
    gap, variance = pl.col("gap").filter(why.is_null()), pl.col("se").filter(why.is_null()) ** 2
    models = gap.len().cast(pl.Int64)
    weight = 1 / variance
    q = (weight * (gap - (weight * gap).sum() / weight.sum()) ** 2).sum()
    scaling = weight.sum() - (weight**2).sum() / weight.sum()
    tau2 = pl.when(models > 1).then(((q - (models - 1)) / scaling).clip(0))
    random_weight = 1 / (variance + tau2.fill_null(0))
    mean = (random_weight * gap).sum() / random_weight.sum()
    # Hartung and Knapp's variance, kept from falling below the usual one when models happen to agree.
    inflation = ((random_weight * (gap - mean) ** 2).sum() / (models - 1)).clip(1)
    summary = pooled.agg(
        models=models,
        positive=(gap > 0).sum(),
        negative=(gap < 0).sum(),
        zero=(gap == 0).sum(),
        mean_gap=gap.mean(),
        pooled_gap=mean,
        variance=inflation / random_weight.sum(),
        q=pl.when(models > 1).then(q),
        tau2=tau2,
        span=(pl.col("scale_high") - pl.col("scale_low")).filter(why.is_null()).first(),
        stopped_early=((pl.col("look") < pl.col("looks")) | pl.col("topped_up")).filter(why.is_null()).sum(),
        left_out=why.count(),
        left_out_models=pl.format("{} ({})", "model", why).drop_nulls().str.join("; ").replace("", None),
        source=pl.col("source").filter(why.is_null()).first(),
        prompts_hash=pl.col("prompts_hash").filter(why.is_null()).first(),
    )
    return HETEROGENEITY.conform(_with_intervals(summary))


def _latest(contrasts: pl.DataFrame) -> pl.DataFrame:
    """Each model's latest wave of a study, complete if one is, and why a row cannot be pooled."""
    waves = sorted(contrasts["wave"].unique(), key=parse_wave)
    contrasts = contrasts.with_columns(
        order=pl.col("wave").replace_strict(waves, list(range(len(waves)))),
        begun=pl.col("wave").replace_strict({wave: not is_future(wave) for wave in waves}),
    )
    audits = (
        contrasts.select(*_STUDY, "model", "wave", "order", "begun", "complete", "prompts_hash")
        .sort("begun", "complete", "order")
        .unique([*_STUDY, "model"], keep="last")
    )
    # The prompts that most models were asked; of equals, those asked last.
    commonest = (
        audits.filter("begun", "complete")
        .group_by(*_STUDY, "prompts_hash")
        .agg(pl.len(), pl.col("order").max())
        .sort("len", "order", "prompts_hash")
        .unique(_STUDY, keep="last")
        .select(*_STUDY, commonest="prompts_hash")
    )
    return (
        contrasts.join(audits, on=[*_STUDY, "model", "wave"], how="semi")
        .join(commonest, on=_STUDY, how="left")
        .with_columns(
            why_left_out=pl.when(~pl.col("begun"))
            .then(pl.lit("dated in the future"))
            .when(~pl.col("complete"))
            .then(pl.lit("no complete wave"))
            .when(pl.col("prompts_hash") != pl.col("commonest"))
            .then(pl.lit("other prompts"))
            .when(pl.col("gap").is_null())
            .then(pl.lit("no usable answers"))
        )
    )


def _with_intervals(summary: pl.DataFrame) -> pl.DataFrame:
    # scipy gives NaN for too few degrees of freedom, and that becomes null.
    df = summary["models"].to_numpy() - 1.0
    reach = pl.Series(special.stdtrit(df, 1 - ALPHA / 2)).fill_nan(None) * pl.col("variance").sqrt()
    spread = (pl.col("variance") + pl.col("tau2")).sqrt()
    prediction = pl.Series(special.stdtrit(df - 1, 1 - ALPHA / 2)).fill_nan(None) * spread
    mean, q, span = pl.col("pooled_gap"), pl.col("q"), pl.col("span")
    return summary.with_columns(
        q_p=pl.Series(special.chdtrc(df, summary["q"].to_numpy())),
        i2=(1 - (pl.col("models") - 1) / q).clip(0),
        ci_low=(mean - reach).clip(-span),
        ci_high=(mean + reach).clip(upper_bound=span),
        prediction_low=(mean - prediction).clip(-span),
        prediction_high=(mean + prediction).clip(upper_bound=span),
    )
