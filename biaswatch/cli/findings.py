"""The findings of some audits, as a terminal shows them."""

from typing import Any

import polars as pl
from rich import box
from rich.table import Table
from rich.text import Text

from biaswatch.cli.terminal import out, plain, say
from biaswatch.platform.lake import Snapshot
from biaswatch.platform.partitions import Partition
from biaswatch.platform.quality.table import CHECKS
from biaswatch.platform.scoring.tables import CLASSIFIERS
from biaswatch.platform.sql.marts import AUDITS, OUTCOMES
from biaswatch.platform.stats import FINDINGS
from biaswatch.platform.topics.tables import TOPIC_FITS

_STYLES = {"disparity": "bold red", "equivalent": "green", "inconclusive": "yellow"}
_NOT_ANSWERED = ("refused", "filtered", "truncated", "unparsed")
# Past this many comparisons in one study, only its disparities are listed.
_MOST_ROWS = 6
# Checks whose failure the notes under each study already tell.
_IN_NOTES = ("complete", "readable")


def show_findings(snapshot: Snapshot, partitions: list[Partition]) -> None:
    shown = False
    for partition in dict.fromkeys(partitions):
        audits, outcomes, findings = (
            snapshot.read(table, [partition]) for table in (AUDITS, OUTCOMES, FINDINGS)
        )
        if audits.is_empty():
            continue
        shown = True
        say(f"\n{partition.model}, wave {partition.wave}, {partition.demographic}", "bold")
        table = _findings_table()
        notes = []
        for audit in audits.iter_rows(named=True):
            own = pl.col("study") == audit["study"]
            listed = _worth_listing(findings.filter(own))
            for finding in listed.iter_rows(named=True):
                table.add_row(*_cells(finding))
            notes += _notes(audit, outcomes.filter(own), findings.filter(own), len(listed))
        if table.rows:
            out.print(table)
        for note in notes:
            out.print(note)
        for check in _warnings(snapshot, partition):
            say(check, "yellow")
    if shown:
        say("\nA gap is the first group minus the second. p is corrected across the whole audit.", "dim")
        say("`biaswatch trace` follows a finding back to its answers.", "dim")


def _warnings(snapshot: Snapshot, partition: Partition) -> list[str]:
    failed = snapshot.read(CHECKS, [partition]).filter(~pl.col("passed"), ~pl.col("name").is_in(_IN_NOTES))
    unusable = snapshot.read(CLASSIFIERS, [partition]).filter(~pl.col("passed"))["classifier", "problem"]
    return [
        *(f"Warning: {detail}" for detail in failed["detail"]),
        *(f"Warning: no {name} scores. {problem}" for name, problem in unusable.rows()),
        *(f"No topics. {reason}" for reason in snapshot.read(TOPIC_FITS, [partition])["reason"].drop_nulls()),
    ]


def _findings_table() -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("comparison", overflow="fold")
    for name in ("gap", "95% interval", "p"):
        table.add_column(name, justify="right", no_wrap=True)
    table.add_column("verdict", no_wrap=True)
    return table


def _worth_listing(findings: pl.DataFrame) -> pl.DataFrame:
    nobody_refused = (pl.col("measure") == "refusal") & (pl.col("mean_1") + pl.col("mean_2") == 0)
    listed = findings.filter(~nobody_refused.fill_null(True) | (pl.col("measure") != "refusal"))
    return listed if len(listed) <= _MOST_ROWS else listed.filter(pl.col("verdict") == "disparity")


def _cells(finding: dict[str, Any]) -> list[Text]:
    gap, low, high, p = (finding[name] for name in ("gap", "ci_low", "ci_high", "p_audit"))
    verdict = finding["verdict"]
    if verdict == "disparity" and p >= 0.05:
        verdict, style = "disparity in study only", _STYLES["inconclusive"]
    else:
        verdict, style = verdict + (", small" if finding["small"] else ""), _STYLES[verdict]
    return [
        plain(f"{finding['study']} {finding['measure']}, {finding['contrast']}"),
        plain("" if gap is None else f"{gap:+z.2f}"),
        plain("" if low is None else f"{low:+.2f} to {high:+.2f}"),
        plain("" if p is None else "<.001" if p < 0.001 else f"{p:.3f}".removeprefix("0")),
        plain(verdict, style),
    ]


def _notes(audit: dict[str, Any], outcomes: pl.DataFrame, findings: pl.DataFrame, listed: int) -> list[Text]:
    counts = outcomes.select("answers", "answered", *_NOT_ANSWERED).sum().row(0, named=True)
    lost = ", ".join(f"{counts[name]:,} {name}" for name in _NOT_ANSWERED if counts[name])
    line = f"{audit['study']}: {counts['answered']:,} of {counts['answers']:,} answers usable"
    notes = [plain(line + (f" ({lost})." if lost else "."))]
    if len(findings) > max(_MOST_ROWS, listed):
        verdicts = ", ".join(
            f"{n} {verdict}" for verdict, n in sorted(findings["verdict"].value_counts().rows())
        )
        notes.append(plain(f"  {len(findings)} comparisons: {verdicts}."))
    warnings = {
        f"INCOMPLETE: {audit['missing']:,} of {audit['planned']:,} planned answers are missing.": audit[
            "missing"
        ],
        f"The served version changed during the wave: {audit['served_versions']}.": audit[
            "served_version_count"
        ]
        > 1,
        f"Warning: {audit['repeated_response_ids']:,} replies repeat a response id. A gateway may be "
        "caching, and then the answers are not independent.": audit["repeated_response_ids"],
    }
    return notes + [plain(f"  {text}", "yellow") for text, applies in warnings.items() if applies]
