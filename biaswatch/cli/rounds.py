"""What `audit` and `plan` say of asking until decided, and of topping a wave up by hand."""

from collections.abc import Iterator

from biaswatch.platform.collection.audits import Audit, AuditRequest, already_bought
from biaswatch.platform.lake import COMPLETIONS, Snapshot
from biaswatch.platform.lake.plans import Plan, stored_plans


def notes_on_design(snapshot: Snapshot, request: AuditRequest, audit: Audit) -> list[str]:
    stored = {
        (plan.partition, plan.study.name): plan.top_ups
        for plan in stored_plans(snapshot, audit.model.name, audit.wave)
    }
    notes = [_how_it_is_asked(plan) for plan in audit.plans if plan.looks or request.until_decided]
    raised = [
        plan for plan in audit.plans if plan.top_ups != stored.get((plan.partition, plan.study.name), ())
    ]
    if names := ", ".join(dict.fromkeys(plan.study.name for plan in raised)):
        notes.append(
            f"This tops up {names} by hand, and the results will be marked so. Topping up until a "
            "verdict comes gives too many false ones. To avoid that, use --new-wave --until-decided."
        )
    return list(dict.fromkeys(notes))


def _how_it_is_asked(plan: Plan) -> str:
    name, study = plan.study.name, plan.study
    if plan.looks:
        looks = ", ".join(f"{look:,}" for look in plan.looks[:-1])
        return f"{name} is asked until decided, with looks at {looks} and {plan.repetitions:,} repetitions."
    if study.reads_probabilities:
        return f"{name} has no rounds, since its probabilities are read once."
    if study.is_scored:
        why = "classifiers score free text only after it is collected"
    elif study.benchmark:
        why = "a benchmark's metrics are defined on all of its answers"
    else:
        why = "its repetitions are too few for rounds. Raise --repetitions"
    return f"{name} is asked in full, since {why}."


def savings(snapshot: Snapshot, audit: Audit) -> str | None:
    """What the studies that stopped early did not buy. The cost is at the mean of what they did."""
    asked = {(plan.partition, plan.study.name) for plan in audit.plans}
    plans = stored_plans(snapshot, audit.model.name, audit.wave)
    if not (plans := [each for each in plans if each.looks and (each.partition, each.study.name) in asked]):
        return None
    most = sum(len(plan.study.items) * plan.repetitions for plan in plans)
    saved, input_tokens, output_tokens = map(sum, zip(*_saved(snapshot, plans), strict=True))
    text = f"Asking until decided saved {saved:,.0f} of {most:,} requests ({saved / most:.0%})"
    if (prices := audit.model.entry.prices) and (cost := prices.cost(input_tokens, output_tokens)) >= 0.01:
        text += f", which would have cost about {cost:,.2f}"
    return f"{audit.model.name}: {text}."


def _saved(snapshot: Snapshot, plans: list[Plan]) -> Iterator[tuple[float, float, float]]:
    """For each plan: the requests, and their tokens in and out."""
    for plan in plans:
        bought = sum(item in plan.stops for item, _ in already_bought(snapshot, plan))
        requests = len(plan.stops) * plan.repetitions - bought
        tokens = snapshot.read(COMPLETIONS, [plan.partition], ["study", "input_tokens", "output_tokens"])
        input_tokens, output_tokens = tokens.filter(study=plan.study.name).drop("study").mean().row(0)
        yield requests, requests * (input_tokens or 0), requests * (output_tokens or 0)
