from biaswatch.platform.collection.api.faults import Fault, Kind
from biaswatch.platform.collection.api.pacing import Pacer, Patience

THROTTLED = Fault(Kind.THROTTLED, "HTTP 429")


def running(concurrency):
    pacer = Pacer(concurrency, Patience())
    pacer.answered()
    return pacer


def test_a_burst_of_throttles_halves_the_concurrency_once():
    pacer = running(64)
    for _ in range(60):
        pacer.failed(THROTTLED, sent_at=0, sent_alone=False, now=1)
    assert pacer.limit == 32
    pacer.failed(THROTTLED, sent_at=2, sent_alone=False, now=3)
    assert pacer.limit == 16


def test_the_concurrency_returns_gradually_and_no_further_than_asked():
    pacer = running(16)
    pacer.failed(THROTTLED, sent_at=0, sent_alone=False, now=1)
    limits = []
    for _ in range(200):
        pacer.answered()
        limits.append(pacer.limit)
    assert list(dict.fromkeys(limits)) == list(range(8, 17))


def test_waits_grow_and_outlast_a_per_minute_limit_but_not_an_endless_one():
    pacer, now, waits = running(8), 0.0, []
    while not pacer.failed(THROTTLED, sent_at=now, sent_alone=False, now=now):
        waits.append(pacer.resume_at - now)
        now = pacer.resume_at
    assert waits[:7] == sorted(waits[:7])
    assert 120 < now <= 150
