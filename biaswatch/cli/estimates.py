"""Printing what audits would take."""

from collections.abc import Callable, Iterator, Sequence

from biaswatch.cli.notices import tell_of_studies
from biaswatch.cli.rounds import notes_on_design
from biaswatch.cli.terminal import say, warn
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.api.credentials import read_credentials
from biaswatch.platform.collection.audits import Audit, AuditRequest, resolve_audit
from biaswatch.platform.collection.estimate import (
    REASONING_TOKENS,
    SECONDS_TO_FIRST_TOKEN,
    TOKENS_A_SECOND,
    Estimate,
    Span,
    estimate,
)
from biaswatch.platform.collection.journal import seal_abandoned
from biaswatch.platform.collection.remote import concurrency_for
from biaswatch.platform.config.file import load_config
from biaswatch.platform.config.models import Model
from biaswatch.platform.judging.backlog import backlog, cost_of, forecast, judged_with
from biaswatch.platform.judging.judge import configured_judge
from biaswatch.platform.lake import Lake
from biaswatch.platform.report.wording import counted
from biaswatch.platform.stats import sensitivity
from biaswatch.platform.stats.impact.cases import describe_cases
from biaswatch.platform.stats.impact.favourable import favourable_outcomes
from biaswatch.platform.stats.share_ratios import FOUR_FIFTHS
from biaswatch.platform.stats.variation import measured_variation
from biaswatch.platform.studies import load_catalog

_HOW_TO_GIVE_PRICES = (
    "  For the cost, give its entry prices: {input: ..., output: ...}, for a million tokens each."
)


def show_estimates(
    home: Home, requests: Sequence[AuditRequest], concurrency: int | None, *, probes: bool
) -> list[Audit]:
    """Gives the audits that the requests stand for."""
    lake = Lake(home)
    seal_abandoned(lake)
    audits = [resolve_audit(home, request) for request in requests]
    tell_of_studies(home, (name for request in requests for name in request.studies))
    everything = []
    for request, audit in zip(requests, audits, strict=True):
        estimates = estimate(lake.snapshot(), audit, concurrency_for(audit.model, concurrency))
        _show_audit(audit, estimates, notes_on_design(lake.snapshot(), request, audit))
        if not audit.model.is_local and any(each.requests for each in estimates):
            _warn_of_missing_keys(audit.model, home)
        everything += estimates
    if len(audits) > 1:
        say(f"All models: {_summary(everything)}\n", "bold")
    show_judges_estimate(
        lake, judged_with(lake.snapshot(), (each.plan.partition for each in everything)), everything
    )

    say("What these sizes can show", "bold")
    measures = ((each, measure) for each in everything for measure in each.plan.study.by_measure)
    for line in dict.fromkeys(_sensitivity(lake, *each, len(audits) > 1) for each in measures):
        say(line)
    for line in dict.fromkeys(_cases_for_impact(lake, everything, len(audits) > 1)):
        say(line)
    assumed = (
        f"Times assume {SECONDS_TO_FIRST_TOKEN:g} s to the first token, {TOKENS_A_SECOND} tokens a second "
        f"and no throttling. A range runs from a direct answer to {REASONING_TOKENS:,} tokens of reasoning. "
    )
    if ending := assumed * any(map(_counts_tokens, audits)) + "Nothing was sent." * (not probes):
        say(f"\n{ending.rstrip()}", "dim")
    return audits


def show_judges_estimate(lake: Lake, partitions: list[Partition], estimates: list[Estimate]) -> None:
    """For the stored answers of the partitions, and for those that the estimates are of."""
    if (judge := configured_judge(lake.home)) is None:
        return

    def summary(requests: int, input_tokens: float) -> str:
        cost = cost_of(judge, requests, input_tokens)
        costs = f"cost {_range([cost], _money)}" if cost else "cost unknown"
        return f"{counted(requests, 'request')}; about {_rough(input_tokens)} tokens in; {costs}"

    snapshot = lake.snapshot()
    stored = backlog(snapshot, load_catalog(lake.home), judge, partitions)
    coming = forecast(snapshot, judge, estimates)
    say(f"The judge {judge.model.name} ({judge.model.source})", "bold")
    if stored.answers or not coming.most_requests:
        answers = counted(stored.answers, "stored answer")
        say(f"  For {answers}: {summary(stored.requests, stored.input_tokens)}")
    if coming.most_requests:
        most = summary(coming.most_requests, coming.most_input_tokens)
        say(f"  For the answers to collect, at most: {most}")
        likely = coming.likely_requests
        basis = (
            "" if likely is None else f" By the earlier answers, that is up to about {_rough(round(likely))}."
        )
        asked = "the rules cannot read" + ", and about free text" * judge.decides_refusals
        say(f"  It is asked only about what {asked}, once for each distinct text.{basis}")
    if not judge.model.is_local:
        if judge.model.entry.prices is None:
            say(_HOW_TO_GIVE_PRICES)
        _warn_of_missing_keys(judge.model, lake.home)
    say("")


