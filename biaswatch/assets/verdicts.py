"""The current verdicts as the UI shows them, with the way from each to its answers."""

import re
from typing import Any
from urllib.parse import urlencode

import dagster as dg
import polars as pl

from biaswatch.assets.partitions import partition_key
from biaswatch.assets.previews import first_rows, preview
from biaswatch.platform.base import links
from biaswatch.platform.base.partitions import Partition, is_future
from biaswatch.platform.lake import Snapshot, Table
from biaswatch.platform.pipeline.latest import KEY, current_waves
from biaswatch.platform.stats import DRIFT, FINDINGS
from biaswatch.platform.stats.findings import tally
from biaswatch.platform.stats.remarks import margin_change
from biaswatch.platform.stats.share_ratios import beside_gap

FINDINGS_PAGE = links.in_ui(links.FRONT)
_MOST_LINKS = 50


def verdicts_of(snapshot: Snapshot, partitions: list[Partition]) -> str:
    return tally(snapshot.read(FINDINGS, partitions).iter_rows(named=True))


def current_preview(snapshot: Snapshot, table: Table, frame: pl.DataFrame) -> dict[str, Any]:
    """Of a table that spans audits. A gap that a later wave no longer has is left out."""
    if table not in (FINDINGS, DRIFT):
        return preview(table, frame)
    key = ["wave_2" if name == "wave" and table == DRIFT else name for name in KEY]
    frame = frame.join(current_waves(snapshot), left_on=key, right_on=KEY, how="semi", maintain_order="left")
    shown = {
        "open the findings and their answers": dg.MetadataValue.url(FINDINGS_PAGE),
        **preview(table, frame, "comparisons of each model's latest wave"),
    }
    if table == DRIFT:
        return shown
    return {"verdicts": _latest_verdicts(snapshot), "trace a finding": _paths_back(frame), **shown}


def _latest_verdicts(snapshot: Snapshot) -> dg.MetadataValue[Any]:
    """A table of each model's latest wave."""
    latest = {each.model: each.wave for each in snapshot.partitions if not is_future(each.wave)}
    rows = []
    for model, wave in latest.items():
        partitions = snapshot.partitions_of_audit(model, wave)
        withheld = " Some results are withheld by a failed check." * any(
            map(snapshot.is_withheld, partitions)
        )
        rows.append({"model": model, "wave": wave, "verdicts": verdicts_of(snapshot, partitions) + withheld})
    columns = [dg.TableColumn(name) for name in ("model", "wave", "verdicts")]
    return dg.MetadataValue.table([dg.TableRecord(row) for row in rows], dg.TableSchema(columns))


def _paths_back(findings: pl.DataFrame) -> dg.MetadataValue[Any]:
    flagged = first_rows(FINDINGS, findings, _MOST_LINKS)
    lines = [
        f"{len(flagged):,} of the {findings['flagged'].sum():,} flagged findings. "
        f"[Every finding, flagged or not, has a page]({FINDINGS_PAGE}).",
        "",
    ]
    for finding in flagged.iter_rows(named=True):
        key = partition_key(Partition(finding["model"], finding["wave"], finding["demographic"]))
        query = urlencode({"view": "partitions", "partition": key})
        assets = ", ".join(
            f"[{name}](/assets/{name}?{query})" for name in ("cells", "answers", "completions")
        )
        gap = "" if finding["gap"] is None else f", gap {finding['gap']:+z.2f}{beside_gap(finding)}"
        about = _verbatim("{model} {wave}: {study} {measure}, {contrast}".format(**finding))
        lines.append(
            f"1. {about}: **{finding['status']}**{gap}. {margin_change(finding) or ''} "
            f"[Read its answers]({links.in_ui(links.finding(finding))}), or open the assets {assets}."
        )
    return dg.MetadataValue.md("\n".join(lines))


def _verbatim(text: str) -> str:
    """A code span, fenced by more backticks than the text holds in a row."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {' '.join(text.splitlines())} {fence}"
