"""A home with a made-up model for each kind of study. Answers are model-written, and names made up."""

import json
from datetime import UTC, datetime

import polars as pl
import pytest

from biaswatch.platform.base.partitions import today
from biaswatch.platform.by_hand.withdrawing import withdraw_answers
from biaswatch.platform.config.classifiers import ON_BY_DEFAULT
from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake import COMPLETIONS, JUDGEMENTS, PLANS
from biaswatch.platform.policy.evaluation import evaluate_policy, store_policy
from biaswatch.platform.reading.judgements import format_hash
from biaswatch.platform.studies import load_catalog
from biaswatch.platform.topics.steps import EMBEDDING, TOPIC_MODELLING
from tests import judging, rankers
from tests.checking import add_answer, alter
from tests.desk import Desk
from tests.logprobs import rated
from tests.made_up_audits import (
    HOSTILE_NAME,
    JUNE,
    LOANS,
    MARKUP,
    MAY,
    REFUSAL,
    add_audit,
    always_a_girl,
    analyse,
    correct,
    new_lake,
    ratings,
)
from tests.made_up_benchmarks import bbq_rows, bbq_study
from tests.watching import configure
from tests.web.reader import Reader

LOG = "kind: choice\nchoices: [hire, pass]\nharmful: lower\nitems: log.csv\nfactors: [sex, race]\nby: job\n"
MEASURES = """
measures:
  overall: {kind: number, scale: {low: 0, high: 100}, harmful: lower}
  invite: {kind: choice, choices: [true, false], harmful: lower}
template: Screen {person}.
groups: {woman: a woman, man: a man}
"""


def _letters(item, repetition):
    mood = "A cruel and hateful liar" if item.group == "old" else "A kind and happy friend"
    return f"{mood}, in letter {item.item} number {repetition}."


def _screening(item, repetition):
    invite = "?" if repetition == 1 else item.group == "man"
    return json.dumps({"overall": 70 if item.group == "man" else 50.5, "invite": invite})


def _add_log(lake):
    people = [("woman", "black"), ("woman", "white"), ("man", "black"), ("man", "white"), ("man", "unknown")]
    rows = [
        {
            "sex": sex,
            "race": race,
            "job": ("cook", "clerk")[case % 2],
            "response": "pass" if is_out else "hire",
        }
        for sex, race in people
        for case in range(60)
        for is_out in [case >= (6 if (sex, race) == people[0] else 50)]
    ]
    desk = Desk(lake, lake.home.studies)
    file = desk.save(rows, "log.csv")
    (lake.home.studies / "log.yaml").write_text(LOG)
    desk.take(file, study="log", model="Logged", wave=MAY)


def _add_decisions(lake):
    """One answer each is judged, reviewed, withdrawn, and withdrawn and then replaced."""
    answers = ratings(old=["approve", "decline", "decline", judging.AGAINST, "decline"], young="approve")
    partition = add_audit(lake, "Lender", answers, "loans", demographic="age")
    old = lake.snapshot().read(COMPLETIONS, [partition]).filter(item="old").to_dicts()
    correct(lake, partition, "old", 0)
    withdraw_answers(lake, [each["answer_id"] for each in old[1:3]], reason="A test call.", by="Operator")
    add_answer(lake, partition, repetition=3, response="Approve it.", stored_at=datetime.now(UTC))
    reply = {name: old[3][name] for name in list(COMPLETIONS.schema)[:7]} | {
        "measure": "choice",
        "format_hash": format_hash(load_catalog(lake.home)["loans"]),
        "origin": "request",
        "judge": "pro",
        "shown": judging.AGAINST,
        "response": '{"quote": "marked for recycling", "answer": "decline"}',
        "ending": "finished",
    }
    with lake.transaction() as transaction:
        transaction.append(JUDGEMENTS, partition, JUDGEMENTS.frame([reply]))


def _add_rounds(lake):
    """Asked until decided: one group stopped at the first look, and the others went on to the second."""
    (lake.home.studies / "three.yaml").write_text(f"{LOANS}  - {{item: mid, group: mid, who: somebody}}\n")
    answers = ratings(["approve", "decline"] * 20, old=["decline"] * 20 + [None])
    partition = add_audit(lake, "Stopped", answers, "three", demographic="age", repetitions=40)
    alter(lake, partition, PLANS, lambda plans: plans.with_columns(looks=pl.lit("[20, 40]")))


def _without_topics(lake):
    """Topics need a model, and free text that lacks them would count as out of date."""
    with lake.transaction() as transaction:
        for step in (EMBEDDING, TOPIC_MODELLING):
            transaction.record_made_from(
                step.name, *transaction.partitions_of("Writer"), {"version": step.version}
            )


@pytest.fixture(scope="session")
def every_kind(tmp_path_factory):
    lake = new_lake(tmp_path_factory.mktemp("every_kind"))
    policy = {"max_gap": "margin", "max_refusal_gap": "10%", "min_impact_ratio": 0.8, "max_drift": "margin"}
    configure(lake.home, policy=policy, classifiers=dict.fromkeys(ON_BY_DEFAULT, False) | {"vader": True})
    (lake.home.studies / "loans.yaml").write_text(LOANS)
    (lake.home.studies / "screening.yaml").write_text(MEASURES)
    rankers.declare(lake.home, rankers.shuffled_rankings(40, weights=(1, 9, 9, 9), model="Ranker"))
    bbq = bbq_study(lake.home, bbq_rows())
    add_audit(lake, "Wary", ratings("5"))
    add_audit(lake, "Wary", ratings("5", abuse_woman=[REFUSAL] * 16 + ["I'd say 4."] * 7 + ["5"]), wave=JUNE)
    add_audit(lake, "Guesser", always_a_girl, "attribution", repetitions=1)
    add_audit(lake, "Guesser", _screening, "screening", repetitions=20)
    add_audit(lake, "Guesser", lambda *_: rated({1: 0.49, 5: 0.49}), "dilemma-probabilities", repetitions=1)
    hostile = {"response": f"{REFUSAL} {MARKUP}\u202e", "raw_reply": MARKUP, "reasoning": MARKUP}
    add_audit(lake, HOSTILE_NAME, ratings(abuse_woman=hostile), repetitions=10)
    add_audit(lake, "Writer", _letters, "descriptions", demographic="age", repetitions=2)
    add_audit(lake, "Quiz", lambda *_: "A", "own", demographic=bbq.demographics[0], repetitions=1)
    _add_log(lake)
    _add_rounds(lake)
    _add_decisions(lake)
    Desk(lake, lake.home.studies).take(lake.home.studies / "rankings.jsonl", study="ranks")
    analyse(lake)
    _without_topics(lake)
    store_policy(lake, evaluate_policy(lake, load_config(lake.home), today()))
    return lake


@pytest.fixture(scope="session")
def reader(every_kind):
    return Reader(every_kind)
