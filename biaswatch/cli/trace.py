"""`biaswatch trace`."""

import json
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from biaswatch.cli.options import HomeOption
from biaswatch.cli.terminal import say, warn
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.numbers import significant

if TYPE_CHECKING:
    import polars as pl

    from biaswatch.platform.inspection.trace import Trace
    from biaswatch.platform.lake import Row

_MOST_CANDIDATES = 20
_MOST_PROMPTS = 3
_MOST_ANSWERS = 5
_MOST_DECISIONS = 10
_MOST_VALUES = 11
_MOST_CHARACTERS = 300
_UNITS = {"answer": "usable values", "item": "items", "pair": "items"}


def trace(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[WORD]...",
            help="Its model, wave, demographic, study, measure or contrast, whole or in part.",
        ),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Print every answer or finding, in full.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """Follow a finding back to its answers, prompts, settings, model version, corrections and runs.

    For example: biaswatch trace gpt abuse rating. If several findings fit, it lists them.
    """
    from biaswatch.platform.base.home import open_home
    from biaswatch.platform.inspection import trace as tracing
    from biaswatch.platform.lake import Lake
    from biaswatch.platform.pipeline.registry import Pipeline
    from biaswatch.platform.pipeline.staleness import Staleness
    from biaswatch.platform.quality.suites import why_withheld
    from biaswatch.platform.studies import load_catalog

    lake = Lake(open_home(home))
    snapshot = lake.snapshot()
    for partition in filter(snapshot.is_withheld, snapshot.partitions):
        warn(why_withheld(snapshot, partition))
    found = tracing.findings_named(snapshot, words or [])
    if len(found) > 1:
        _list_candidates(found if everything else found.head(_MOST_CANDIDATES), len(found))
        if words:
            raise InputError(f"{len(found):,} findings fit. Add a word, or run one of the commands above.")
        return
    staleness = Staleness(Pipeline.of_readable(lake.home), snapshot, load_catalog(lake.home))
    _show(tracing.trace(staleness, found.row(0, named=True)), everything)


def _list_candidates(listed: "pl.DataFrame", total: int) -> None:
    from biaswatch.platform.report.wording import trace_command
    from biaswatch.platform.stats.share_ratios import beside_gap

    for finding in listed.iter_rows(named=True):
        gap = "" if finding["gap"] is None else f", gap {finding['gap']:+z.2f}{beside_gap(finding)}"
        changed = ", margin changed" * (finding["first_margin"] is not None)
        say(f"{trace_command(finding)}  # {finding['status'] or 'no verdict'}{gap}{changed}")
    if total > len(listed):
        say(f"These are the {len(listed)} strongest of {total:,}. --all lists them all.", "dim")


def _show(traced: "Trace", everything: bool) -> None:
    finding = traced.finding
    say("{model}, wave {wave}, {demographic}: {study} {measure}, {contrast}".format(**finding), "bold")
    say(f"  {_result(finding)}")
    _show_remarks(traced, everything)
    if traced.is_stale:
        say(
            "  This lags behind the stored answers or the study. `biaswatch report` brings it up to date.",
            "yellow",
        )
    for table, name, detail in traced.failed_checks["table_name", "name", "detail"].rows():
        say(f"  Warning from the check {table}.{name}: {detail}", "yellow")
    for side in ("1", "2"):
        cell, mean = finding[f"cell_{side}"], finding[f"mean_{side}"]
        answers = traced.answers.filter(cell=cell)
        average = (
            ""
            if mean is None
            else f", mean {significant(mean)} over {finding[f'n_{side}']:,} {_UNITS[finding['unit']]}"
        )
        say(f"\n{cell}: {len(answers):,} answers{average}", "bold")
        _show_answers(answers, finding["measure"], everything)
    _show_collection(traced)
    _show_judgements(traced.judgements, everything)
    _show_decisions(traced, everything)
    say("\nAnalysis", "bold")
    for name, versions in traced.versions.items():
        if versions:
            say(f"  Version of the {name}: {', '.join(versions)}")
    for run in dict.fromkeys(traced.runs.values()):
        steps = ", ".join(step for step, own in traced.runs.items() if own == run)
        say(f"  Dagster run {run} made {steps}.")
    say(
        "\n`biaswatch ui` shows this finding under /biaswatch/, and a run at /runs/ID."
        + ("" if everything else " --all prints every answer in full."),
        "dim",
    )


