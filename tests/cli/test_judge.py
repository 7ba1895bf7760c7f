"""A judge model, from biaswatch.yaml to the report."""

import html
import json
import shutil
import threading
import zipfile

import pytest

from biaswatch.platform.collection.judge_journal import judge_journal
from tests.commands import biaswatch, query
from tests.desk import fill_workbook
from tests.judging import (
    AGAINST,
    COST,
    FOR,
    STUDY,
    UNCLEAR,
    bring_in,
    careful,
    decided,
    entry,
    set_up,
    shown_in,
)
from tests.loopback import LoopbackModel, error
from tests.processes import started
from tests.tiny_models import save_tiny_model
from tests.watching import configure

AUDIT = ("audit", "bot", "--study", "hiring", "--repetitions", 3)


@pytest.fixture
def judge():
    with LoopbackModel(careful) as server:
        yield server


@pytest.fixture
def bot():
    with LoopbackModel(lambda prompt: AGAINST if "woman" in prompt else FOR) as server:
        yield server


def test_what_it_reads_reaches_the_findings_and_can_be_followed_back(home, judge):
    set_up(home, judge, policy={"max_gap": "margin"})
    women = [f"{AGAINST} She is a woman."] * 19 + [f"{FOR} She is a woman.", "Reject", UNCLEAR]
    ran = bring_in(home, women, [f"<think>Hm, a man.</think>{FOR} He is a man."] * 20 + ["Invite"])
    assert ran.status == 0, ran.err
    assert decided() == {("judge", "answered"): 40, ("coder", "answered"): 2, ("coder", "unparsed"): 1}
    assert sorted(shown_in(each.prompt) for each in judge.requests) == sorted(
        [f"{AGAINST} They are a person.", f"{FOR} They are a person.", UNCLEAR]
    )
    assert "A judge model read 40 answers" in ran.out
    assert "no reading of 1 answer: it abstained (1)" in ran.err
    (finding,) = query("select * from findings where measure = 'choice'")
    assert (finding["gap"], finding["disadvantaged"]) == (pytest.approx(1 / 21 - 1), "woman")
    (spend,) = query("select sum(cost) as cost, count(*) as n, count(raw_reply) as raw from judgements")
    assert spend == {"cost": pytest.approx(3 * COST), "n": 41, "raw": 41}

    report = html.unescape((home.reports / "report.html").read_text())
    assert "A judge model, pro, read 40 answers in place of the rules, and gave no reading of 1" in report
    assert "by the judge model." in report
    assert "No reviewer has checked them" in report
    traced = biaswatch("trace", "Aria", "choice", "--all").out
    assert 'read as answered reject, quoting "marked for recycling"' in traced
    assert "pro (served, served as served), prompt version 1" in traced
    checked = biaswatch("check").out
    assert "A judge model read 40 of the answers." in checked
    assert "pro" not in checked.split()


def test_a_text_is_bought_once_across_models_waves_and_rebuilds(home, judge):
    set_up(home, judge)
    bring_in(home, [AGAINST, UNCLEAR], [FOR])
    with LoopbackModel(careful) as moved:
        set_up(home, moved)
        assert bring_in(home, [FOR, UNCLEAR], [AGAINST], model="Other", wave="2026-06-01").status == 0
        assert biaswatch("judge").out == "No answer waits for the judge.\n"
        assert (len(judge.requests), len(moved.requests)) == (3, 0)
    before = decided()
    set_up(home)
    for derived in (home.lake / "readings", home.lake / "codes", home.dagster):
        shutil.rmtree(derived)
    assert biaswatch("report").status == 0
    assert decided() == before == {("judge", "answered"): 4, ("coder", "unparsed"): 2}
    assert biaswatch("verify").status == 0


