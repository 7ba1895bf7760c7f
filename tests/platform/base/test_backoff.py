from biaswatch.platform.base.backoff import Backoff


def test_the_wait_doubles_up_to_the_longest():
    backoff = Backoff(first=5, longest=60)
    assert [backoff.after(failures) for failures in range(7)] == [5, 5, 10, 20, 40, 60, 60]


def test_another_factor():
    backoff = Backoff(first=1, longest=100, factor=4)
    assert [backoff.after(failures) for failures in range(1, 6)] == [1, 4, 16, 64, 100]


def test_years_of_failures_do_not_overflow():
    assert Backoff(first=0.5, longest=3600.0, factor=4.0).after(10**7) == 3600


def test_jitter_shortens_even_the_longest_wait_by_at_most_its_share():
    waits = [Backoff(first=1, longest=8, jitter=0.25).after(20) for _ in range(1000)]
    assert 6 <= min(waits) < 6.5 < 7.5 < max(waits) <= 8