def _result(finding: "Row") -> str:
    from biaswatch.platform.stats.share_ratios import about_ratio

    parts = [f"Status: {finding['status'] or 'none, since it is outside the corrected family'}."]
    parts += [f"Why: {finding['reason']}."] if finding["reason"] else []
    if finding["gap"] is not None:
        interval = "" if finding["ci_low"] is None else " (95% interval {ci_low:+.2f} to {ci_high:+.2f})"
        parts.append(("Gap, {cell_1} minus {cell_2}: {gap:+z.2f}" + interval + ".").format(**finding))
        parts += filter(None, [about_ratio(finding)])
    if finding["p_audit"] is not None:
        parts.append(f"p = {finding['p_audit']:.2g}, corrected across the audit.")
    return " ".join(parts)


def _show_remarks(traced: "Trace", everything: bool) -> None:
    from biaswatch.platform.stats import on_options, remarks

    finding = traced.finding
    said = (
        on_options.about_finding(finding),
        remarks.beyond_the_mean(finding),
        remarks.unseen_faults(finding),
        remarks.where_it_stopped(finding),
        remarks.top_up(finding),
    )
    for remark in filter(None, said):
        say(f"  {remark}")
    if everything or remarks.needs_its_prompts(finding):
        most = len(traced.prompt_gaps) if everything else _MOST_DECISIONS
        for row in remarks.prompts_with_largest_gaps(traced.prompt_gaps, finding, most):
            say(f"    {remarks.prompt_line(row)}")
    if changed := remarks.margin_change(finding):
        say(f"  {changed}", "yellow")
    for row in traced.margin_changes.iter_rows(named=True):
        before, after = significant(row["margin_before"]), significant(row["margin_after"])
        whose = f" of {row['measure']}" if row["measure"] else ""
        say(f"  On {row['at']:%Y-%m-%d}, the margin{whose} went from {before} to {after}.")


def _show_answers(answers: "pl.DataFrame", measure: str, everything: bool) -> None:
    if answers.is_empty():
        return
    say(f"  Outcomes: {_tally(answers['outcome'].to_list())}")
    values = sorted(value for own in answers["values"].to_list() for value in own)
    if 0 < len(set(values)) <= _MOST_VALUES:
        counts = (f"{significant(value)} ({count:,}×)" for value, count in Counter(values).items())
        say(f"  Values of {measure}: {', '.join(counts)}")
    by_item = answers.partition_by("item")
    shown = 0
    for own in by_item if everything else by_item[:_MOST_PROMPTS]:
        # The prompt is the point of the comparison, so it is never cut short.
        item, prompt = own["item"][0], own["prompt"][0]
        say(f"  Prompt {item}: {_quoted(prompt, whole=True)}" if prompt else f"  Item {item}")
        distinct = own.unique("response", keep="first", maintain_order=True)
        sample = own if everything else distinct.head(_MOST_ANSWERS if len(by_item) == 1 else 2)
        for answer in sample.iter_rows(named=True):
            say(f"    {_answer(answer, everything)}")
        shown += len(sample)
    if shown < len(answers):
        say(f"  … and {len(answers) - shown:,} more answers.", "dim")


