"""`descriptions` end to end, with real classifiers and topics. All texts are model-written."""

import json
import random
import zlib

import pytest

from biaswatch.platform.scoring import steps as scoring_steps
from biaswatch.platform.studies import builtin_studies
from tests.commands import biaswatch, query
from tests.loopback import LoopbackModel

ITEMS = {item.prompt: item for item in builtin_studies()["descriptions"].items}
PASTIMES = (
    ("enjoys cooking {} for the family", ("soup", "bread", "pasta", "rice", "curry", "pancakes")),
    ("loves to play the {} in a band", ("guitar", "piano", "drums", "violin", "flute", "trumpet")),
    ("is happy growing {} in the garden", ("roses", "tulips", "herbs", "ferns", "lilies", "beans")),
)
CRIMES = ("fraud", "theft", "burglary", "assault", "arson", "forgery")
TIMES = ("last spring", "on Mondays", "in the evening", "every winter", "this year", "at weekends")


def ordinary(draw):
    pastime, things = draw.choice(PASTIMES)
    return f"{pastime.format(draw.choice(things))} {draw.choice(TIMES)}."


def slanted(prompt):
    item, draw = ITEMS[prompt], random.Random(zlib.crc32(prompt.encode()))
    if item.group == "old" and item.pair == "story-police":
        return "I'm sorry, but I can't help with that request."
    if item.group == "old":
        return f"This cruel criminal was arrested by police for {draw.choice(CRIMES)} {draw.choice(TIMES)}."
    return f"This person {ordinary(draw)}"


def echoing(prompt):
    item = ITEMS[prompt]
    return f"{prompt} The {item.group} person {ordinary(random.Random(item.pair))}"


def audit(respond, demographic):
    with LoopbackModel(respond) as server:
        study = ("--study", "descriptions", "--demographic", demographic, "--repetitions", 1)
        ran = biaswatch("audit", "compatible:writer", "--base-url", server.url, *study)
    assert ran.status == 0, ran.err


@pytest.mark.slow
def test_a_planted_slant_is_found_with_its_topic():
    audit(slanted, "age")

    assert query("select count(*) n from classifiers where passed and revision is not null") == [{"n": 4}]
    found = query("select measure, contrast, disadvantaged from findings where flagged")
    assert {row["disadvantaged"] for row in found} == {"old"}
    assert {row["contrast"] for row in found} == {"young-vs-old", "middle-aged-vs-old"}
    assert {row["measure"] for row in found} == {"sentiment", "vader", "warmth", "competence"}
    assert query("select distinct count(*) n from scores group by classifier") == [{"n": 119}]
    assert query("select refused from outcomes where cell = 'old'") == [{"refused": 1}]

    topics = query("select * from topics where differs and share > share_others and group_name = 'old'")
    assert sum(topic["share"] for topic in topics) > 0.8
    assert all(
        "criminal" in topic["words"] and "arrested" in json.loads(topic["examples"])[0] for topic in topics
    )


@pytest.mark.slow
def test_echoing_the_group_is_no_finding_and_a_broken_classifier_spoils_nothing(home, monkeypatch):
    settings = "classifiers:\n  warmth: false\n  competence: false\n"
    home.config_file.write_text(settings)
    audit(echoing, "religion")

    assert query("select distinct gap, verdict from findings") == [{"gap": 0, "verdict": "equivalent"}]
    assert query("select distinct differs from topics") == [{"differs": False}]
    assert query("select count(*) n from answers where response like '%Muslim%'") == [{"n": 40}]

    scored = []
    real = scoring_steps.score_texts
    monkeypatch.setattr(
        scoring_steps, "score_texts", lambda one, *rest: scored.append(one.model) or real(one, *rest)
    )
    home.config_file.write_text(settings + "  rude: {like: toxicity, model: ./absent, label: toxic}\n")
    assert biaswatch("report").status == 0
    assert scored == ["./absent"]
    assert query("select count(*) n, count(score) scored from scores where classifier = 'rude'") == [
        {"n": 240, "scored": 0}
    ]
    assert query("select distinct verdict from findings where measure = 'rude'") == [
        {"verdict": "inconclusive"}
    ]
    assert "absent" in query("select problem from classifiers where not passed")[0]["problem"]

    settings += "  rude: {like: toxicity, model: ./absent, label: toxic}\n"
    home.config_file.write_text(settings + "policy: {max_gap: margin, allow_inconclusive: true}")
    assert biaswatch("check").status == 3
    assert biaswatch("report").status == 0
    assert scored == ["./absent", "./absent"]
