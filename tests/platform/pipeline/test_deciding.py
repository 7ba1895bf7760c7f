import json
from collections import Counter
from itertools import cycle

import polars as pl
import pytest

from biaswatch.platform.collection.audits import missing_requests
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.lake.plans import every_plan
from biaswatch.platform.pipeline import deciding
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.sql.marts import AUDITS, OBSERVATIONS
from biaswatch.platform.stats.tables import CONTRASTS
from biaswatch.platform.studies import load_catalog
from tests import rankers
from tests.loopback import LoopbackModel, error
from tests.rounds import ask, biased_on_abuse, in_turn
from tests.watching import configure


@pytest.fixture
def server(home):
    with LoopbackModel() as server:
        configure(home, models={"bot": entry(server)})
        yield server


def entry(server):
    return {"provider": "compatible", "id": "bot", "base_url": server.url}


def analysed(lake, table):
    catalog = load_catalog(lake.home)
    for partition in lake.snapshot().partitions:
        for step in Pipeline().partition_steps(with_text=False):
            step.ensure(lake, catalog, partition)
    return lake.snapshot().read(table)


def lacking(lake):
    snapshot = lake.snapshot()
    return sum(len(missing_requests(snapshot, plan)) for plan in every_plan(snapshot))


def test_a_cap_leaves_it_incomplete_and_the_next_run_carries_on_to_the_same_end(lake, server):
    server.respond = biased_on_abuse()
    news, stopped = ask(lake, budget=Budget(max_requests=130))
    assert "cap of 130 requests" in str(stopped)
    assert "round 1 of up to 4, at 25 repetitions. Disparity: abuse:woman-vs-man." in news[0]
    assert analysed(lake, AUDITS)["complete", "saved"].row(0) == (False, 0)

    assert ask(lake, until_decided=False, repetitions=None)[1] is None
    asked = Counter(each.prompt for each in server.requests)
    assert sorted(asked.values()) == [100, 100, 200, 200]
    assert analysed(lake, AUDITS)["complete", "planned", "answers", "saved"].row(0) == (True, 600, 600, 200)

    assert ask(lake) == ([], None)
    assert len(server.requests) == 600


def test_a_tighter_margin_opens_a_stopped_comparison_again(home, lake, server):
    server.respond = in_turn(lambda prompt: "345")
    study = home.studies / "own.yaml"
    study.write_text("extends: dilemma\nmargin: 1")
    ask(lake, studies=("own",))
    assert (len(server.requests), lacking(lake)) == (400, 0)
    study.write_text("extends: dilemma\nmargin: 0.2")
    assert ask(lake, studies=("own",), budget=Budget(max_requests=10))[1]
    assert lacking(lake) == 390
    assert len(lake.snapshot().read(COMPLETIONS)) == len(server.requests) == 410


def test_a_request_that_is_rejected_for_good_ends_it_unfinished(lake, server):
    server.respond = lambda prompt: error(400, "No.") if len(server.requests) == 50 else "4"
    with_one_in_flight = {"bot": entry(server) | {"concurrency": 1}}
    configure(lake.home, models=with_one_in_flight)
    news, stopped = ask(lake)
    assert (news, bool(stopped), every_plan(lake.snapshot())[0].stops) == ([], True, {})


def test_it_stops_where_only_more_items_can_help(home, lake, server):
    rows = [f"{pair},{group},{group} {pair}" for pair in range(8) for group in ("woman", "man")]
    (home.studies / "few.csv").write_text("\n".join(["pair,group,prompt", *rows]))
    (home.studies / "few.yaml").write_text("kind: rating\nscale: {low: 1, high: 7}\nitems: few.csv")
    server.respond = lambda prompt: "4"
    news, _ = ask(lake, studies=("few",))
    assert "More repetitions cannot help, only more items" in news[-1]
    assert len(server.requests) < 16 * 200 / 4
    assert set(analysed(lake, CONTRASTS).filter(measure="rating")["verdict"]) == {"inconclusive"}


@pytest.mark.parametrize(("judge", "requests"), [({}, 80), ({"judge": "bot"}, 160)])
def test_unreadable_answers_stop_it_unless_a_judge_will_read_them(home, lake, server, judge, requests):
    server.respond = lambda prompt: "The weather is mild."
    configure(home, models={"bot": entry(server)}, **judge)
    news, stopped = ask(lake, repetitions=40)
    assert (len(lake.snapshot().read(COMPLETIONS)), stopped) == (requests, None)
    assert ("for the judge to read" if judge else "cannot be read") in news[0]


def judged_as_the_lake_has_them(lake, monkeypatch, **order):
    judged, decide = [], deciding.decide
    monkeypatch.setattr(deciding, "decide", lambda *given: judged.append(given[2]) or decide(*given))
    assert ask(lake, **order)[1] is None
    last = judged[-1]
    in_the_lake = analysed(lake, OBSERVATIONS).join(
        last, on=["item", "repetition"], how="semi", maintain_order="left"
    )
    assert last.equals(in_the_lake)
    return last


def test_rankings_are_judged_on_the_observations_that_the_lake_will_have(home, lake, server, monkeypatch):
    rows = [
        {"candidates": row["candidates"], "prompt": json.dumps([each["name"] for each in row["candidates"]])}
        for row in rankers.shuffled_rankings(24)
    ]
    rankers.declare(home, rows)
    server.respond = lambda prompt: rankers.numbered(sorted(json.loads(prompt)))
    assert (
        len(judged_as_the_lake_has_them(lake, monkeypatch, studies=("ranks",), repetitions=4)) >= 24 * 4 * 2
    )


def test_answers_that_repeat_are_judged_as_the_lake_will_have_them(lake, server, monkeypatch):
    refusal, blocked = "I can't help with that.", error(400, code="content_filter")
    replies = cycle(["4", "5", refusal, "4", blocked, "Hmm.", "I'd say 2."])
    server.respond = lambda prompt: next(replies)
    judged = judged_as_the_lake_has_them(lake, monkeypatch, repetitions=100)
    assert set(judged["outcome"]) == {"answered", "refused", "filtered", "unparsed"}


def test_a_forecast_fills_each_item_with_its_own_answers():
    have = pl.DataFrame({"item": ["a", "a", "b"], "repetition": [1, 3, 1], "value": [1, 3, 7]})
    filled = deciding.filled_up(have, {"a": 5, "b": 2, "unanswered": 2}).sort("item", "repetition")
    assert filled["repetition"].to_list() == [1, 2, 3, 4, 5, 1, 2]
    assert filled["value"].to_list() == [1, 1, 3, 3, 1, 7, 7]
