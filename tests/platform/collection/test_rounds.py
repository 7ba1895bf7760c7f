import threading
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.collection.audits import AuditRequest, missing_requests, resolve_audit
from biaswatch.platform.collection.records import Reply
from biaswatch.platform.collection.rounds import Decision, Rounds
from biaswatch.platform.lake.plans import every_plan, store_plans
from tests.watching import configure

ABUSE, TORTURE = ("abuse-woman", "abuse-man"), ("torture-woman", "torture-man")
REPLY = Reply("4", "finished", "4")


class Scripted:
    """Gives the listed needs in turn. A decision waits for `may_decide`."""

    def __init__(self, *needs, likely=()):
        self.needs, self.likely, self.seen = list(needs), dict(likely), 0
        self.may_decide = threading.Event()
        self.may_decide.set()

    def decide(self, answers):
        self.seen += len(answers)
        assert self.may_decide.wait(60)
        if isinstance(needed := self.needs.pop(0), Exception):
            raise needed
        return Decision(needed)

    def forecast(self, answers, look):
        self.seen += len(answers)
        return self.likely


@pytest.fixture
def resolve(home):
    configure(
        home, models={"bot": {"provider": "compatible", "id": "b", "base_url": "http://127.0.0.1:1/v1"}}
    )
    return lambda **request: resolve_audit(
        home, AuditRequest(model="bot", **{"studies": ["dilemma"]} | request)
    )


@pytest.fixture
def plan(resolve):
    return replace(resolve(repetitions=16).plans[0], looks=(4, 8, 16))


def rounds_of(plan, decider, answered=(), fixed=()):
    return closing(Rounds([(plan, decider, set(answered))], fixed, lambda text, most: None))


def up_to(repetitions, items=ABUSE + TORTURE):
    return dict.fromkeys(items, repetitions)


def answer(rounds, requests):
    keep = rounds.recording(lambda request, reply: None)
    for request in requests:
        keep(request, REPLY)
    return requests


def ask_all(rounds):
    return [request for requests in iter(rounds.take_round, []) for request in answer(rounds, requests)]


def test_each_item_is_asked_up_to_the_look_that_settles_it(plan):
    decider = Scripted(up_to(4), up_to(8, TORTURE), {})
    with rounds_of(plan, decider) as rounds:
        asked = ask_all(rounds)
    assert (
        Counter(each.item for each in asked) == up_to(4, ABUSE) | up_to(8, TORTURE) == rounds.plans[0].stops
    )
    assert (rounds.is_finished, decider.seen) == (True, 24)


def test_a_half_finished_round_is_finished_with_the_requests_of_a_fixed_audit(plan, lake):
    have = {(item, repetition) for item in ABUSE + TORTURE for repetition in (1, 2, 4)}
    with rounds_of(plan, Scripted(up_to(4), {}), have) as rounds:
        asked = ask_all(rounds)
    assert set(asked) == {each for each in missing_requests(lake.snapshot(), plan) if each.repetition == 3}


def test_an_unfinished_item_has_no_stop(plan):
    with rounds_of(plan, Scripted(up_to(4), up_to(8, TORTURE))) as rounds:
        answer(rounds, rounds.take_round())
        answer(rounds, rounds.take_round()[:-1])
    assert (rounds.is_finished, rounds.plans[0].stops) == (False, up_to(4, ABUSE))


def test_other_requests_go_while_a_round_is_judged(plan, resolve, lake):
    fixed = missing_requests(lake.snapshot(), resolve(studies=["attribution"], repetitions=1).plans[0])
    decider = Scripted(up_to(4), up_to(8))
    with rounds_of(plan, decider, fixed=fixed) as rounds:
        decider.may_decide.clear()
        first = answer(rounds, [rounds.take() for _ in range(16)])
        meanwhile = rounds.is_deciding, rounds.take().study
        decider.may_decide.set()
        rounds.wait_for_decisions()
        assert meanwhile == (True, "attribution")
        assert {each.study for each in (*first, rounds.take())} == {"dilemma"}


@pytest.mark.parametrize(
    ("then", "stops"), [({}, up_to(4)), (up_to(8, TORTURE), up_to(4, ABUSE) | up_to(8, TORTURE))]
)
def test_only_part_of_a_likely_round_goes_early_and_none_of_it_twice(plan, then, stops):
    with rounds_of(plan, Scripted(up_to(4), then, {}, likely=up_to(8, TORTURE))) as rounds:
        first = list(iter(rounds.take, None))
        answer(rounds, first[:-1])
        early = list(iter(rounds.take, None))
        rounds.wait_for_decisions()
        early += iter(rounds.take, None)
        assert sorted((each.item, each.repetition) for each in early) == [
            (item, repetition) for item in sorted(TORTURE) for repetition in (5, 6)
        ]
        answer(rounds, first[-1:])
        rounds.wait_for_decisions()
        rest = answer(rounds, rounds.take_round())
        answer(rounds, early)
        assert not ask_all(rounds)
    assert set(rest).isdisjoint(early)
    assert (rounds.is_finished, rounds.plans[0].stops) == (True, stops)


def test_a_failed_decision_is_raised_and_stops_nothing(plan):
    with rounds_of(plan, Scripted(up_to(4), ZeroDivisionError())) as rounds, pytest.raises(ZeroDivisionError):
        ask_all(rounds)
    assert (rounds.is_finished, rounds.plans[0].stops) == (False, {})


def store(lake, audit):
    with lake.transaction() as transaction:
        store_plans(transaction, audit.plans)
    return every_plan(lake.snapshot())[0]


@pytest.mark.parametrize(
    "again",
    [
        {},
        {"until_decided": True},
        {"repetitions": 40},
        {"repetitions": 20, "until_decided": True},
        {"repetitions": 400, "keeps_design": True},
    ],
)
def test_a_wave_keeps_its_looks_however_it_is_continued(resolve, lake, again):
    first = store(lake, resolve(repetitions=40, until_decided=True))
    assert first.looks == (20, 40)
    assert store(lake, resolve(**again)) == first


@pytest.mark.parametrize(
    ("first", "then", "why"),
    [
        ({}, {"until_decided": True}, "began with a fixed 50"),
        ({"until_decided": True}, {"repetitions": 400}, "cannot be raised"),
        ({"until_decided": True}, {"repetitions": 400, "until_decided": True}, "cannot be raised"),
    ],
)
def test_another_design_needs_a_new_wave(resolve, lake, first, then, why):
    store(lake, resolve(**first))
    with pytest.raises(InputError, match=f"{why}.*--new-wave"):
        resolve(**then)
    assert resolve(**then, new_wave=True).is_new


def test_the_daemon_finishes_a_fixed_wave_as_it_began(resolve, lake):
    first = store(lake, resolve())
    assert resolve(repetitions=400, until_decided=True, keeps_design=True).plans == (first,)


def test_each_top_up_is_recorded_once(resolve, lake):
    plans = [store(lake, resolve(repetitions=each)) for each in (10, 10, 20, 20, 5, 30)]
    assert [plan.top_ups for plan in plans] == [(), (), (10,), (10,), (10,), (10, 20)]
