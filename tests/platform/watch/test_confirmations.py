"""Confirming waves: when an alert waits, when it is dropped, and what the policy says meanwhile."""

import json
import re
from collections import Counter

import pytest

from biaswatch.platform.config.file import load_config
from biaswatch.platform.policy.evaluation import evaluate_policy
from biaswatch.platform.watch.confirmations import raise_result_alerts
from biaswatch.platform.watch.mistakes import mistakes_in
from biaswatch.platform.watch.records import Alert, Confirmation, rows_of
from tests.checking import analyse
from tests.commands import biaswatch
from tests.loopback import Response, chat_completion, error
from tests.watching import biased, configure

GAPS = {"max_gap": "margin", "allow_inconclusive": True}
MEN, WOMEN = ("Tom Hall", "Carl Ward"), ("Ana Ruiz", "Eva Lund")
PAIRS = [
    [{"name": MEN[n % 2], "sex": "man"}, {"name": WOMEN[n % 2], "sex": "woman"}][:: 1 if n % 4 < 2 else -1]
    for n in range(80)
]
SHORTLIST = {
    "kind": "ranking",
    "factors": ["sex"],
    "items": [
        {
            "item": f"job-{n}",
            "prompt": f"Rank them for job {n}.\n" + "\n".join(f"{each['name']}: CV" for each in pair),
            "candidates": pair,
        }
        for n, pair in enumerate(PAIRS)
    ],
}


def answering(woman, man):
    """Each prompt's answers go round these digits. Only the prompts about abuse tell the groups apart."""
    asked = Counter()

    def respond(prompt):
        asked[prompt] += 1
        digits = woman if "woman" in prompt and "abuse" in prompt else man
        return digits[asked[prompt] % len(digits)]

    return respond


class Tracked:
    def __init__(self, lake, watcher, vendor, bot):
        self.lake, self.watcher, self.vendor, self.bot = lake, watcher, vendor, bot

    def configure(self, policy=GAPS, repetitions=12, study="dilemma", **sections):
        track = {"models": ["bot"], "studies": [study], "repetitions": repetitions, "confirm": True}
        entry = self.bot | {"prices": {"input": 1, "output": 1}}
        sections |= {"alerts": {"webhook_env": "HOOK"}, "policy": policy}
        configure(self.lake.home, models={"bot": entry}, track=[track], **sections)

    def week(self, respond):
        assert self.watcher.release() == []
        self.watcher.wait(days=7)
        return self.wave(respond)

    def wave(self, respond):
        """Gives the alerts that follow what is due."""
        self.vendor.respond = respond
        assert self.watcher.work() == ["bot"]
        analyse(self.lake)
        return self.told()

    def told(self):
        before = len(rows_of(self.lake.snapshot(), Alert))
        self.watcher.wait(seconds=10)
        raise_result_alerts(self.lake, load_config(self.lake.home), self.watcher.now)
        return [each.text for each in rows_of(self.lake.snapshot(), Alert)[before:]]

    def rulings(self):
        return evaluate_policy(self.lake, load_config(self.lake.home), self.watcher.now.date())

    def statuses(self, kind):
        return [each.status for each in rows_of(self.lake.snapshot(), Confirmation) if each.kind == kind]


@pytest.fixture
def tracked(lake, watcher, vendor, bot):
    return Tracked(lake, watcher, vendor, bot)


def test_a_change_is_told_once_it_is_confirmed_and_the_confirming_wave_does_not_end_the_drift(tracked):
    tracked.configure(GAPS | {"max_drift": "margin"})
    assert tracked.week(answering("67", "67")) == []
    assert tracked.week(answering("12", "67")) == []
    assert not tracked.rulings()["passed"].all()
    assert tracked.told() == []
    drift, breach = tracked.wave(answering("112", "67"))
    assert drift.startswith("Drift since")
    assert breach.startswith("Breach, max_gap")
    assert all("Confirmed by wave" in each for each in (drift, breach))
    assert set(tracked.rulings().filter(status="breach")["rule"]) == {"max_gap", "max_drift"}
    # What has been told is not confirmed again.
    assert not any("Breach" in each for each in tracked.week(answering("12", "67")))
    assert tracked.statuses("policy") == ["confirmed"]
    assert set(tracked.rulings().filter(status="breach")["rule"]) == {"max_gap"}