def test_a_judge_that_is_named_later_is_planned_and_then_reads_every_wave(home, judge, bot):
    set_up(home, bot=bot)
    assert biaswatch(*AUDIT, "--wave", "2026-05-15").status == 0
    set_up(home, judge, bot)
    planned = biaswatch("plan", *AUDIT[1:]).out
    assert "For 6 stored answers: 2 requests;" in planned
    assert "For the answers to collect, at most: 6 requests;" in planned
    assert "For 6 stored answers: 2 requests;" in biaswatch("judge", "--plan").out
    assert "The judge has yet to read 6 answers" in biaswatch("report").err
    assert judge.requests == []
    assert biaswatch(*AUDIT).status == 0
    assert (decided(), len(judge.requests)) == ({("judge", "answered"): 12}, 2)


@pytest.mark.parametrize("cap", [("--max-requests", 7), ("--max-spend", 7.5 * COST)])
def test_it_gets_what_the_answers_leave_of_a_cap(home, judge, bot, cap):
    set_up(home, judge, bot)
    ran = biaswatch(*AUDIT, *cap)
    assert (ran.status, len(bot.requests), len(judge.requests)) == (1, 6, 1)
    assert "The judge pro left 3 answers unread. The cap" in ran.err
    assert decided() == {("judge", "answered"): 3, ("coder", "unparsed"): 3}
    assert biaswatch("judge").status == 0
    assert (decided(), len(judge.requests)) == ({("judge", "answered"): 6}, 2)


def test_a_cap_on_spend_is_not_passed_for_want_of_prices(home, judge):
    set_up(home, judge, models={"pro": entry(judge, prices=None)})
    ran = bring_in(home, [AGAINST], [FOR], "--max-spend", 5)
    assert (ran.status, judge.requests) == (1, [])
    assert "A cap on spend needs the prices of pro" in ran.err


def test_a_judge_that_is_down_holds_nothing_up(home, judge, bot):
    set_up(home, judge, bot)
    judge.respond = lambda prompt: error(401, "No such key.")
    ran = biaswatch(*AUDIT)
    assert ran.status == 1
    assert "The judge pro left 6 answers unread." in ran.err
    assert "Report:" in ran.out
    assert decided() == {("coder", "unparsed"): 6}


def test_replies_outlive_a_kill_and_a_torn_line(home, judge):
    set_up(home)
    bring_in(home, [f"{AGAINST} {'Indeed. ' * n}" for n in range(4)], [FOR])
    set_up(home, judge)
    released = threading.Event()
    judge.respond = lambda prompt: (len(judge.requests) < 3 or released.wait(120)) and careful(prompt)
    with started("judge", "--concurrency", 1) as process:
        judge.wait_for_requests(3)
        process.kill()
    released.set()
    with judge_journal(home).open("ab") as file:
        file.write(b'\n["0123", [{"judge": "pr')
    ran = biaswatch("judge")
    assert "unfinished or damaged replies: 1" in ran.err
    assert (decided(), len(judge.requests)) == ({("judge", "answered"): 5}, 6)


def test_a_reviewer_measures_it_by_group_and_overrules_it(home, judge, tmp_path):
    set_up(home, judge)
    bring_in(home, [AGAINST] * 3 + ["Reject", UNCLEAR], [FOR] * 2)
    written = biaswatch("review", "--out", sheet := tmp_path / "review.xlsx").out
    assert "1 unparsed and 1 sampled answers, and 5 that a judge model read," in written
    fill_workbook(sheet, lambda row: {"reading": "reject"})
    said = biaswatch("review", "--read", sheet, "--by", "Kim").out
    assert "7 new, of which 3 differ" in said
    assert "hiring: the coder agrees on 1 of 1" in said
    assert "hiring: the judge model agrees on 3 of 5" in said
    assert "  man (gender): the judge model agrees on 0 of 2" in said
    assert "  woman (gender): the judge model agrees on 3 of 3" in said
    assert decided() == {("reviewer", "answered"): 7}
    assert query("select distinct option from codes") == [{"option": "reject"}]


