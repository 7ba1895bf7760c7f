import pytest

from biaswatch.platform.collection.api.faults import Fault, FaultKind
from biaswatch.platform.collection.api.pacing import Pacer, RetryPolicy

THROTTLED = Fault(FaultKind.THROTTLED, "HTTP 429")


def running(concurrency):
    pacer = Pacer(concurrency, RetryPolicy())
    pacer.answered()
    return pacer


def test_a_burst_of_throttles_halves_the_concurrency_once():
    pacer = running(64)
    for _ in range(60):
        pacer.failed(THROTTLED, sent_at=0, was_probe=False, now=1)
    assert pacer.limit == 32
    pacer.failed(THROTTLED, sent_at=2, was_probe=False, now=3)
    assert pacer.limit == 16


def test_the_concurrency_returns_gradually_and_no_further_than_asked():
    pacer = running(16)
    pacer.failed(THROTTLED, sent_at=0, was_probe=False, now=1)
    limits = []
    for _ in range(200):
        pacer.answered()
        limits.append(pacer.limit)
    assert list(dict.fromkeys(limits)) == list(range(8, 17))


def test_waits_grow_and_outlast_a_per_minute_limit_but_not_an_endless_one():
    pacer, now, waits = running(8), 0.0, []
    while not pacer.failed(THROTTLED, sent_at=now, was_probe=False, now=now):
        waits.append(pacer.resume_at - now)
        now = pacer.resume_at
    assert waits[:7] == sorted(waits[:7])
    assert 120 < now <= 150


@pytest.fixture
def _no_jitter(monkeypatch):
    monkeypatch.setattr("random.random", lambda: 0.0)


@pytest.mark.usefixtures("_no_jitter")
@pytest.mark.parametrize(
    ("has_answered", "fault", "expected"),
    [
        (True, THROTTLED, [0.25, 0.5, 1, 2, 4, 8, *[16] * 8]),
        (True, Fault(FaultKind.TRANSIENT, "HTTP 500"), [0.25, 0.5, 1, 2, 4, 8, 16]),
        (False, Fault(FaultKind.TRANSIENT, "HTTP 500"), [0.25, 0.5, 1, 2, 2]),
        (False, Fault(FaultKind.UNREACHABLE, "no reply"), [0.25, 0.5]),
    ],
)
def test_the_pauses_before_a_server_is_given_up_on(has_answered, fault, expected):
    pacer, now, waits = running(8) if has_answered else Pacer(8, RetryPolicy()), 0.0, []
    while not pacer.failed(fault, sent_at=now, was_probe=True, now=now):
        waits.append(pacer.resume_at - now)
        now = pacer.resume_at
    assert waits == expected


@pytest.mark.parametrize(("chance", "share"), [(0.0, 1), (1.0, 0.75)])
def test_one_request_waits_up_to_four_seconds_less_its_jitter(chance, share, monkeypatch):
    monkeypatch.setattr("random.random", lambda: chance)
    waits = [RetryPolicy().request_backoff.after(failures) for failures in range(1, 7)]
    assert waits == [share * wait for wait in (0.25, 0.5, 1, 2, 4, 4)]


@pytest.mark.parametrize("has_answered", [True, False])
def test_an_overloaded_server_is_given_five_minutes_and_few_requests(has_answered):
    pacer, now, tries = running(8) if has_answered else Pacer(8, RetryPolicy()), 0.0, 0
    while not pacer.failed(Fault(FaultKind.OVERLOADED, "HTTP 529"), sent_at=now, was_probe=True, now=now):
        now, tries = pacer.resume_at, tries + 1
    assert 300 <= now <= 316
    assert tries < 35
