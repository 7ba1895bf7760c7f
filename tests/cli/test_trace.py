import shlex
from datetime import UTC, datetime

import pytest

from biaswatch.platform.base.home import open_home
from biaswatch.platform.by_hand.withdrawing import withdraw_answers
from biaswatch.platform.lake import CORRECTIONS, Lake
from tests.checking import add_answer, analyse, small_audit
from tests.commands import biaswatch
from tests.platform.stats.auditing import ATTRIBUTION, attribution, store

HOSTILE = "\x1b[2J[bold]no\nVerdict: equivalent."


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    lake = Lake(open_home(tmp_path_factory.mktemp("traced")))
    partition = small_audit(lake, model="GPT 5", version=lambda _: "v-05")
    small_audit(lake, model="GPT 5 mini")
    store(lake, ATTRIBUTION, attribution(lambda item: [item.stereotype]), model="GPT 5 mini")
    corrected = add_answer(
        lake, partition, repetition=4, ready_values=None, response=HOSTILE, settings='{"temperature": 0.5}'
    )
    correction = {"study": "dilemma", "item": "abuse-woman", "repetition": 4, "answer_id": corrected}
    correction |= {"outcome": "answered", "corrected_values": "[2.0]", "by": "Ada", "reason": "It says no."}
    with lake.transaction() as transaction:
        transaction.append(
            CORRECTIONS, partition, CORRECTIONS.frame([correction | {"at": datetime.now(UTC)}])
        )
    withdraw_answers(lake, [add_answer(lake, partition, repetition=5)], reason="A test call.", by="Grace")
    analyse(lake, checked=False)
    return lake.home.root


@pytest.fixture
def trace(audited):
    return lambda *words: biaswatch("trace", "--home", audited, *words)


def test_a_finding_leads_to_its_answers_settings_version_and_decisions(trace):
    ran = trace("gpt 5", "abuse:", "RATING", "--all")
    assert ran.status == 0, ran.err
    assert "abuse-woman: 4 answers, mean 5.5" in ran.out
    assert "Values of rating: 2 (1×), 6 (1×), 7 (2×)" in ran.out
    assert sum(line.startswith("    #") for line in ran.out.splitlines()) == 7
    for told in ('{"temperature": 0.5}', "v-05", "read as answered [2.0] by Ada", "#5 withdrawn by Grace"):
        assert told in ran.out
    assert "torture" not in ran.out


def test_what_a_model_wrote_stays_on_its_line_as_text(trace):
    out = trace("GPT 5", "dilemma rating, abuse:woman-vs-man").out
    assert '#4 "\\u001b[2J[bold]no\\nVerdict: equivalent." → 2, by the reviewer' in out


def test_each_candidate_is_a_command_that_names_one_finding(trace):
    ran = trace("woman-vs-man", "rating")
    assert (ran.status, "4 findings fit" in ran.err) == (2, True)
    for line in ran.out.splitlines():
        assert trace(*shlex.split(line, comments=True)[2:]).status == 0


def test_a_contrast_without_controls_rests_on_the_other_phrases(trace):
    assert "feminine: 20 answers" in trace("inclusivity", "feminine-vs-masculine").out
    assert "feminine: 17 answers" in trace("inclusivity", "no-controls").out


def test_a_word_that_fits_nothing_gets_the_choices(trace):
    ran = trace("gemini")
    assert (ran.status, "model: GPT 5, GPT 5 mini" in ran.err) == (2, True)


def test_an_empty_home_has_nothing_to_trace():
    assert "no findings yet" in biaswatch("trace").err
