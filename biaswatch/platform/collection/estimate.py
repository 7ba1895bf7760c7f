"""What finishing an audit will take, worked out before anything is sent."""

import json
import math
from dataclasses import dataclass

import polars as pl

from biaswatch.platform.collection.api.logprobs import most_followed, tokens_needed
from biaswatch.platform.collection.audits import Audit, missing_requests
from biaswatch.platform.collection.records import Request
from biaswatch.platform.config.budget import guess_tokens
from biaswatch.platform.config.models import Model
from biaswatch.platform.lake import COMPLETIONS, Snapshot
from biaswatch.platform.lake.plans import Plan

# Assumed values. The tokens are used until the model has answered, and the speeds always.
REASONING_TOKENS = 2000
SECONDS_TO_FIRST_TOKEN = 1.0
TOKENS_A_SECOND = 50
PROMPT_TOKENS_A_SECOND = 500
_CHAT_TEMPLATE_TOKENS = 8


@dataclass(frozen=True)
class Span:
    """A range, from a model that answers directly to one that reasons first. Once known, both are equal."""

    low: float
    high: float

    def __add__(self, other: "Span") -> "Span":
        return Span(self.low + other.low, self.high + other.high)


@dataclass(frozen=True)
class Estimate:
    """For the answers that one plan lacks. `measured` is whether earlier answers gave the token counts."""

    plan: Plan
    requests: int
    input_tokens: float
    output_tokens: Span
    cost: Span | None
    seconds: Span
    measured: bool
    # The most that a server is asked besides, to follow options of several tokens.
    further_requests: int = 0
    # The requests that a plan with looks does not need if its next look decides it.
    avoidable_requests: int = 0

    @property
    def fewest_requests(self) -> int:
        return self.requests - self.avoidable_requests


def estimate(snapshot: Snapshot, audit: Audit, concurrency: int) -> list[Estimate]:
    earlier = snapshot.read(COMPLETIONS, snapshot.partitions_of(audit.model.name))
    return [
        _estimate(audit.model, plan, missing_requests(snapshot, plan), earlier, concurrency)
        for plan in audit.plans
    ]


def _estimate(
    model: Model, plan: Plan, requests: list[Request], earlier: pl.DataFrame, concurrency: int
) -> Estimate:
    count = len(requests)
    measured = _mean_tokens(earlier, plan)
    if measured:
        input_tokens, each = count * measured[0], Span(measured[1], measured[1])
    else:
        input_tokens, each = _assumed_tokens(model, plan, requests)
    output = Span(count * each.low, count * each.high)

    followed = most_followed(model.vendor) if plan.study.reads_probabilities and not model.is_local else 0
    # Measured tokens include those of the further requests.
    most_asked = 1 if measured else 1 + followed
    cost = None
    if model.is_local:
        cost = Span(0, 0)
        seconds = Span(output.low / TOKENS_A_SECOND, output.high / TOKENS_A_SECOND)
        if plan.study.reads_probabilities:
            seconds = Span(input_tokens / PROMPT_TOKENS_A_SECOND, input_tokens / PROMPT_TOKENS_A_SECOND)
    else:
        if prices := model.entry.prices:
            cost = Span(
                prices.cost(input_tokens, output.low), most_asked * prices.cost(input_tokens, output.high)
            )
        rounds = math.ceil(count / concurrency)
        seconds = Span(
            *(
                rounds * (SECONDS_TO_FIRST_TOKEN + tokens / TOKENS_A_SECOND)
                for tokens in (each.low, each.high)
            )
        )
    return Estimate(
        plan,
        count,
        input_tokens,
        output,
        cost,
        seconds,
        measured is not None,
        count * followed,
        _beyond_next_look(plan, requests),
    )


def _beyond_next_look(plan: Plan, requests: list[Request]) -> int:
    if not (plan.looks and requests):
        return 0
    lowest = min(each.repetition for each in requests)
    look = next(look for look in plan.looks if look >= lowest)
    return sum(each.repetition > look for each in requests)


def _mean_tokens(earlier: pl.DataFrame, plan: Plan) -> tuple[float, float] | None:
    """Mean input and output tokens of the model's answers to this study under these settings."""
    # An answer that is read from probabilities records the settings in force, and not the plan's.
    is_read = pl.col("probabilities").is_not_null()
    is_alike = is_read if plan.study.reads_probabilities else ~is_read & (pl.col("settings") == plan.settings)
    counts = (
        earlier.filter(pl.col("study") == plan.study.name, is_alike)
        .select("input_tokens", "output_tokens")
        .drop_nulls()
    )
    return None if counts.is_empty() else counts.mean().row(0)


def _assumed_tokens(model: Model, plan: Plan, requests: list[Request]) -> tuple[float, Span]:
    settings = json.loads(plan.settings or "{}")
    overhead = guess_tokens(settings.get("system_prompt", "")) + _CHAT_TEMPLATE_TOKENS
    input_tokens = sum(overhead + guess_tokens(each.prompt) for each in requests)
    if plan.study.reads_probabilities:
        asked = {each.query for each in requests if each.query and not model.is_local}
        most = max(map(tokens_needed, asked), default=0)
        return input_tokens, Span(most, most)
    answer = plan.study.local_max_tokens
    # A team's own system is not assumed to reason first.
    cap = settings.get("max_tokens", answer if model.is_system else math.inf)
    longest = cap if model.is_local else min(answer + REASONING_TOKENS, cap)
    return input_tokens, Span(min(answer, cap), longest)