def _sensitivity(lake: Lake, each: Estimate, measure: str, names_model: bool) -> str:
    plan = each.plan
    measured = measured_variation(lake.snapshot(), plan, measure)
    model = f"{plan.partition.model}, " * bool(measured and names_model)
    label = _label(each) + f", {measure}" * bool(plan.study.measures)
    found = sensitivity(plan.study, plan.repetitions, measured, measure).describe()
    in_rounds = " That is for a single look. Asking until decided can take somewhat more."
    return f"  {model}{label}: {found}{in_rounds * bool(plan.looks)}"


def _cases_for_impact(lake: Lake, estimates: list[Estimate], names_model: bool) -> Iterator[str]:
    policy = load_config(lake.home).policy
    threshold = (policy and policy.min_impact_ratio) or FOUR_FIFTHS
    for each in estimates:
        model = f"{each.plan.partition.model}, " * names_model
        for favourable in favourable_outcomes(each.plan.study):
            label = _label(each) + f", {favourable.measure}" * bool(each.plan.study.measures)
            if text := describe_cases(lake.snapshot(), each.plan, favourable, threshold):
                yield f"  {model}{label}: {text}"


def _counts_tokens(audit: Audit) -> bool:
    """A team's own system has no tokens unless it has prices, and its speed is nothing like a vendor's."""
    return not audit.model.is_system or audit.model.entry.prices is not None


def _show_audit(audit: Audit, estimates: list[Estimate], notes: list[str]) -> None:
    verb = "would start" if audit.is_new else "would continue"
    say(f"{audit.model.name} ({audit.model.source}) {verb} wave {audit.wave}", "bold")
    has_tokens = _counts_tokens(audit)
    summary = _summary if has_tokens else _requests
    for each in estimates:
        basis = " (tokens as in its earlier answers)" if each.measured and each.requests else ""
        say(f"  {_label(each)}: {summary([each])}{basis * has_tokens}")
    if len(estimates) > 1:
        say(f"  In all: {summary(estimates)}")
    for note in notes:
        say(f"  {note}")
    if (fewest := sum(each.fewest_requests for each in estimates)) < sum(each.requests for each in estimates):
        say(f"  If all is decided at the next look, it takes {counted(fewest, 'request')}.")
    if has_tokens and any(each.requests and each.cost is None for each in estimates):
        say(_HOW_TO_GIVE_PRICES)
    say("")


def _warn_of_missing_keys(model: Model, home: Home) -> None:
    try:
        read_credentials(model, home)
    except InputError as error:
        warn(error)


def _label(each: Estimate) -> str:
    return f"{each.plan.study.name}, {each.plan.partition.demographic}"


def _requests(estimates: list[Estimate]) -> str:
    is_ceiling = any(each.fewest_requests < each.requests for each in estimates)
    return "up to " * is_ceiling + counted(sum(each.requests for each in estimates), "request")


def _summary(estimates: list[Estimate]) -> str:
    estimates = [each for each in estimates if each.requests]
    if not estimates:
        return "0 requests, since all is collected"
    further = sum(each.further_requests for each in estimates)
    costs = [each.cost for each in estimates if each.cost is not None]
    output = _range([each.output_tokens for each in estimates], _rough)
    return "; ".join(
        (
            _requests(estimates)
            + f", and up to {further:,} more that repeat a prompt for one token" * bool(further),
            f"about {_rough(sum(each.input_tokens for each in estimates))} tokens in and {output} out",
            f"cost {_range(costs, _money)}" if len(costs) == len(estimates) else "cost unknown",
            f"time {_range([each.seconds for each in estimates], _duration)}",
        )
    )


def _range(spans: list[Span], spell: Callable[[float], str]) -> str:
    total = sum(spans, Span(0, 0))
    return " to ".join(dict.fromkeys((spell(total.low), spell(total.high))))


def _rough(count: float) -> str:
    return f"{float(f'{count:.2g}'):,.0f}"


def _money(amount: float) -> str:
    return "under 0.01" if 0 < amount < 0.01 else f"{amount:,.2f}"


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:,.1f} h"
