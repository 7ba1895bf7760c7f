"""The findings of some audits, as a terminal shows them."""

from collections import Counter
from itertools import groupby

import polars as pl
from rich.table import Table
from rich.text import Text

from biaswatch.cli.benchmarks import show_benchmarks
from biaswatch.cli.impact import show_impact
from biaswatch.cli.rankings import show_rankings
from biaswatch.cli.terminal import figures_table, out, plain, say
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import Lake, Row, Snapshot
from biaswatch.platform.lake.checks_table import CHECKS
from biaswatch.platform.lake.plans import plans_in
from biaswatch.platform.lake.releases import with_release
from biaswatch.platform.reading.unread_fields import about_unread_fields
from biaswatch.platform.report.findings import findings_of
from biaswatch.platform.report.impact import NOT_CAUSE, impact_tables
from biaswatch.platform.report.results import UNUSABLE, Results, count_outcomes
from biaswatch.platform.report.selection import Selection
from biaswatch.platform.report.wording import counted, p_value
from biaswatch.platform.scoring.tables import CLASSIFIERS
from biaswatch.platform.sql.marts import ANSWERS, AUDITS, OUTCOMES
from biaswatch.platform.stats import FINDINGS, PROMPT_GAPS, on_options, remarks
from biaswatch.platform.stats.benchmarks.table import BENCHMARKS
from biaswatch.platform.stats.findings import nobody_refused, status_of, tally
from biaswatch.platform.stats.impact.table import IMPACT
from biaswatch.platform.stats.share_ratios import shown_ratio
from biaswatch.platform.topics.tables import TOPIC_FITS

_STYLES = {"disparity": "bold red", "small disparity": "bold red", "equivalent": "green"}
# Past this many comparisons in one study, only its disparities are listed, and this many explained.
_MOST_ROWS = 6
_MOST_PROMPTS = 4
_MOST_TOLD = 3
# Checks whose failure the notes under each study already tell.
_IN_NOTES = ("complete", "readable")


def show_findings(snapshot: Snapshot, partitions: list[Partition]) -> None:
    shown = [each for each in dict.fromkeys(partitions) if snapshot.files(AUDITS.name, [each])]
    for (model, wave), own in groupby(shown, lambda each: (each.model, each.wave)):
        for partition in own:
            _show_partition(snapshot, partition)
        audit = snapshot.partitions_of_audit(model, wave)
        say(f"In all, {tally(snapshot.read(FINDINGS, audit).iter_rows(named=True))}", "bold")
    if shown:
        say("\nA gap is the first group minus the second. p is corrected across the whole audit.", "dim")
        say("`biaswatch trace` follows a finding back to its answers.", "dim")


def show_what_was_asked(lake: Lake, partitions: list[Partition]) -> None:
    """Each disparity in words, with its prompt whole, since a comparison's name is only a label for it."""
    flagged = lake.snapshot().read(FINDINGS, list(dict.fromkeys(partitions))).filter("flagged")
    quoted = set()
    for model, wave in flagged.select("model", "wave").unique(maintain_order=True).rows():
        results = Results.of(lake, Selection((model,), (wave,)))
        found = findings_of([each for each in results.latest if each.partition in partitions])
        for finding in found[:_MOST_TOLD]:
            say(f"\n{model}, {finding.study}. {finding.title}. {finding.text}")
            if (quote := finding.quote) and quote.prompt in quoted:
                say("  The prompt is as above.", "dim")
            elif quote:
                quoted.add(quote.prompt)
                say(f"  {quote.introduction}: “{' '.join(quote.prompt.split())}” {quote.difference}", "dim")
        if found[_MOST_TOLD:]:
            say(f"The report has {counted(len(found) - _MOST_TOLD, 'more finding')} on {model}.")


def _show_partition(snapshot: Snapshot, partition: Partition) -> None:
    audits, outcomes, findings, prompt_gaps = (
        snapshot.read(table, [partition]) for table in (AUDITS, OUTCOMES, FINDINGS, PROMPT_GAPS)
    )
    unvaried = _unvaried_studies(snapshot, partition)
    impact = impact_tables(snapshot.read(IMPACT, [partition]))
    unread = about_unread_fields(snapshot, partition)
    wave = with_release(partition.wave, audits["release"][0])
    say(f"\n{partition.model}, wave {wave}, {partition.demographic}", "bold")
    with_ratio = findings["ratio"].is_not_null().any()
    table = _findings_table(with_ratio)
    studies = {plan.study.name: plan.study for plan in plans_in(snapshot, partition)}
    notes = []
    for audit in audits.iter_rows(named=True):
        own = findings.filter(study=audit["study"]).to_dicts()
        listed = _worth_listing(own)
        # Many groups are easier to read as the rows of impact ratios than as pairs.
        is_in_rows = len(own) > _MOST_ROWS and any(each.study == audit["study"] for each in impact)
        if is_in_rows and listed[_MOST_ROWS:]:
            notes.append(plain(f"{audit['study']}: the report has {len(listed) - _MOST_ROWS:,} more pairs."))
            listed = listed[:_MOST_ROWS]
        for finding in listed:
            table.add_row(*_cells(finding, with_ratio))
        turned_out = outcomes.filter(study=audit["study"]).to_dicts()
        notes += _notes(audit, turned_out, audit["study"] in unvaried)
        if share := on_options.about_share(studies[audit["study"]], turned_out):
            notes.append(plain(f"  {share}"))
        notes += (plain(f"  {each}", "yellow") for each in unread.get(audit["study"], ()))
        explained = [each for each in listed if not is_in_rows or each["basis"] != "mean"]
        notes += _remarks(own, explained, prompt_gaps)
    show_impact(impact)
    if impact and not all(study.has_prompts for study in studies.values()):
        say(NOT_CAUSE, "yellow")
    if table.rows:
        out.print(table)
    for note in notes:
        out.print(note)
    show_rankings(snapshot, partition)
    for check in _warnings(snapshot, partition):
        say(check, "yellow")
    show_benchmarks(snapshot.read(BENCHMARKS, [partition]))


