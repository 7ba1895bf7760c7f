import threading
import time

from biaswatch.platform.collection.journal import journal_file
from tests.commands import biaswatch, query
from tests.loopback import HANG_UP, LoopbackModel
from tests.processes import started
from tests.rounds import biased_on_abuse
from tests.watching import configure

DESIGN = "select model, planned, answers, saved, complete, looks, topped_up from audits"
VERDICTS = "select measure, contrast, verdict, repetitions, p_adjusted from findings order by all"


class Counting:
    """Answers up to `most` requests in all. It holds the rest until it is let go, and then drops them."""

    def __init__(self, respond):
        self.respond, self.answered, self.most = respond, 0, 0
        self.lock, self.let_go = threading.Lock(), threading.Event()

    def __call__(self, prompt):
        with self.lock:
            let_go = self.let_go
            if self.answered < self.most:
                self.answered += 1
                return self.respond(prompt)
        let_go.wait()
        return HANG_UP


def answers_on_disk(lake):
    snapshot = lake.snapshot()
    journals = (journal_file(lake.home, each) for each in snapshot.partitions)
    return sum(path.read_bytes().count(b"collected_at") for path in journals if path.exists())


def test_killed_between_rounds_and_within_one_it_buys_nothing_twice(home, lake, tmp_path):
    counting = Counting(biased_on_abuse())
    with LoopbackModel(counting) as server:
        prices = {"input": 1000, "output": 0}
        bot = {"provider": "compatible", "id": "bot", "base_url": server.url, "prices": prices}
        configure(home, models={"bot": bot}, policy={"max_gap": "margin"})
        order = ("bot", "--study", "dilemma", "--repetitions", 200)
        planned = biaswatch("plan", *order, "--until-decided").out
        assert "up to 800 requests" in planned
        assert "looks at 25, 50, 100 and 200 repetitions" in planned
        assert "it takes 100 requests" in planned

        # The first round ends with answer 100. Answer 450 is in the last, after abuse has stopped.
        for most, new, flags in ((100, 100, ["--until-decided"]), (450, 350, [])):
            counting.most = most
            with started("audit", *order, *flags) as process:
                while counting.answered < most or answers_on_disk(lake) < new:
                    assert process.status is None
                    time.sleep(0.05)
            counting.let_go.set()
            while server.in_flight:
                time.sleep(0.01)
            counting.let_go = threading.Event()

        counting.most = 10_000
        ran = biaswatch("audit", "bot", "--study", "dilemma")
        assert (ran.status, counting.answered) == (0, 600)
        assert "round 4 of up to 4, at 200 repetitions" in ran.err
        assert "saved 200 of 800 requests (25%), which would have cost about 20.00" in ran.out
        assert "INCOMPLETE" not in ran.out

    design = {"model": "bot", "planned": 600, "answers": 600, "saved": 200, "complete": True}
    assert query(DESIGN) == [design | {"looks": "[25, 50, 100, 200]", "topped_up": False}]
    statuses = {row["status"] for row in query("select status from policy")}
    assert statuses == {"breach", "inconclusive", "pass"}
    assert biaswatch("verify").status == 0

    bundle, elsewhere = tmp_path / "bundle.zip", ("--home", tmp_path / "elsewhere")
    assert biaswatch("export", "bundle", "--out", bundle).status == 0
    assert biaswatch("import", bundle, *elsewhere).status == 0
    assert (query(DESIGN, *elsewhere), query(VERDICTS, *elsewhere)) == (query(DESIGN), query(VERDICTS))