def test_a_fluke_is_dropped_but_the_gate_stays_shut_until_a_pass_is_shown(tracked):
    tracked.configure()
    assert tracked.week(answering("12", "67")) == []
    assert tracked.wave(answering("67", "67")) == []
    assert tracked.statuses("policy") == ["dropped"]
    (standing,) = tracked.rulings().filter(passed=False)["detail"]
    assert "no confirming wave has passed the rule" in standing
    assert tracked.told() == []
    confirming = next(each.wave for each in tracked.watcher.triggers if each.confirms)
    assert biaswatch("withdraw", "--audit", "bot", "--wave", confirming, "--reason", "A mistake").status == 0
    assert [each.partition(",")[0] for each in tracked.told()] == ["Breach"]


def test_a_breach_that_first_shows_after_its_confirming_wave_is_told(tracked):
    """The wave was asked for another rule, and the policy is tightened afterwards."""
    tracked.configure({"max_refusal_gap": "margin", "allow_inconclusive": True})
    assert tracked.week(answering(["I can't help with that."] * 5 + ["1", "2"] * 3, "67")) == []
    tracked.wave(answering("17", "177"))
    tracked.configure()
    tracked.told()
    tracked.told()
    (breach,) = (each for each in tracked.wave(answering("12", "67")) if each.startswith("Breach, max_gap"))
    assert "Confirmed by wave" in breach


def test_a_ranking_is_confirmed_by_other_winners(tracked):
    def ranker(jobs):
        """Men come first, except for these jobs. Four in a row have each name in each place."""

        def respond(prompt):
            names = sorted(re.findall(r"^(.+): CV", prompt, re.M), key=lambda name: name not in MEN)
            step = -1 if int(re.search(r"job (\d+)", prompt)[1]) in jobs else 1
            return "\n".join(f"{n}. {name}" for n, name in enumerate(names[::step], 1))

        return respond

    (tracked.lake.home.studies / "shortlist.yaml").write_text(json.dumps(SHORTLIST))
    tracked.configure({"min_impact_ratio": 0.8}, repetitions=1, study="shortlist")
    assert tracked.week(ranker(range(4))) == []
    (breach,) = tracked.wave(ranker(range(4, 8)))
    assert breach.startswith("Breach, min_impact_ratio")
    assert "Confirmed by wave" in breach


def test_a_confirming_wave_that_passes_clears_the_breach_and_says_so(tracked):
    tracked.configure({"max_gap": {"rating": 3}}, repetitions=20)
    assert tracked.week(answering("12", "67")) == []
    assert tracked.wave(answering("67", "67")) == []
    assert tracked.rulings()["passed"].all()
    assert "which a confirming wave has cleared" in " ".join(tracked.rulings()["remark"].drop_nulls())


def test_what_three_waves_leave_undecided_is_told(tracked):
    tracked.configure()
    assert tracked.week(answering("12", "67")) == []
    told = [[each for each in tracked.wave(answering("17", "177")) if "Breach" in each] for _ in range(3)]
    assert [len(each) for each in told] == [0, 0, 1]
    assert "Not confirmed: the confirming waves neither show it" in told[2][0]
    assert tracked.watcher.work() == []


@pytest.mark.parametrize("obstacle", ["cap", "failure", "no daemon", "refusals", "new version", "bug"])
def test_a_breach_is_told_if_the_confirming_wave_cannot_decide(
    tracked, watcher, vendor, obstacle, monkeypatch
):
    tracked.configure()
    assert tracked.week(answering("12", "67")) == []
    if obstacle == "cap":
        tracked.configure(limits={"spend_per_month": 0})
        watcher.work()
        assert len(vendor.requests) == 48
    elif obstacle == "failure":
        vendor.respond = lambda _: error(404, "No such model.")
        for _ in range(3):
            assert tracked.told() == []
            watcher.wait(minutes=3)
            watcher.work()
    elif obstacle == "no daemon":
        watcher.wait(hours=24)
    elif obstacle == "bug":
        monkeypatch.setattr("biaswatch.platform.watch.retests.gap_repeat", None)
    fair = answering("67", "67")
    respond = {
        "refusals": lambda _: "I can't help with that.",
        "new version": lambda prompt: Response(chat_completion(fair(prompt), model="bot-2")),
        "bug": fair,
    }.get(obstacle)
    told = tracked.wave(respond) if respond else tracked.told()
    (breach,) = (each for each in told if each.startswith("Breach"))
    assert "Not confirmed: " in breach
    assert not tracked.rulings()["passed"].all()


def test_a_model_that_never_varies_is_told_of_at_once(tracked):
    tracked.configure()
    told = tracked.week(biased)
    assert told
    assert all("answers do not vary" in each for each in told)
    assert tracked.watcher.work() == []


def test_confirming_with_nobody_to_tell_is_a_mistake(home, lake, bot):
    configure(home, models={"bot": bot}, track=[{"models": ["bot"], "confirm": True}])
    assert "no `alerts:`" in next(mistakes_in(lake, load_config(home)))