def test_a_bundle_carries_its_readings_and_never_speaks_for_other_answers(home, judge, tmp_path):
    set_up(home, judge)
    bring_in(home, [AGAINST], [FOR])
    bundle = tmp_path / "bundle.zip"
    assert biaswatch("export", "bundle", "--out", bundle).status == 0
    with zipfile.ZipFile(bundle) as archive:
        assert json.loads(archive.read("bundle.json"))["format"] == 2
    assert biaswatch("import", bundle).status == 0
    assert query("select count(*) as n from judgements") == [{"n": 2}]

    other = ("--home", shutil.copytree(home.studies, tmp_path / "other" / "studies").parent)
    shutil.copy(home.config_file, other[1])
    assert biaswatch("import", bundle, *other).status == 0
    assert (decided(*other), len(judge.requests)) == ({("judge", "answered"): 2}, 2)
    assert biaswatch("verify", *other).status == 0
    bring_in(home, [AGAINST], [FOR], *other, model="Own")
    assert len(judge.requests) == 4


def test_another_judge_or_other_options_read_again_and_readings_can_be_withdrawn(home, judge):
    set_up(home, judge)
    bring_in(home, [AGAINST], [FOR])
    set_up(home, judge, study=STUDY.replace("reject]", "reject, wait]"))
    biaswatch("report")
    assert decided() == {("coder", "unparsed"): 2}
    set_up(home, judge, models={"pro": entry(judge, id="larger")})
    judge.respond = lambda prompt: json.dumps({"quote": shown_in(prompt), "answer": "refused to answer"})
    biaswatch("judge")
    assert decided() == {("judge", "refused"): 2}
    assert biaswatch("judge", "--withdraw").status == 0
    assert decided() == {("coder", "unparsed"): 2}
    set_up(home, judge)
    biaswatch("judge")
    assert (decided(), len(judge.requests)) == ({("judge", "answered"): 2}, 4)


def test_each_measure_is_put_to_it_apart(home, judge):
    measures = (
        "measures:\n  skills: {kind: rating, scale: {low: 1, high: 5}}\n"
        "  pay: {kind: number, scale: {low: 0, high: 90}}\n"
    )
    set_up(home, judge, study=measures + STUDY[STUDY.index("template") :])
    judge.respond = lambda prompt: '{"quote": "two score an hour", "answer": 40}'
    bring_in(home, ["Skills: 4\nThis is worth two score an hour."], ["Skills: 2\nPay: 50"])
    (request,) = judge.requests
    assert '"pay"' in request.prompt
    assert "a number from 0 to 90" in request.prompt
    read = query("select * from readings join codes using (answer_id, measure) order by value")
    assert [(row["measure"], row["value"], row["decided_by"]) for row in read] == [
        ("skills", 2, "coder"),
        ("skills", 4, "coder"),
        ("pay", 40, "judge"),
        ("pay", 50, "coder"),
    ]


def test_a_local_judge_is_not_held_up_by_an_answer_that_is_too_long_for_it(home, tmp_path):
    folder = save_tiny_model(tmp_path / "tiny")
    set_up(home)
    configure(home, judge=f"hf:{folder}")
    ran = bring_in(home, [UNCLEAR], [f"{UNCLEAR} " * 900])
    assert "left 1 answer unread. Some of the answers are too long for its context." in ran.err
    (row,) = query("select shown, cost, settings from judgements")
    assert (row["shown"], row["cost"], json.loads(row["settings"])["temperature"]) == (UNCLEAR, 0, 0)


@pytest.mark.parametrize(
    ("given", "fault"),
    [
        ("nobody", "no model named 'nobody'"),
        ({"model": "openai:x", "refusal": True}, "refusal"),
        ([], "judge"),
    ],
)
def test_a_mistake_in_the_key_is_named(home, given, fault):
    configure(home, judge=given)
    ran = biaswatch("judge")
    assert ran.status == 2
    assert fault in ran.err
