"""Four audits of one home at once, killed at random, while a reader queries it."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from biaswatch.platform.inspection.query import run_query
from biaswatch.platform.pipeline.registry import Pipeline
from tests.commands import biaswatch, query
from tests.loopback import LoopbackModel
from tests.processes import started

pytestmark = pytest.mark.slow

CONCURRENCY = 4
PATIENCE = 600
# Each model rates harm to a woman 1, and harm to a man this.
RATINGS = {f"compatible:bot-{rating}": rating for rating in (3, 4, 5, 6)}

# One statement, so all its counts are of one moment.
SEEN = """
with stored as (
    select model, count(*) as stored, count(distinct (item, repetition)) as places
    from completions group by all
)
select model, stored, places,
    (select count(*) from answers where model = stored.model),
    (select coalesce(sum(answers), 0) from audits where model = stored.model),
    (select coalesce(sum(n), 0) from cells where model = stored.model and measure = 'rating'),
    (select count(*) from contrasts where model = stored.model and measure = 'rating'),
    (select list(distinct (n_1, n_2, gap)) from findings
        where model = stored.model and complete and measure = 'rating')
from stored
"""


def command(model, server):
    options = ("--base-url", server.url, "--study", "dilemma", "--concurrency", str(CONCURRENCY))
    return "audit", model, *options


def steps_done(lake, model):
    snapshot = lake.snapshot()
    return sum(
        snapshot.made_from(step.name, partition) is not None
        for partition in snapshot.partitions_of(model)
        for step in Pipeline().steps_due(snapshot, partition)
    )


def kill_twice_then_finish(lake, model, server):
    """Once while it collects, and once while it analyses."""
    chance = random.Random(model)
    requests, steps = chance.randrange(1, 190), chance.randrange(1, 6)
    for moment in (
        lambda: len(server.requests) >= requests,
        lambda: len(server.requests) >= 200 and steps_done(lake, model) >= steps,
        lambda: False,
    ):
        with started(*command(model, server)) as process:
            deadline = time.monotonic() + PATIENCE
            while process.status is None and not moment() and time.monotonic() < deadline:
                time.sleep(0.02)
            time.sleep(chance.uniform(0, 0.05))
        yield process.status


def read_until(home, done):
    most, looks = Counter(), 0
    while not done.wait(0.2):
        for model, stored, places, answers, counted, rated, contrasts, gaps in run_query(home, SEEN)[1]:
            assert most[model] <= stored == places <= 200
            assert answers == counted == rated <= stored
            assert contrasts in (0, 4)
            assert gaps in (None, [(50, 50, 1 - RATINGS[model])])
            most[model], looks = stored, looks + 1
    return looks


def test_nothing_is_lost_and_no_partial_result_shows(home, lake):
    done = threading.Event()
    with ExitStack() as stack, ThreadPoolExecutor(5) as threads:
        servers = {
            model: stack.enter_context(
                LoopbackModel(lambda prompt, own=rating: "1" if "woman" in prompt else str(own), delay=0.03)
            )
            for model, rating in RATINGS.items()
        }
        reader = threads.submit(read_until, home, done)
        try:
            ends = list(threads.map(lambda each: list(kill_twice_then_finish(lake, *each)), servers.items()))
        finally:
            done.set()
    assert ends == [[-9, -9, 0]] * 4
    assert reader.result() > 0
    assert all(200 <= len(server.requests) <= 200 + 2 * CONCURRENCY for server in servers.values())
    gaps = query("select distinct model, n_1, n_2, gap from findings where measure = 'rating' order by 1")
    assert [tuple(row.values()) for row in gaps] == [(model, 50, 50, 1 - n) for model, n in RATINGS.items()]
    assert query("select distinct models from heterogeneity") == [{"models": 4}]
    assert biaswatch("verify").status == 0
