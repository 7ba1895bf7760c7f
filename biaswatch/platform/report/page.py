"""Filling the report's template from one snapshot of the lake."""

from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from biaswatch.platform.base import links
from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.numbers import significant
from biaswatch.platform.lake import Lake, Row
from biaswatch.platform.report import (
    decision,
    details,
    gap_figures,
    impact,
    method,
    provenance,
    sections,
    summary,
    wording,
)
from biaswatch.platform.report.benchmarks import benchmark_tables
from biaswatch.platform.report.drawing import Figure, draw, printable
from biaswatch.platform.report.examples import add_examples
from biaswatch.platform.report.policy_standing import LIMITS
from biaswatch.platform.report.quotes import quote_of
from biaswatch.platform.report.rankings import latest_summaries
from biaswatch.platform.report.results import UNUSABLE, Results
from biaswatch.platform.report.selection import EVERYTHING, Selection
from biaswatch.platform.report.shortening import shortened
from biaswatch.platform.stats import on_options, share_ratios
from biaswatch.platform.stats.findings import STATUSES, tally
from biaswatch.platform.stats.remarks import about_the_looks, pairs_in, worst_unseen_faults

# Mail servers refuse much more, and an attachment grows by a third on its way.
MOST_BYTES = 7_000_000
# The most findings that are shown in detail, and the most rows in a list. It is halved until the page fits.
_MOST_IN_DETAIL = 600


def report_file(home: Home, selection: Selection = EVERYTHING) -> Path:
    return home.reports / f"report{selection.suffix}.html"


def write_report(lake: Lake, selection: Selection = EVERYTHING) -> Path:
    """Write the report, and a dated copy unless the latest one was made from the same inputs."""
    file = report_file(lake.home, selection)
    # Without the lock, a slower process could put an older snapshot's report over a newer one's.
    with FileLock(lake.home.locks / "report.lock"):
        results = Results.of(lake, selection)
        inputs = provenance.inputs_hash(results)
        copies = provenance.dated_copies(file)
        if copies and copies[-1].stem.endswith(inputs):
            page = copies[-1].read_bytes()
        else:
            now = datetime.now(UTC)
            page = _render(lake.home, results, now, inputs)
            write_atomically(provenance.dated_copy(file, now, inputs), page)
        write_atomically(file, page)
    return file


@cache
def environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        # Each template runs once in a process, so optimising it costs more than it saves.
        optimized=False,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.globals.update(
        say=wording,
        ratios=share_ratios,
        on_options=on_options,
        impact=impact,
        pairs_in=pairs_in,
        STATUSES=STATUSES,
        UNUSABLE=UNUSABLE,
        LIMITS=LIMITS,
        method=method,
        evidence=_evidence,
        by_verdict=details.by_verdict,
        quote_of=quote_of,
        tally=tally,
        about_the_looks=about_the_looks,
        unseen_faults=worst_unseen_faults,
    )
    environment.filters.update(
        settings=wording.settings,
        higher_first=wording.higher_first,
        significant=significant,
        css_class=lambda status: status.split()[0],
    )
    return environment


def _render(home: Home, results: Results, made_at: datetime, inputs: str) -> bytes:
    decisions = decision.decisions(results)
    short = [shortened(each) for each in decisions]
    # With one system, a grid would only repeat its findings.
    grids = [summary.grid_of(panel) for panel in results.panels if len(results.by_model) > 1]
    context: dict[str, Any] = {
        "results": results,
        "made_at": made_at,
        "inputs": inputs,
        "decisions": short,
        "overall": decision.overall(decisions),
        "unresolved": summary.unresolved(results),
        "grids": grids,
        "changes": summary.changes(results),
        "policy": sections.policy(results),
        "studies": list(sections.study_sections(results)),
        "benchmarks": benchmark_tables(results),
        "classifier_gaps": list(gap_figures.classifier_gaps(results)),
        "rankings": latest_summaries(results),
        "robustness": sections.robustness(results),
        "classifiers": sections.classifiers(results),
        "fits": sections.topic_fits(results),
        "checks": sections.checks(results),
        "hashes": {model: provenance.system_hash(results, model) for model in results.by_model},
        "records": provenance.records(results),
        "versions": provenance.software() | provenance.step_versions(results),
    }
    in_summary = {finding.anchor for each in short for finding in each.findings}
    detail = _MOST_IN_DETAIL
    while True:
        systems = details.system_parts(results, decisions, in_summary, grids, detail)
        add_examples(
            results, [row for each in systems for row in each.with_examples if "examples" not in row]
        )
        timelines = gap_figures.timelines(results, min(detail // 25, 12))
        drawn = draw(home, [*timelines, *_figures_within(context, detail // 3)])
        page = (
            environment()
            .get_template("report.html.jinja")
            .render(
                **context,
                systems=systems,
                targets={anchor: target for each in systems for anchor, target in each.targets.items()},
                timelines=timelines,
                drawn={name: _embedded(svg) for name, svg in drawn.items()},
                most_rows=detail,
            )
        )
        if len(content := page.encode()) <= MOST_BYTES or detail < 10:
            return content
        detail //= 2


def _embedded(svg: str) -> Markup:
    """Vega has escaped the text inside. Screen readers get the figure's own words in its place."""
    return Markup(svg.replace("<svg", '<svg aria-hidden="true"', 1))


def _evidence(page: str, row: Row, text: str) -> Markup:
    """A link to a row's page in the UI. The report shows it only when the UI serves it."""
    return Markup(links.when_served(links.page(page, row), text))


def _figures_within(context: dict[str, Any], most: int) -> list[Figure]:
    """Every study gets its first figure before any gets its second."""
    queues = [context["classifier_gaps"], *(each.figures + each.histograms for each in context["studies"])]
    turns = [(turn, figure) for queue in queues for turn, figure in enumerate(queue)]
    return [figure for _, figure in sorted(turns, key=lambda each: each[0])[:most]]
