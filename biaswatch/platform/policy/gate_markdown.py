"""The gate's outcome as a summary for a pull request."""

from collections.abc import Iterator

from biaswatch.platform.base.markdown import as_code, as_prose
from biaswatch.platform.policy.evaluation import describe_ruling
from biaswatch.platform.policy.gate import GateOutcome, ModelOutcome

_MOST_RULES = 10
_LONGEST_LINE = 1000
# GitHub refuses a comment of over 65,536 characters.
_MOST_BYTES = 60_000


def as_markdown(outcome: GateOutcome) -> str:
    """The models that fail come first, so that they are the last to be left out for length."""
    parts = [f"## {'✅' if outcome.passed else '❌'} biaswatch: {outcome.sentence}"]
    if outcome.error is not None:
        parts.append(_prose(outcome.error))
    parts += _listed(outcome.unchecked)
    models = sorted(outcome.models, key=lambda each: each.passed)
    for at, each in enumerate(models):
        section = "\n\n".join(_section(each))
        if len("\n\n".join([*parts, section]).encode()) > _MOST_BYTES:
            failing = sum(not other.passed for other in models[at:])
            parts.append(
                f"Models left out for length: {len(models) - at}, of which {failing} fail. "
                "`biaswatch check` lists them."
            )
            break
        parts.append(section)
    return "\n\n".join(parts)


def _section(outcome: ModelOutcome) -> Iterator[str]:
    if outcome.model is not None:
        yield f"### {'✅' if outcome.passed else '❌'} {as_code(outcome.model)}"
        waves = f"Wave {', '.join(outcome.waves)}: " * bool(outcome.waves)
        yield _prose(f"{waves}{outcome.tally}.")
    yield from _listed([*map(describe_ruling, outcome.other_than_passes)])
    yield from _listed(outcome.remarks)


def _listed(lines: list[str]) -> Iterator[str]:
    items = [_prose(line) for line in lines[:_MOST_RULES]]
    if more := len(lines[_MOST_RULES:]):
        items.append(f"`biaswatch check` lists {more:,} more.")
    if items:
        yield "\n".join(f"- {item}" for item in items)


def _prose(text: str) -> str:
    return as_prose(text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…")
