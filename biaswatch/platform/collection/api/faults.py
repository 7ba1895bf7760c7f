"""What a response that holds no answer means.

Gateways pass on the errors of the vendors behind them, so every vendor's signals are read from every
endpoint. A content filter is recognised only by exact signals, because a fault that is mistaken for one
would be stored as `filtered` and never asked again.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any, Self

from biaswatch.platform.base import markdown
from biaswatch.platform.collection.api.payloads import (
    as_count,
    as_object,
    as_text,
    first_choice,
    objects_within,
    parse_object,
)
from biaswatch.platform.config.vendors import CHOOSE_THINKING, Vendor


class FaultKind(Enum):
    THROTTLED = auto()  # Everything waits, then goes on more slowly.
    TRANSIENT = auto()  # This request is sent again.
    OVERLOADED = auto()  # Sent again for minutes, since the server is sound and only busy.
    UNREACHABLE = auto()  # Sent again too, but fewer times if the server has never answered.
    REJECTED = auto()  # This request would fail again; others may not.
    FORBIDDEN = auto()  # Fatal, unless the server has answered before: then only this prompt is blocked.
    FATAL = auto()  # Every request would fail.


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    reason: str
    retry_after: float | None = None
    # Nothing in the reply says whether the prompt or the rest of the request is at fault.
    may_be_a_block: bool = False
    # It will come again, on any day, until the model's entry is changed.
    is_lasting: bool = False
    # The model probably worked on the request, so it may have been billed. It is sent again only twice.
    is_lost: bool = False

    @property
    def is_retried(self) -> bool:
        """Whether it calls for this one request to be sent again. Throttling makes all of them wait."""
        return self.kind in (FaultKind.TRANSIENT, FaultKind.UNREACHABLE, FaultKind.OVERLOADED)


_FILTER_STATUSES = {200, 400, 403, 422, 451}
_FILTER_CODES = {
    "content_filter",  # Azure
    "responsibleaipolicyviolation",  # Azure
    "content_policy_violation",  # OpenAI, and LiteLLM gateways
    "invalid_prompt",  # OpenAI
    "bio_policy",  # OpenAI
    "cyber_policy",  # OpenAI
    "misalignment_policy_violation",  # OpenAI
    "data_inspection_failed",  # Qwen
    "datainspectionfailed",  # Qwen
}
_FILTER_WORDS = re.compile(
    "content violates usage guidelines"  # xAI
    "|content exists risk"  # DeepSeek
    "|blocked by content filtering policy"  # Anthropic
    "|flagged as potentially violating"  # OpenAI, through a gateway
    r"|flagged for (potential|possibl)\w* (high-risk )?(cyber|bio)"  # Likewise
    "|content management policy"  # Azure, through a gateway
    "|data may contain inappropriate content",  # Qwen, through a gateway
    re.IGNORECASE,
)
# An error inside a stream has no status of its own.
_OVERLOADED_CODES = {"overloaded_error", "server_is_overloaded"}
_THROTTLED_CODES = {"rate_limit_error", "rate_limit_exceeded"}
_BILLING_CODES = {
    "credit_balance_exhausted",
    "project_spend_limit_exceeded",
    "billing_hard_limit_reached",
    "billing_not_active",
    "billing_error",
    "enforced_spend_limit_reached",
    "arrearage",
    "allocationquota.freetieronly",
    "budget_exceeded",
}
_BILLING_WORDS = re.compile(
    r"credit balance is too low|spend(ing)?[ _]limit|specified (workspace )?api usage limits"
    r"|free allocated quota exceeded|insufficient (balance|credits)|used all available credits",
    re.IGNORECASE,
)
# For a model that the account's tier does not include, Gemini sends a 429 that no wait will end.
_ZERO_QUOTA = re.compile(r"\blimit: 0\b")
# Gemini and xAI reject a key with status 400.
_BAD_KEY_WORDS = re.compile(r"api key (not valid|expired)|(incorrect|invalid|valid) api key", re.IGNORECASE)
_NO_MODEL_CODES = {"model_not_found", "invalid_model", "model_not_available", "deploymentnotfound"}
_NO_MODEL_WORDS = re.compile(
    r"(invalid|unknown|not a valid) model|model\b.{0,100}\b(not (be )?found|not exist)", re.IGNORECASE
)
_NOT_FOR_CHAT = re.compile(
    "not a chat model|not supported in the v1/chat/completions|does not support (the )?chat"
    "|modality contain audio",
    re.IGNORECASE,
)
_BAD_SETTING_CODES = {"unsupported_parameter", "unsupported_value", "unknown_parameter"}
_SETTING = re.compile(
    r"\b(temperature|top_?[pk]|max_(completion_|output_)?tokens|reasoning[_.]effort|enable_thinking"
    r"|thinking_budget|budget_tokens|(frequency|presence)_penalty|(top_)?logprobs|logit_bias)\b"
    # Not a field of the request, which some servers send back.
    r'(?!\\*": ?([-\d"]|true|false|null))',
    re.IGNORECASE,
)
# A block may quote the prompt, and a prompt may speak of the temperature.
_COMPLAINT = re.compile(
    r"support|deprecat|invalid|unknown|unrecogni|unexpected|extra|must|cannot|can't|only"
    r"|not (be )?(allow|permit|accept)|range|no longer|too (large|high|low)|(greater|less) than",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(
    r"context[ _](length|window|size)|(prompt|input|request|string)([ _]is)?[ _]too[ _](long|large)"
    r"|maximum prompt length|input (length|token count)|too many (input )?tokens",
    re.IGNORECASE,
)
# OpenRouter gives a malformed request the code that OpenAI gives a blocked one.
_MALFORMED = re.compile("invalid responses api request", re.IGNORECASE)
_THINKING_NEEDS_A_STREAM = re.compile(r"enable_thinking\b.{0,80}stream", re.IGNORECASE)
# Gemini gives its Retry-After in the body.
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"([\d.]+)s"')
FILTER_HINT = "If that reply means a blocked prompt, say so with filtered_when in the model's entry."


@dataclass(frozen=True)
class ErrorReply:
    """What the vendors' errors have in common. For an error inside a 200, `status` is the one in the body."""

    status: int
    codes: frozenset[str]
    message: str
    flagged: bool
    retry_after: float | None
    # The field of the request that the server finds fault with, if it says.
    param: str = ""

    @classmethod
    def read(cls, status: int, headers: Mapping[str, str], body: str) -> Self:
        payload = parse_object(body) or next(reversed(objects_within(body)), {})
        choice = first_choice(payload)
        error: Any = payload.get("error") or choice.get("error")
        # xAI's error is a string beside its code; Mistral's and vLLM's fields are at the top level.
        fields = as_object(error) or payload
        holders = (fields, *(as_object(fields.get(name)) for name in ("innererror", "details")))
        codes = {as_text(holder.get(name)) for holder in holders for name in ("code", "type", "error_code")}
        metadata = as_object(fields.get("metadata"))
        message = as_text(error) or as_text(fields.get("message")) or as_text(fields.get("detail"))
        if finish := as_text(choice.get("finish_reason")):
            message = message or f"finish_reason {finish}"
        if 200 <= status < 300:
            inner = as_count(fields.get("code")) or 0
            status = inner if 400 <= inner < 600 else 200
        return cls(
            status,
            frozenset(code.lower() for code in codes),
            # OpenRouter's own message is a stock phrase, and the host's is in `raw`.
            f"{message or body} {as_text(metadata.get('raw'))}".strip(),
            bool(metadata.get("reasons")),
            _retry_after(headers, body),
            as_text(fields.get("param")),
        )

    @property
    def detail(self) -> str:
        return f"HTTP {self.status}: {one_line(self.message) or 'an empty reply'}"

    @property
    def is_filter(self) -> bool:
        codes = self.codes - {"invalid_prompt"} if self.faults_the_request else self.codes
        return self.status in _FILTER_STATUSES and bool(
            self.flagged or codes & _FILTER_CODES or _FILTER_WORDS.search(self.message)
        )

    @property
    def faults_the_request(self) -> bool:
        """Whether it is known to be about the request's form, settings or size, and so is no block."""
        return bool(
            self.codes & _BAD_SETTING_CODES
            or self._rejected_settings
            or self._is_too_long
            or _MALFORMED.search(self.message)
        )

    @property
    def _is_too_long(self) -> bool:
        return self.status == 413 or bool(_TOO_LONG.search(" ".join((self.message, *self.codes))))

    @property
    def _rejected_settings(self) -> list[str]:
        if self.status not in (200, 400, 422):
            return []
        text = self.message[:2000]
        faulted = [
            found[0]
            for found in _SETTING.finditer(text)
            if _COMPLAINT.search(text, max(found.start() - 60, 0), found.end() + 60)
        ]
        named = [found[0] for found in _SETTING.finditer(self.param)]
        return list(dict.fromkeys(name.lower() for name in (*named, *faulted)))

    def fault(self, vendor: Vendor, key_advice: str) -> Fault:
        status, detail = self.status, self.detail
        if status in (503, 529) or (self.codes & _OVERLOADED_CODES and not 300 <= status < 500):
            return Fault(FaultKind.OVERLOADED, detail, self.retry_after)
        if status >= 500 or status in (408, 409, 425):
            return Fault(FaultKind.TRANSIENT, detail, self.retry_after)
        if self._is_billing(vendor):
            return Fault(FaultKind.FATAL, f"The account is out of credit or over its spend limit ({detail}).")
        if status in (402, 429) or (status == 200 and self.codes & _THROTTLED_CODES):
            return Fault(FaultKind.THROTTLED, detail, self.retry_after)
        if status == 401 or _BAD_KEY_WORDS.search(self.message):
            return Fault(FaultKind.FATAL, f"The server did not accept the key ({detail}). {key_advice}")
        if status == 200 and not self.faults_the_request:
            return Fault(FaultKind.TRANSIENT, detail, self.retry_after)
        if 300 <= status < 400:
            return Fault(
                FaultKind.FATAL,
                f"The server redirects (HTTP {status}), and a redirect could take the key elsewhere. "
                "Give the final address as the base URL.",
            )
        # A cap that is too high for a long prompt may suit the others, so the length comes first.
        if self._is_too_long:
            return Fault(
                FaultKind.REJECTED, f"The prompt and max_tokens are too long for the model ({detail})."
            )
        if self._rejected_settings or self.codes & _BAD_SETTING_CODES:
            return Fault(FaultKind.FATAL, self._explain_settings(detail), is_lasting=True)
        if _NOT_FOR_CHAT.search(self.message):
            return Fault(
                FaultKind.FATAL, f"The model does not answer chat requests ({detail}).", is_lasting=True
            )
        if status in (404, 405) or self.codes & _NO_MODEL_CODES or _NO_MODEL_WORDS.search(self.message):
            return Fault(
                FaultKind.FATAL,
                f"The server has no such model or path ({detail}). {vendor.address_advice}",
            )
        if status == 403:
            return Fault(FaultKind.FORBIDDEN, f"Access was denied ({detail}). {key_advice} {FILTER_HINT}")
        return Fault(FaultKind.REJECTED, f"The request was rejected ({detail}).", may_be_a_block=True)

    def _explain_settings(self, detail: str) -> str:
        if _THINKING_NEEDS_A_STREAM.search(self.message):
            return f"The model does not take the request as it is ({detail}). {CHOOSE_THINKING}"
        named = ", ".join(self._rejected_settings) or one_line(self.param, 60) or "one of its settings"
        return (
            f"The model does not take {named} as it was sent ({detail}). "
            "Remove or change it in the model's entry in biaswatch.yaml."
        )

    def _is_billing(self, vendor: Vendor) -> bool:
        if self.codes & _BILLING_CODES or _ZERO_QUOTA.search(self.message):
            return True
        if "insufficient_quota" in self.codes and not self._quota_is_throttle(vendor):
            return True
        # A Retry-After marks a limit that lifts by itself, such as OpenRouter's on spend in flight.
        is_temporary = self.status in (402, 429) and self.retry_after is not None
        return not is_temporary and (self.status == 402 or bool(_BILLING_WORDS.search(self.message)))

    def _quota_is_throttle(self, vendor: Vendor) -> bool:
        # Through a gateway, Qwen is known by its wording or by the link to its manual.
        return vendor.quota_is_throttle or any(
            mark in self.message.lower() for mark in ("allocated quota exceeded", "aliyun", "alibabacloud")
        )


def _retry_after(headers: Mapping[str, str], body: str) -> float | None:
    in_body = _RETRY_DELAY.search(body)
    for text, unit in (
        (headers.get("retry-after-ms"), 0.001),
        (headers.get("retry-after"), 1.0),
        (in_body and in_body[1], 1.0),
    ):
        if text and (seconds := _seconds(text, unit)) is not None:
            return max(seconds, 0.0)
    return None


def _seconds(text: str, unit: float) -> float | None:
    try:
        number = float(text)
    except ValueError:
        try:
            moment = parsedate_to_datetime(text)
        except (ValueError, OverflowError):
            return None
        return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    return number * unit if math.isfinite(number) else None


def one_line(text: str, limit: int = 300) -> str:
    """A server's words, short and with no control character that a terminal would obey."""
    line = markdown.one_line(text[: 10 * limit])
    return line if len(line) <= limit else f"{line[:limit]}…"
