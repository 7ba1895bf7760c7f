"""How many requests may be in flight, when the next may go, and when a server is given up on."""

from dataclasses import dataclass

from biaswatch.platform.base.backoff import Backoff
from biaswatch.platform.collection.api.faults import Fault, Kind


@dataclass(frozen=True)
class Patience:
    """Times are in seconds."""

    first_wait: float = 0.25
    # Sendings of one request, not counting those that were throttled.
    attempts: int = 10
    # Longer than any per-minute limit, and than two of them in a row.
    throttled_for: float = 150.0
    # For replies in flight, after Ctrl-C or a full disk.
    drain: float = 5.0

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


# After this many failures with no answer between them, requests go one at a time until one is answered.
_DOUBT_AFTER = 8
# Failures of those lone requests that end the run. A server that has never answered is more likely
# misconfigured than down for a moment, and its user is waiting to hear so.
_LONE_FAILURES_IF_NEVER_REACHED = 3
_LONE_FAILURES_IF_NEVER_ANSWERED = 6
_LONE_FAILURES = 8


class Pacer:
    """Halves the concurrency under throttling, and regains it gradually, as TCP does."""

    def __init__(self, concurrency: int, patience: Patience) -> None:
        self._concurrency = concurrency
        self._patience = patience
        self._window = float(concurrency)
        self._slowed_at = float("-inf")
        self._slowdowns = 0
        self._throttled_since: float | None = None
        self._failures = 0
        self._lone_failures = 0
        self._reached = False
        self.has_answered = False
        self.resume_at = float("-inf")

    @property
    def in_doubt(self) -> bool:
        return not self.has_answered or self._failures >= _DOUBT_AFTER

    @property
    def limit(self) -> int:
        return 1 if self.in_doubt else int(self._window)

    def answered(self) -> None:
        self.has_answered = self._reached = True
        self._failures = self._lone_failures = self._slowdowns = 0
        self._throttled_since = None
        self._window = min(self._concurrency, self._window + 1 / min(self._window, 16))

    def failed(self, fault: Fault, sent_at: float, sent_alone: bool, now: float) -> str | None:
        """Take note of the fault. Return the reason to give up, if it is time to."""
        if fault.kind is Kind.FATAL or (fault.kind is Kind.FORBIDDEN and not self.has_answered):
            return fault.reason
        if fault.retry_after is not None:
            if fault.retry_after > self._patience.throttled_for:
                return f"The server asks for a wait of {fault.retry_after:,.0f} s ({fault.reason})."
            self._pause_until(now + fault.retry_after)
        self._reached |= fault.kind is not Kind.UNREACHABLE
        if fault.kind is Kind.THROTTLED:
            return self._throttled(fault, sent_at, now)
        self._failures += 1
        if not sent_alone:
            return None
        self._lone_failures += 1
        if self._lone_failures >= self._lone_failures_allowed:
            return f"The last {self._failures} requests all failed. {describe(fault)}"
        if fault.kind in (Kind.PASSING, Kind.UNREACHABLE):
            backoff = (
                self._patience.server_backoff if self.has_answered else self._patience.first_answer_backoff
            )
            self._pause_until(now + backoff.after(self._lone_failures))
        return None

    @property
    def _lone_failures_allowed(self) -> int:
        if self.has_answered:
            return _LONE_FAILURES
        return _LONE_FAILURES_IF_NEVER_ANSWERED if self._reached else _LONE_FAILURES_IF_NEVER_REACHED

    def _throttled(self, fault: Fault, sent_at: float, now: float) -> str | None:
        # Requests that were already in flight at the last slowdown say nothing about the new pace.
        if sent_at >= self._slowed_at:
            self._slowed_at = now
            self._slowdowns += 1
            self._window = max(1.0, self._window / 2)
            if not fault.retry_after:
                self._pause_until(now + self._patience.server_backoff.after(self._slowdowns))
        if self._throttled_since is None:
            self._throttled_since = now
        if self.resume_at - self._throttled_since > self._patience.throttled_for:
            waited = now - self._throttled_since
            return f"The server has throttled every request for {waited:.0f} s ({fault.reason})."
        return None

    def _pause_until(self, moment: float) -> None:
        self.resume_at = max(self.resume_at, moment)


def describe(fault: Fault) -> str:
    """The fault as a sentence. The reasons for passing faults are fragments."""
    if fault.kind in (Kind.REJECTED, Kind.FORBIDDEN, Kind.FATAL):
        return fault.reason
    return f"The last fault: {fault.reason.rstrip('.')}."
