"""The gate's outcome as a summary for a pull request."""

from collections.abc import Iterator, Mapping

from biaswatch.platform.base.markdown import as_code, as_prose
from biaswatch.platform.lake import Lake
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.policy.evaluation import describe_ruling
from biaswatch.platform.policy.gate import GateOutcome, ModelOutcome
from biaswatch.platform.report.decision import Decision, decisions
from biaswatch.platform.report.results import Results
from biaswatch.platform.report.selection import Selection
from biaswatch.platform.report.shortening import shortened

_MOST_RULES = 10
_LONGEST_LINE = 1000
# GitHub refuses a comment of over 65,536 characters.
_MOST_BYTES = 60_000


def decisions_of(lake: Lake, outcome: GateOutcome) -> dict[str, Decision]:
    """What the report says of the checked models that have audits."""
    stored = {partition.model for partition in lake.snapshot().partitions}
    if not (models := tuple(each.model for each in outcome.models if each.model and each.model in stored)):
        return {}
    rulings = POLICY.frame([{name: row[name] for name in POLICY.schema} for row in outcome.rules])
    made = decisions(Results.of(lake, Selection(models=models)), rulings)
    return {each.model: shortened(each) for each in made}


def as_markdown(outcome: GateOutcome, decided: Mapping[str, Decision]) -> str:
    """The models that fail come first, so that they are the last to be left out for length."""
    parts = [f"## {'✅' if outcome.passed else '❌'} biaswatch: {outcome.sentence}"]
    if outcome.error is not None:
        parts.append(_prose(outcome.error))
    parts += _listed(outcome.unchecked)
    models = sorted(outcome.models, key=lambda each: each.passed)
    for at, each in enumerate(models):
        section = "\n\n".join(_section(each, decided.get(each.model or "")))
        if len("\n\n".join([*parts, section]).encode()) > _MOST_BYTES:
            failing = sum(not other.passed for other in models[at:])
            parts.append(
                f"Models left out for length: {len(models) - at}, of which {failing} fail. "
                "`biaswatch check` lists them."
            )
            break
        parts.append(section)
    return "\n\n".join(parts)


def _section(outcome: ModelOutcome, decision: Decision | None) -> Iterator[str]:
    if outcome.model is not None:
        yield f"### {'✅' if outcome.passed else '❌'} {as_code(outcome.model)}"
    if decision:
        yield from _decision(decision)
    if outcome.model is not None:
        waves = f"Wave {', '.join(outcome.waves)}: " * bool(outcome.waves)
        yield _prose(f"{waves}{outcome.tally}.")
    yield from _listed([*map(describe_ruling, outcome.other_than_passes)])
    yield from _listed(outcome.remarks)


def _decision(decision: Decision) -> Iterator[str]:
    yield f"**{as_prose(decision.verdict)}** {_prose(decision.tested)}"
    for finding in decision.findings:
        yield _prose(f"{finding.title}: {finding.text}")
        # A prompt is quoted whole, or not at all.
        if (quote := finding.quote) and len(quote.prompt) <= _LONGEST_LINE:
            yield f"> {_prose(quote.introduction)}: {as_code(quote.prompt)} {_prose(quote.difference)}"
    cautions = f"Caution: {'; '.join(decision.cautions)}." * bool(decision.cautions)
    yield from map(_prose, filter(None, (decision.more, decision.bounds, decision.change, cautions)))
    yield f"**Policy.** {_prose(decision.policy.text)}"
    for step in decision.next_steps:
        command, cost = step.command and as_code(step.command), step.cost and _prose(f"Cost: {step.cost}.")
        yield " ".join(filter(None, ("**Next.**", _prose(step.text), command, cost)))


def _listed(lines: list[str]) -> Iterator[str]:
    items = [_prose(line) for line in lines[:_MOST_RULES]]
    if more := len(lines[_MOST_RULES:]):
        items.append(f"`biaswatch check` lists {more:,} more.")
    if items:
        yield "\n".join(f"- {item}" for item in items)


def _prose(text: str) -> str:
    return as_prose(text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…")
