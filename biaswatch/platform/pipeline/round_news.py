"""What a round of an audit decided, in words."""

from collections.abc import Sequence

from biaswatch.platform.lake.plans import Plan
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.stats.sequential.decisions import Decision, Decisions

_MOST_NAMED = 3
_WHY_UNDECIDED = {
    "needs more items": "More repetitions cannot help, only more items",
    "unreadable answers": "Stopped, since the answers cannot be read",
    "failed controls": "Stopped, since the model fails the controls",
    "last look": "Undecided at the last look",
}
_VERDICTS = {"disparity": "Disparity", "equivalent": "Equivalent"}


def describe_round(plan: Plan, before: Decisions | None, now: Decisions, asked: int) -> str:
    """`asked` counts the study's answers so far."""
    was_open = (
        {(each.measure, each.contrast) for each in before.comparisons if each.is_open} if before else set()
    )
    is_first = not (before and before.comparisons)
    judged = [each for each in now.comparisons if is_first or (each.measure, each.contrast) in was_open]
    endings: dict[str, list[Decision]] = {heading: [] for heading in _VERDICTS.values()}
    for each in judged:
        if each.stopped:
            heading = (
                _VERDICTS[each.verdict or ""] if each.stopped == "verdict" else _WHY_UNDECIDED[each.stopped]
            )
            endings.setdefault(heading, []).append(each)
    endings["Still open"] = [each for each in now.comparisons if each.is_open]
    sentences = [f"{heading}: {_named(plan, own)}." for heading, own in endings.items() if own]
    if now.needed and not endings["Still open"]:
        sentences.append("Still open: the impact ratios.")
    most = len(plan.study.items) * plan.repetitions
    if not now.needed and asked < most:
        sentences.append(f"It stops here, after {asked:,} of {most:,} requests.")
    look = max((each.look for each in now.comparisons if each.look), default=plan.repetitions)
    where = f"round {plan.looks.index(look) + 1} of up to {len(plan.looks)}, at {look:,} repetitions"
    return " ".join([f"{plan.study.name}, {plan.partition.demographic}, {where}.", *sentences])


def describe_wait_for_judge(plan: Plan) -> str:
    return (
        f"{plan.study.name}, {plan.partition.demographic}: the rules can read too few of the answers, so all "
        f"{plan.repetitions:,} repetitions are asked, for the judge to read."
    )


def _named(plan: Plan, comparisons: Sequence[Decision]) -> str:
    """Refusals come last, and are left out where the same contrast is named for its answers."""
    on_answers = {each.contrast for each in comparisons if each.measure != REFUSAL}
    names = [
        each.contrast
        + f" ({each.measure})" * (each.measure != plan.study.measure or bool(plan.study.measures))
        for each in sorted(comparisons, key=lambda each: each.measure == REFUSAL)
        if each.measure != REFUSAL or each.contrast not in on_answers
    ]
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {rest:,} more" * (rest > 0)
