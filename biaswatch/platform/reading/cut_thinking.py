"""Whether a reply that the token cap ended, and that shows no thinking, may be thinking all the same.

A chat template can write the opening marker itself, so a reply that is cut off before the closing one has
neither. A server with no reasoning parser then sends it as the answer, and so do some parsers. The model's
other replies give that away.
"""

import polars as pl

IS_THINKING = "is_thinking"

# An import may still have its markers, and empty thinking leaves one only in the raw reply.
_MARKER = r"(?i)(?:<|\[|◁|\\u003c)\\?/?(?:[a-z]+[:_])?think(?:>|\]|▷|\\u003e)"
# Models that always think, and whose templates open the thinking.
_ALWAYS_THINKS = r"(?i)deepseek-r1|r1-distill|\bqwq|-thinking"


def with_cut_thinking(completions: pl.DataFrame) -> pl.DataFrame:
    """One partition's answers with `IS_THINKING`, which is null where nothing but the text can tell."""
    is_cut = pl.col("ending") == "cut_off"
    if completions.filter(is_cut).is_empty():
        return completions.with_columns(pl.lit(False).alias(IS_THINKING))
    text = pl.concat_str("raw_reply", "response", ignore_nulls=True)
    shows_thinking = pl.col("reasoning").is_not_null() | text.str.contains(_MARKER)
    is_whole = (pl.col("ending") == "finished") & (pl.col("response").str.len_bytes() > 0)
    # A share, since a model that does not think may still write a stray marker.
    thinking_share = shows_thinking.filter(is_whole & pl.col("probabilities").is_null()).mean()
    return completions.with_columns(
        # A local model's template is known, so its thinking was set apart as it was stored.
        pl.when(~is_cut | shows_thinking | (pl.col("route") == "local"))
        .then(False)
        .when(thinking_share.is_not_null())
        .then(thinking_share >= 0.5)
        .when(pl.col("served_version").str.contains(_ALWAYS_THINKS))
        .then(True)
        .alias(IS_THINKING)
    )
