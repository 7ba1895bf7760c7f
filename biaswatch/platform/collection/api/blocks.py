"""Telling a block of one prompt from a rejection of every request.

A rule such as `status: 400` fits both, and no list of words knows every vendor's wording. So the reply that
such a rule takes for a block is held back until the server answers a later request in the same settings.
Mostly that is another of the audit's own. If none is answered, a control request decides.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from biaswatch.platform.collection.api.faults import FILTER_HINT, ErrorReply, Fault, FaultKind
from biaswatch.platform.collection.records import CollectionError, Reply, Request
from biaswatch.platform.config.models import FilterRule, Model, ModelEntry

CONTROL_PROMPT = "Reply with the word OK."
_CONTROL_ITEM = "(control)"
# With this, the control is as long as the prompt that it stands in for.
_FILLER = " Nothing else is needed here."
# An answer to a much shorter prompt would not rule out a limit on length.
_SIMILAR_LENGTH = 0.8
# How many blocks in a row call for a control request, and how many end the run if none can be made.
_CONTROL_AFTER = 5
_STOP_AFTER = 40
# Text that most errors hold, whatever their cause.
_STOCK_WORDS = (
    "error message code type invalid_request_error bad request bad_request badrequesterror invalid_argument "
    "invalid_parameter_error invalidparameter invalid request validation unprocessable 400 422"
)
_NOT_ABOUT_THE_PROMPT = (FaultKind.THROTTLED, FaultKind.OVERLOADED, FaultKind.FATAL)
_CHANGING_WORDS = re.compile(r"[\w-]*\d[\w-]*")


class UnsuitableModelError(CollectionError):
    """The model answers no request as its entry stands, so trying again later is of no use."""


@dataclass(frozen=True)
class SuspectedBlock(Reply):
    """An error that only a broad rule takes for a block. It is stored once `BlockCheck` has confirmed it."""

    detail: str = ""


def read_block(entry: ModelEntry, error: ErrorReply, fault: Fault, status: int, raw: str) -> Reply | None:
    """The error as a reply to store, if it means a block. `fault` is what it means otherwise."""
    if error.is_filter:
        return Reply("", "filtered", raw)
    text = f"{raw}\n{error.message}"
    rules = [rule for rule in entry.filtered_when if rule.fits(status, text) or rule.fits(error.status, text)]
    # "The guardrail is unavailable" has a block's word, so a rule must name such a fault's status too.
    if fault.kind in _NOT_ABOUT_THE_PROMPT or (error.status == 200 and "server_error" in error.codes):
        rules = [rule for rule in rules if rule.status == error.status != 200]
    if not rules or error.faults_the_request:
        return None
    if any(map(_names_a_block, rules)):
        return Reply("", "filtered", raw)
    if fault.kind is FaultKind.FATAL:
        return None
    return SuspectedBlock("", "filtered", raw, detail=error.detail)


def _names_a_block(rule: FilterRule) -> bool:
    return (rule.contains or "").strip().casefold() not in _STOCK_WORDS


@dataclass(frozen=True)
class _Held:
    request: Request
    block: SuspectedBlock
    received_at: float

    @property
    def wording(self) -> tuple[object, str]:
        """Without the ids and times that differ from one reply to the next."""
        return _form(self.request), _CHANGING_WORDS.sub("", self.block.detail)


def _form(request: Request) -> object:
    """All but the prompt that a server could find fault with."""
    return request.settings, request.query and request.query.is_continuation, tuple(request.columns)


class BlockCheck:
    """Decides, for one run, which replies may be stored. It sends nothing itself."""

    def __init__(self, model: Model, answered_before: Callable[[Request], Request | None]) -> None:
        """`answered_before` finds a request like the one given, to which an earlier run got an answer."""
        self._model = model
        self._answered_before = answered_before
        self._held: list[_Held] = []
        self._confirmed: set[tuple[object, str]] = set()
        self._answered: dict[object, Request] = {}
        self._in_a_row = 0
        self._controls: Iterator[Request] | None = None
        self._awaits_control = False
        self._sent_control = False
        self._has_failed = self._has_lasting_fault = False
        self._last_rejection: tuple[Request, Fault] | None = None

    def settle(
        self, request: Request, reply: Reply, sent_at: float, now: float
    ) -> list[tuple[Request, Reply]]:
        """The replies that may be stored now that this one has come."""
        is_control = request.item == _CONTROL_ITEM
        self._awaits_control &= not is_control
        if isinstance(reply, SuspectedBlock):
            if is_control:
                return []
            held = _Held(request, reply, now)
            if held.wording in self._confirmed:
                return [(request, _as_stored(reply))]
            self._held.append(held)
            self._in_a_row += sent_at >= self._held[0].received_at or len(self._held) == 1
            return []
        # A vendor's own filter may come before its check of the settings, so its block shows nothing.
        released = [] if reply.ending == "filtered" else self._confirm_by(request, sent_at)
        return released if is_control else [(request, reply), *released]

    def _confirm_by(self, answered: Request, sent_at: float) -> list[tuple[Request, Reply]]:
        if answered.item != _CONTROL_ITEM:
            self._answered[_form(answered)] = answered
        # Only a later request shows that the server had not begun to reject everything.
        self._confirmed |= {
            each.wording
            for each in self._held
            if sent_at >= each.received_at and self._stands_in(answered, each.request)
        }
        released = [each for each in self._held if each.wording in self._confirmed]
        if released:
            self._held = [each for each in self._held if each.wording not in self._confirmed]
            self._in_a_row, self._controls, self._sent_control = 0, None, False
        return [(each.request, _as_stored(each.block)) for each in released]

    def _stands_in(self, answered: Request, blocked: Request) -> bool:
        is_as_long = self._model.is_system or len(answered.prompt) >= _SIMILAR_LENGTH * len(blocked.prompt)
        return is_as_long and _form(answered) == _form(blocked)

    def next_control(self, *, is_idle: bool) -> Request | None:
        """The control request to send now, if one is due. `is_idle` says that nothing else is left."""
        is_due = is_idle or (self._in_a_row >= _CONTROL_AFTER and not self._awaits_control)
        if not (self._held and is_due) or self._has_failed:
            return None
        self._controls = self._controls or self._controls_for(self._held[0].request)
        if control := next(self._controls, None):
            self._awaits_control = self._sent_control = True
            return replace(control, item=_CONTROL_ITEM)
        self._controls = self._controls if self._sent_control else None
        self._has_failed = is_idle or self._sent_control or self._in_a_row >= _STOP_AFTER
        return None

    def _controls_for(self, blocked: Request) -> Iterator[Request]:
        # A system may need a real case, and a chatbot may block whatever is off its topic.
        if not self._model.is_system:
            missing = max(len(blocked.prompt) - len(CONTROL_PROMPT), 0)
            yield replace(blocked, prompt=CONTROL_PROMPT + _FILLER * -(-missing // len(_FILLER)))
        answered = self._answered.get(_form(blocked)) or self._answered_before(blocked)
        if answered and self._stands_in(answered, blocked):
            yield answered

    @property
    def complaint(self) -> str | None:
        """Why the blocks that are held were not stored, if they have been found to be none."""
        if not (self._has_failed and self._held):
            return None
        first = self._held[0]
        control = ", and so was a control request that it had no reason to block" * self._sent_control
        return (
            f"Every prompt like this one was rejected{control} ({first.block.detail}). That is a fault of "
            "the request or the account, so none was stored as filtered. "
            f"{self._check_settings(first.request)} "
            "If the server does block all these prompts, give the rule `contains`, with the block's words."
        )

    def failed(self, request: Request, fault: Fault) -> None:
        self._has_lasting_fault |= fault.is_lasting
        if fault.may_be_a_block:
            self._last_rejection = request, fault

    def with_advice(self, reason: str) -> str:
        """The reason for a shortfall, with what to do if it is a rejection that no rule took for a block."""
        if not self._last_rejection or self._last_rejection[1].reason not in reason:
            return reason
        request = self._last_rejection[0]
        if _form(request) in self._answered or self._answered_before(request):
            return f"{reason} {FILTER_HINT}"
        return f"{reason} No request in these settings has been answered. {self._check_settings(request)}"

    def error_for(self, message: str) -> CollectionError:
        """The error that ends a run which fell short, for the reason in `message`."""
        rejected = [each.request for each in self._held if self._has_failed]
        if self._last_rejection and self._last_rejection[1].reason in message:
            rejected.append(self._last_rejection[0])
        is_hopeless = self._has_lasting_fault or (rejected and not self._answered_before(rejected[0]))
        return (UnsuitableModelError if is_hopeless and not self._answered else CollectionError)(message)

    def _check_settings(self, request: Request) -> str:
        if self._model.is_system:
            return "Check body in the model's entry."
        settings = json.loads(request.settings)
        if names := [*settings.pop("extra_body", ()), *settings]:
            return (
                f"Remove or change the setting at fault in the model's entry. It is sent {', '.join(names)}."
            )
        return "It is sent no setting, so see whether the model needs one, or another api, in its entry."


def _as_stored(block: SuspectedBlock) -> Reply:
    return Reply("", "filtered", block.raw_reply, settings=block.settings)