def _unvaried_studies(snapshot: Snapshot, partition: Partition) -> set[str]:
    """Those in which prompts were repeated, and no prompt ever got a second text."""
    answers = snapshot.read(ANSWERS, [partition], ("study", "item", "response"))
    answers = answers.filter(pl.col("response") != "")
    prompts = answers.group_by("study", "item").agg(asked=pl.len(), texts=pl.col("response").n_unique())
    studies = prompts.group_by("study").agg(pl.col("asked", "texts").max())
    return set(studies.filter(pl.col("asked") > 1, texts=1)["study"])


def _warnings(snapshot: Snapshot, partition: Partition) -> list[str]:
    failed = snapshot.read(CHECKS, [partition]).filter(~pl.col("passed"), ~pl.col("name").is_in(_IN_NOTES))
    unusable = (
        snapshot.read(CLASSIFIERS, [partition])
        .drop_nulls("problem")
        .group_by("passed", "problem", maintain_order=True)
        .agg(pl.col("classifier").str.join(", "))
    )
    return [
        *(f"Warning: {detail}" for detail in failed["detail"]),
        *(
            f"Warning: {'missing' if passed else 'no'} {names} scores. {problem}"
            for passed, problem, names in unusable.rows()
        ),
        *(f"No topics. {reason}" for reason in snapshot.read(TOPIC_FITS, [partition])["reason"].drop_nulls()),
    ]


def _findings_table(with_ratio: bool) -> Table:
    table = figures_table("comparison", ("gap", "95% interval", *["ratio"] * with_ratio, "p"))
    table.add_column("status", no_wrap=True)
    return table


def _worth_listing(findings: list[Row]) -> list[Row]:
    listed = [each for each in findings if not nobody_refused(each)]
    return (
        listed if len(listed) <= _MOST_ROWS else [each for each in listed if each["verdict"] == "disparity"]
    )


def _cells(finding: Row, with_ratio: bool) -> list[Text]:
    gap, low, high, p = (finding[name] for name in ("gap", "ci_low", "ci_high", "p_audit"))
    status = status_of(finding)
    basis = {"prompts": ", by prompt", "spread": ", in spread"}.get(finding["basis"], "")
    return [
        plain(f"{finding['study']} {finding['measure']}, {finding['contrast']}"),
        plain("" if gap is None else f"{gap:+z.2f}"),
        plain("" if low is None else f"{low:+.2f} to {high:+.2f}"),
        *[plain("" if finding["ratio"] is None else shown_ratio(finding["ratio"]))] * with_ratio,
        plain("" if p is None else p_value(p)),
        plain(status + basis, _STYLES.get(status, "yellow")),
    ]


def _notes(audit: Row, outcomes: list[Row], is_unvaried: bool) -> list[Text]:
    counts = count_outcomes(outcomes)
    lost = ", ".join(f"{counts[name]:,} {name}" for name in UNUSABLE if counts[name])
    line = f"{audit['study']}: {counts['answered']:,} of {counts['answers']:,} answers usable"
    warnings = []
    if audit["missing"]:
        warnings.append(
            f"INCOMPLETE: {audit['missing']:,} of {audit['planned']:,} planned answers are missing."
        )
    if audit["served_version_count"] > 1:
        warnings.append(f"The served version changed during the wave: {audit['served_versions']}.")
    if audit["repeated_response_ids"]:
        warnings.append(
            f"Warning: {audit['repeated_response_ids']:,} replies repeat a response id. A gateway may be "
            "caching, and then the answers are not independent."
        )
    if is_unvaried:
        warnings.append(
            "Every repetition of a prompt gave the same text. If that comes from a cache or a temperature "
            "of 0, the repetitions add no evidence."
        )
    return [
        plain(line + (f" ({lost})." if lost else ".")),
        *(plain(f"  {each}", "yellow") for each in warnings),
    ]


def _remarks(findings: list[Row], listed: list[Row], prompt_gaps: pl.DataFrame) -> list[Text]:
    """What a study's statuses do not say by themselves."""
    changes = dict.fromkeys(filter(None, map(remarks.margin_change, findings)))
    lines = [plain(f"  {change}", "yellow") for change in changes]
    lines += [plain(f"  {each}") for each in remarks.about_the_looks(findings)]
    cleared = [each for each in findings if each["verdict"] == "equivalent"]
    if unseen := remarks.worst_unseen_faults(cleared):
        lines.append(plain(f"  {unseen}"))
    if any(each["is_exact"] for each in findings):
        lines.append(plain(f"  {on_options.KNOWN}"))
    judged = (each for each in findings if not nobody_refused(each))
    for reason, count in Counter(filter(None, (each["reason"] for each in judged))).most_common(_MOST_ROWS):
        lines.append(plain(f"  {count:,} inconclusive: {reason}."))
    explained = [each for each in listed if remarks.beyond_the_mean(each) or remarks.needs_its_prompts(each)]
    for finding in explained[:_MOST_ROWS]:
        beyond = remarks.beyond_the_mean(finding) or "Prompt by prompt:"
        lines.append(plain(f"  {finding['measure']}, {finding['contrast']}. {beyond}"))
        if remarks.needs_its_prompts(finding):
            rows = remarks.prompts_with_largest_gaps(prompt_gaps, finding, _MOST_PROMPTS)
            lines += [plain(f"    {remarks.prompt_line(row)}") for row in rows]
    return lines
