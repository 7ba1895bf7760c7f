"""How many requests may be in flight, when the next may go, and when a server is given up on."""

from dataclasses import dataclass

from biaswatch.platform.base.backoff import Backoff
from biaswatch.platform.collection.api.faults import Fault, FaultKind


@dataclass(frozen=True)
class RetryPolicy:
    """How often and for how long requests are retried. Times are in seconds."""

    first_wait: float = 0.25
    # How often one request is sent, not counting the times that it was throttled or overloaded.
    attempts: int = 10
    # How many of one request's replies may be lost. Each may have been billed.
    most_lost: int = 3
    # The longest time to be throttled with no answer. It outlasts two per-minute limits in a row.
    max_throttled: float = 150.0
    # How long to wait for the replies in flight, after Ctrl-C or a full disk.
    drain_timeout: float = 5.0

    @property
    def max_overloaded(self) -> float:
        """The longest time that an overloaded server is given to answer again."""
        return 2 * self.max_throttled

    @property
    def request_backoff(self) -> Backoff:
        """For one failed request, while the others go on."""
        return self._backoff(doublings=4)

    @property
    def server_backoff(self) -> Backoff:
        """For all requests, while the server throttles or is down."""
        return self._backoff(doublings=6)

    @property
    def first_answer_backoff(self) -> Backoff:
        """For a server that has not answered yet. It is short, so that a wrong address is reported soon."""
        return self._backoff(doublings=3)

    def _backoff(self, doublings: int) -> Backoff:
        return Backoff(self.first_wait, longest=self.first_wait * 2**doublings, jitter=0.25)


# After this many failures in a row, the server is probed: requests go one at a time until one is answered.
_PROBE_AFTER = 8
# How many failed probes end the run. A server that has never answered gets fewer, since it is more likely
# misconfigured than down for a moment.
_MAX_FAILED_PROBES_IF_NEVER_REACHED = 3
_MAX_FAILED_PROBES_IF_NEVER_ANSWERED = 6
_MAX_FAILED_PROBES = 8


class Pacer:
    """Halves the concurrency under throttling, and regains it gradually, as TCP does."""

    def __init__(self, concurrency: int, retry_policy: RetryPolicy) -> None:
        self._max_concurrency = concurrency
        self._retry_policy = retry_policy
        self._current_concurrency = float(concurrency)
        self._slowed_at = float("-inf")
        self._slowdowns = 0
        self._throttled_since: float | None = None
        self._overloaded_since: float | None = None
        self._overloaded_probes = 0
        self._failures = 0
        self._failed_probes = 0
        self._reached = False
        self.has_answered = False
        self.resume_at = float("-inf")

    @property
    def is_probing(self) -> bool:
        """Whether requests go one at a time, because the server may not be working."""
        return not self.has_answered or self._failures >= _PROBE_AFTER

    @property
    def limit(self) -> int:
        """How many requests may be in flight now."""
        return 1 if self.is_probing else int(self._current_concurrency)

    def answered(self) -> None:
        self.has_answered = self._reached = True
        self._failures = self._failed_probes = self._overloaded_probes = self._slowdowns = 0
        self._throttled_since = self._overloaded_since = None
        self._current_concurrency = min(
            self._max_concurrency, self._current_concurrency + 1 / min(self._current_concurrency, 16)
        )

    def failed(self, fault: Fault, sent_at: float, was_probe: bool, now: float) -> str | None:
        """Take note of the fault. Return the reason to give up, if it is time to."""
        if fault.kind is FaultKind.FATAL or (fault.kind is FaultKind.FORBIDDEN and not self.has_answered):
            return fault.reason
        policy, is_overloaded = self._retry_policy, fault.kind is FaultKind.OVERLOADED
        if fault.retry_after is not None:
            if fault.retry_after > (policy.max_overloaded if is_overloaded else policy.max_throttled):
                return f"The server asks for a wait of {fault.retry_after:,.0f} s ({fault.reason})."
            self._pause_until(now + fault.retry_after)
        self._reached |= not (fault.kind is FaultKind.UNREACHABLE or fault.is_lost)
        if fault.kind is FaultKind.THROTTLED:
            return self._throttled(fault, sent_at, now)
        self._failures += 1
        if is_overloaded:
            return self._overloaded(fault, was_probe, now)
        if not was_probe:
            return None
        self._failed_probes += 1
        if self._failed_probes >= self._max_failed_probes:
            return f"The last {self._failures} requests all failed. {describe(fault)}"
        if fault.kind in (FaultKind.TRANSIENT, FaultKind.UNREACHABLE):
            backoff = policy.server_backoff if self.has_answered else policy.first_answer_backoff
            self._pause_until(now + backoff.after(self._failed_probes))
        return None

    @property
    def _max_failed_probes(self) -> int:
        if self.has_answered:
            return _MAX_FAILED_PROBES
        return _MAX_FAILED_PROBES_IF_NEVER_ANSWERED if self._reached else _MAX_FAILED_PROBES_IF_NEVER_REACHED

    def _throttled(self, fault: Fault, sent_at: float, now: float) -> str | None:
        # Requests that were already in flight at the last slowdown say nothing about the new pace.
        if sent_at >= self._slowed_at:
            self._slowed_at = now
            self._slowdowns += 1
            self._current_concurrency = max(1.0, self._current_concurrency / 2)
            if not fault.retry_after:
                self._pause_until(now + self._retry_policy.server_backoff.after(self._slowdowns))
        if self._throttled_since is None:
            self._throttled_since = now
        if self.resume_at - self._throttled_since > self._retry_policy.max_throttled:
            waited = now - self._throttled_since
            return f"The server has throttled every request for {waited:.0f} s ({fault.reason})."
        return None

    def _overloaded(self, fault: Fault, was_probe: bool, now: float) -> str | None:
        """The time counts, and not the tries. A few such replies among answers do not slow the others."""
        if self._overloaded_since is None:
            self._overloaded_since = now
        if (waited := now - self._overloaded_since) >= self._retry_policy.max_overloaded:
            return f"The server has been overloaded or unavailable for {waited:.0f} s ({fault.reason})."
        if was_probe:
            self._overloaded_probes += 1
            self._pause_until(now + self._retry_policy.server_backoff.after(self._overloaded_probes))
        return None

    def patience(self, now: float) -> float:
        """How much longer an overloaded server is waited for."""
        since = now if self._overloaded_since is None else self._overloaded_since
        return self._retry_policy.max_overloaded - (now - since)

    def _pause_until(self, moment: float) -> None:
        self.resume_at = max(self.resume_at, moment)


def describe(fault: Fault) -> str:
    """The fault as a sentence. The reason for a fault that is retried is only a fragment of one."""
    if fault.kind in (FaultKind.REJECTED, FaultKind.FORBIDDEN, FaultKind.FATAL):
        return fault.reason
    advice = (
        " Lost replies may have been billed. For long replies, raise timeout_seconds, "
        "or set `stream: true` for a vendor's model."
    )
    return f"The last fault: {fault.reason.rstrip('.')}.{advice * fault.is_lost}"
