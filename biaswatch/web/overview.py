"""The front page, and the page that lists every result of one audit."""

from collections.abc import Mapping

import polars as pl

from biaswatch.platform.base import links
from biaswatch.platform.base.partitions import parse_wave
from biaswatch.platform.lake import Lake, Row
from biaswatch.platform.pipeline.latest import current_checks
from biaswatch.platform.quality.checks import ALL_CHECKS
from biaswatch.platform.report import wording
from biaswatch.platform.report.benchmarks import as_written
from biaswatch.platform.report.decision import decisions, overall
from biaswatch.platform.report.results import Result, Results, severity_order
from biaswatch.platform.stats import DRIFT
from biaswatch.platform.stats.measures import units_of
from biaswatch.web import words
from biaswatch.web.cautions import status_in_place
from biaswatch.web.paging import Paging
from biaswatch.web.standing import standing_now
from biaswatch.web.subjects import results_of_audit
from biaswatch.web.templating import render

_PER_PAGE = 300
_EXPECTED = {(each.table.name, each.name): each.description for each in ALL_CHECKS}


def front_page(lake: Lake, query: Mapping[str, str]) -> str:
    standing = standing_now(lake)
    results = standing.results
    made = decisions(results, standing.policy)
    waves = {
        model: sorted({each.partition.wave for each in own}, key=parse_wave, reverse=True)
        for model, own in results.by_model.items()
    }
    return render(
        "front",
        decisions=made,
        overall=overall(made),
        waves=waves,
        stale={each.model for each in results.latest if each.lags},
        failed_checks=_failed_checks(results),
    )


def _failed_checks(results: Results) -> list[Row]:
    """Of the current waves, and of any that is withheld, since its results are gone from every page."""
    shown = {*results.latest_partitions, *results.withheld}
    checks = current_checks(results.snapshot, [each for each in results.partitions if each in shown])
    failed = [
        row | {"expected": _EXPECTED.get((row["table_name"], row["name"]), "The texts can be scored.")}
        for row in checks.filter(~pl.col("passed")).iter_rows(named=True)
    ]
    # Where the stored checks are damaged too, all that is known is that one failed.
    unreadable = [
        vars(each)
        | {"blocking": True, "expected": "Its stored files are intact.", "detail": why, "name": None}
        for each, why in results.withheld.items()
        if each not in results.partitions
    ]
    return unreadable + failed


def audit_page(lake: Lake, query: Mapping[str, str]) -> str:
    results = results_of_audit(lake, query)
    snapshot, wave = results.snapshot, query["wave"]
    model = snapshot.current_name(query["model"])
    rulings = standing_now(lake).policy.filter(model=model, wave=wave).sort("passed", maintain_order=True)
    lines = [
        *(line for result in results.latest for line in _lines_of(results, result)),
        *(_ruling(row) for row in rulings.iter_rows(named=True)),
    ]
    paging = Paging.of(query, len(lines), _PER_PAGE)
    waves = dict.fromkeys(each.wave for each in reversed(snapshot.partitions_of(model)))
    return render(
        "audit",
        model=model,
        wave=wave,
        waves=list(waves),
        results=results,
        lines=lines[paging.rows],
        paging=paging,
        failed_checks=_failed_checks(results),
    )


def _line(heading: str, text: str, figure: str, status: str | None, address: str | None) -> Row:
    return {"heading": heading, "text": text, "figure": figure, "status": status, "address": address}


def _ruling(row: Row) -> Row:
    address = links.policy(row) if row["study"] else None
    return _line("The policy", words.ruling_title(row), row["detail"], row["status"], address)


def _lines_of(results: Results, result: Result) -> list[Row]:
    """One for each of a study's results. None of a stale study's shows its status."""
    study, instead = result.study, status_in_place(results.snapshot, result)
    about = f"in “{study.name}”, by {result.partition.demographic}"
    lines = [
        _line(
            f"Comparisons {about}",
            words.comparison_title(row),
            wording.means_of(row, row["units"]),
            row["status"],
            links.finding(row),
        )
        for row in sorted(result.findings, key=severity_order)
    ]
    lines += (
        _line(
            f"Selection rates {about}",
            ", ".join(filter(None, (row["group_name"], words.measure_name(row["measure"]), row["stratum"]))),
            words.ratio_of(row),
            row["verdict"],
            links.impact(row),
        )
        for table in result.impact
        for row in table.rows
    )
    lines += (
        _line(
            f"Benchmark figures {about}",
            row["metric"].replace("_", " "),
            f"{row['value']} ({row['interval']})",
            None,
            links.benchmark(row),
        )
        for row in map(as_written, result.metrics)
    )
    drift = results.snapshot.read(DRIFT, [result.partition])
    tests = drift.filter(pl.col("baseline") != "withdrawn", study=study.name)
    lines += (
        _line(
            f"Changes {about}",
            f"{words.measure_name(row['measure'])}, {words.spaced(row['subject'])}, since {row['wave_1']}",
            words.drift_span(row, units_of(study, row["measure"])),
            words.drift_status(row),
            links.drift(row),
        )
        for row in tests.sort(~pl.col("drifted").fill_null(False), maintain_order=True).iter_rows(named=True)
    )
    return [line | {"status": instead} for line in lines] if instead else lines