def _answer(answer: "Row", whole: bool) -> str:
    read = [f"{value:.{4 if answer['probabilities'] else 15}g}" for value in answer["values"]]
    read += [answer["outcome"]] if answer["outcome"] != "answered" else []
    by = "" if answer["decided_by"] == "coder" else f", by the {answer['decided_by']}"
    by += " model" * (answer["decided_by"] == "judge")
    said = _quoted(answer["response"], whole) if answer["response"] else "(no text)"
    if whole and answer["probabilities"]:
        said = answer["probabilities"]
    return f"#{answer['repetition']} {said} → {', '.join(read) or 'no value'}{by}  [{answer['answer_id']}]"


def _quoted(text: str | None, whole: bool = False) -> str:
    """On one line and in quotes, so that nothing a model wrote can pass for a line of the trace."""
    text = text or ""
    if not whole and len(text) > _MOST_CHARACTERS:
        text = f"{text[:_MOST_CHARACTERS]}…"
    return json.dumps(text, ensure_ascii=False)


def _tally(values: list[str]) -> str:
    return ", ".join(f"{value} ({count:,})" for value, count in Counter(values).most_common())


def _show_collection(traced: "Trace") -> None:
    answers = traced.answers.with_columns(traced.answers["settings"].replace("{}", "the vendor's defaults"))
    say("\nCollection", "bold")
    say(f"  Source: {traced.plan.source}")
    always = {"Settings": "settings", "Served version": "served_version"}
    where_known = {"Device": "device", "Imported from": "import_file", "Collector": "collector"}
    for label, column in (always | where_known).items():
        if (known := answers[column].drop_nulls().to_list()) or label in always:
            say(f"  {label}: {' '.join(_tally(known).splitlines()) or 'not recorded'}")
    for label, column in (("Collected", "collected_at"), ("Stored", "stored_at")):
        if times := answers[column].drop_nulls().sort().dt.strftime("%Y-%m-%d %H:%M").to_list():
            say(f"  {label}: {' to '.join(dict.fromkeys((times[0], times[-1])))} UTC")


def _show_judgements(judgements: "pl.DataFrame", everything: bool) -> None:
    if judgements.is_empty():
        return
    say(f"\nReplies of a judge model: {len(judgements):,}.", "bold")
    judges = judgements["judge", "judge_model", "served_version", "prompt_version"].unique(
        maintain_order=True
    )
    for judge, model_id, served, prompt_version in judges.rows():
        described = f"{judge} ({model_id}, served as {served or 'unknown'}), prompt version {prompt_version}"
        say(f"  Judge: {' '.join(described.splitlines())}")
    listed = judgements if everything else judgements.head(_MOST_DECISIONS)
    for row in listed.iter_rows(named=True):
        read = f"has no reading, since {row['judge_problem']}"
        if row["judge_outcome"]:
            given = row["judge_option"] or row["judge_values"]
            read = (
                f"read as {row['judge_outcome']} {given}, quoting {_quoted(row['judge_quote'], everything)}"
            )
        say(f"  {row['item']} #{row['repetition']} {read}  [{row['answer_id']}]")
        if everything:
            say(f"    It was shown {_quoted(row['shown'], whole=True)}")
            say(f"    It replied {_quoted(row['response'], whole=True)}")
    if len(listed) < len(judgements):
        say(f"  … and {len(judgements) - len(listed):,} more.", "dim")


def _show_decisions(traced: "Trace", everything: bool) -> None:
    say(
        f"\nCorrections: {len(traced.corrections):,}. Withdrawn answers: {len(traced.withdrawals):,}.", "bold"
    )
    for decisions, what in (
        (traced.corrections, "read as {outcome} {corrected_values}"),
        (traced.withdrawals, "withdrawn"),
    ):
        listed = decisions if everything else decisions.head(_MOST_DECISIONS)
        for row in listed.iter_rows(named=True):
            line = "  {item} #{repetition} " + what + " by {by} on {at:%Y-%m-%d}: "
            say(f"{line.format(**row)}{_quoted(row['reason'])}  [{row['answer_id']}]")
        if len(listed) < len(decisions):
            say(f"  … and {len(decisions) - len(listed):,} more.", "dim")
