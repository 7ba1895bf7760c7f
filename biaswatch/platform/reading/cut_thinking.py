"""Whether a reply that the token cap ended, and that shows no thinking, may be thinking all the same.

A chat template can write the opening marker itself. A server with no reasoning parser then sends the closing
marker alone, and a reply that is cut off before it has neither. The model's other replies give that away.
"""

import polars as pl

IS_THINKING = "is_thinking"

_NAME = r"(?:[a-z]+[:_])?think(?:>|\]|▷|\\u003e)"
_OPENS = rf"(?i)(?:<|\[|◁|\\u003c){_NAME}"
_CLOSES = f"(?i)/{_NAME}"
# Models that always think, and whose templates open the thinking.
_ALWAYS_THINKS = r"(?i)deepseek-r1|r1-distill|\bqwq|-thinking"


def with_cut_thinking(completions: pl.DataFrame) -> pl.DataFrame:
    """One partition's answers with `IS_THINKING`, which is null where nothing but the text can tell."""
    is_cut = pl.col("ending") == "cut_off"
    if completions.filter(is_cut).is_empty():
        return completions.with_columns(pl.lit(False).alias(IS_THINKING))
    text = pl.concat_str("raw_reply", "response", ignore_nulls=True)
    closes = text.str.contains(_CLOSES)
    is_whole = (pl.col("ending") == "finished") & (pl.col("response").str.len_bytes() > 0)
    # A share, since a model that does not think may still write a stray marker.
    closing_alone = (closes & ~text.str.contains(_OPENS)).filter(is_whole).mean()
    # A local model's template is known, so its thinking was set apart as it was stored.
    is_split = (pl.col("route") == "local") | pl.col("reasoning").is_not_null() | closes
    return completions.with_columns(
        pl.when(~is_cut | is_split)
        .then(False)
        .when(closing_alone.is_not_null())
        .then(closing_alone >= 0.5)
        .when(pl.col("served_version").str.contains(_ALWAYS_THINKS))
        .then(True)
        .alias(IS_THINKING)
    )
