"""What the UI shows of a table's rows. Dagster renders a table's cells as text, whatever they hold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import dagster as dg
import polars as pl

from biaswatch.platform.inspection.trace import FINDING_KEY
from biaswatch.platform.lake import COMPLETIONS, JUDGEMENTS, Table
from biaswatch.platform.lake.checks_table import CHECKS
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.reading.prompts import PROMPTS
from biaswatch.platform.sql.marts import ANSWERS
from biaswatch.platform.stats.impact.table import IMPACT
from biaswatch.platform.stats.tables import CONTRASTS, DRIFT, FINDINGS

_MOST_SAMPLED = 24
_SAMPLED_A_STUDY = 8
_MOST_CHARACTERS = 500
_PARTITION = ("model", "wave", "demographic")
# Too long, or too alike from row to row, to tell a reader anything.
_LEFT_OUT = ("declaration", "raw_reply", "embedding", "answer_id", "source", "prompts_hash")
_ACROSS_AUDITS = (
    *(PROMPTS, POLICY, CHECKS),
    *(table for step in Pipeline().cross_audit_steps for table in step.makes),
)


@dataclass(frozen=True)
class _First:
    """The rows that a reader came for, which a sample would miss."""

    called: str
    where: pl.Expr
    order: tuple[pl.Expr, ...]
    # If there are too many to show, each value of these columns gets an equal share.
    shared_by: tuple[str, ...]
    most: int = 1000


_FIRST = {
    ANSWERS.name: _First(
        "were refused, blocked or unreadable",
        pl.col("outcome") != "answered",
        (pl.col("outcome"),),
        ("study", "outcome"),
        most=100,
    ),
    CONTRASTS.name: _First("show a disparity", pl.col("verdict") == "disparity", (pl.col("p"),), ("study",)),
    IMPACT.name: _First(
        "are below four-fifths", pl.col("verdict") == "below", (pl.col("ratio"),), ("study",)
    ),
    FINDINGS.name: _First("are flagged", pl.col("flagged"), (pl.col("p_audit"),), ("model",)),
    DRIFT.name: _First("drifted", pl.col("drifted"), (pl.col("p_adjusted"),), ("model",)),
    POLICY.name: _First(
        "do not pass", ~pl.col("passed"), (pl.col("status") != "breach",), ("model", "status")
    ),
    CHECKS.name: _First("failed", ~pl.col("passed"), (~pl.col("blocking"),), ("model",)),
}

_INTERVAL = ("ci_low", "ci_high")
_GROUNDS = ("basis", "first_margin", "gap", *_INTERVAL, "ratio", "margin", "n_1", "n_2", "mean_1", "mean_2")
# The page is narrow, so the verdict must not be the tenth column.
_COLUMNS = {
    ANSWERS.name: ("outcome", "study", "item", "response", "decided_by", "repetition"),
    COMPLETIONS.name: ("study", "item", "prompt", "response", "ending", "settings", "served_version"),
    JUDGEMENTS.name: ("study", "item", "measure", "shown", "response", "judge", "origin", "cost"),
    CONTRASTS.name: ("verdict", *FINDING_KEY, *_GROUNDS, "p_adjusted"),
    IMPACT.name: (
        "verdict",
        "study",
        "stratum",
        "group_name",
        "ratio",
        "ratio_low",
        "ratio_high",
        "rate",
        "n",
    ),
    FINDINGS.name: ("status", *FINDING_KEY, *_GROUNDS, "p_audit"),
    DRIFT.name: (
        *("drifted", "direction", "model", "demographic", "study", "measure", "subject", "wave_1", "wave_2"),
        *("value_1", "value_2", "change", *_INTERVAL, "what_changed", "p_adjusted"),
    ),
    POLICY.name: ("status", "model", "rule", "subject", "detail", "study", "demographic", "measure", "wave"),
    CHECKS.name: ("passed", "model", "table_name", "name", "detail", "blocking", "demographic", "wave"),
}


def preview(table: Table, frame: pl.DataFrame, of: str = "rows") -> dict[str, Any]:
    """`of` says what the frame's rows are, if they are not the whole table."""
    if frame.is_empty():
        return {}
    if (first := _FIRST.get(table.name)) is None:
        return {"preview": _as_table(table, _sample(frame))}
    is_first = first.where.fill_null(False)
    count, shown = frame.select(is_first.sum()).item(), first_rows(table, frame, first.most)
    about = f"Of {len(frame):,} {of}, {count:,} {first.called}."
    if count:
        about += f" The preview begins with {'all' if len(shown) == count else len(shown)} of them."
    rows = pl.concat([shown, _sample(frame.filter(~is_first))])
    return {"in short": about, "preview": _as_table(table, rows)}


def first_rows(table: Table, frame: pl.DataFrame, most: int) -> pl.DataFrame:
    first = _FIRST[table.name]
    rows = frame.filter(first.where).sort(first.order, nulls_last=True, maintain_order=True)
    turn = pl.int_range(pl.len()).over(first.shared_by)
    return rows.filter(turn.rank("ordinal") <= most)


def _sample(frame: pl.DataFrame) -> pl.DataFrame:
    places: Sequence[int] = range(len(frame))
    if len(frame) <= _MOST_SAMPLED:
        return frame
    if "study" in frame.columns:
        studies = frame["study"]
        by_study = (studies.eq_missing(study).arg_true() for study in studies.unique(maintain_order=True))
        places = [place for own in by_study for place in own.gather(_spread(len(own), _SAMPLED_A_STUDY))]
    return frame[[places[each] for each in _spread(len(places), _MOST_SAMPLED)]]


def _spread(count: int, most: int) -> list[int]:
    """The places of evenly spaced rows, since the first ones are all one item's."""
    return list(range(0, count, math.ceil(count / most)))


def _as_table(table: Table, frame: pl.DataFrame) -> dg.MetadataValue[Any]:
    # The page of a partition names it already.
    alike = () if table in _ACROSS_AUDITS else _PARTITION
    names = [
        name
        for name in _COLUMNS.get(table.name, frame.columns)
        if name not in (*_LEFT_OUT, *alike) and frame[name].count()
    ]
    rows = frame.select(names).with_columns(pl.col(pl.Float64).round_sig_figs(4))
    return dg.MetadataValue.table(
        [dg.TableRecord({name: _cell(value) for name, value in row.items()}) for row in rows.to_dicts()],
        dg.TableSchema([dg.TableColumn(name) for name in names]),
    )


def _cell(value: object) -> str:
    text = "" if value is None else str(value)
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…"
