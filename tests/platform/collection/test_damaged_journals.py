"""A wrong byte in a journal costs at most its own answer, which is kept and reported."""

import json
import random
import re

import pytest

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.audits import missing_requests
from biaswatch.platform.collection.journal import journal_file, open_journal, seal
from biaswatch.platform.collection.journal_lines import read_lines
from biaswatch.platform.collection.records import Reply
from biaswatch.platform.collection.set_aside import journals_set_aside
from biaswatch.platform.lake import COMPLETIONS, store
from biaswatch.platform.lake.files import GRACE_SECONDS
from biaswatch.platform.lake.plans import Plan, Source, every_plan, store_plans
from biaswatch.platform.studies import builtin_studies
from tests.commands import biaswatch, query
from tests.loopback import LoopbackModel, chat_completion

HERE = Partition("bot", "2026-05-15", "gender")
PLAN = Plan(HERE, builtin_studies()["dilemma"], 1, Source("api", "compatible", "bot"), "{}")
TELLING_BYTES = b'\n\x00\xff "\\{}[,:09ex'


def journal_of(lake, plan, reply=lambda text: Reply(text, "finished", json.dumps(chat_completion(text)))):
    with open_journal(lake.home, plan.partition, plan.source.route) as keep:
        for number, request in enumerate(missing_requests(lake.snapshot(), plan), 1):
            keep(request, reply(f"{number} – sure"))
    return journal_file(lake.home, plan.partition)


@pytest.fixture
def journal(lake):
    with lake.transaction() as transaction:
        store_plans(transaction, [PLAN])
    return journal_of(lake, PLAN)


def as_first_release(content):
    return re.sub(rb'"checksum": "\w+", ', b"", content)


def with_one_wrong_byte(content, count):
    """Every byte near the start or end of a line, and a seeded sample of the others."""
    draw = random.Random(18)
    edges = [found.start() for found in re.finditer(b"\n", content)] + [len(content)]
    near = [at + step for at in edges for step in (-2, -1, 0, 1) if 0 <= at + step < len(content)]
    changes = [(at, byte) for at in near for byte in TELLING_BYTES]
    for at in draw.sample(range(len(content)), count):
        changes.append((at, draw.choice([draw.choice(TELLING_BYTES), content[at] ^ 1, draw.randrange(256)])))
    return [content[:at] + bytes([byte]) + content[at + 1 :] for at, byte in changes if byte != content[at]]


def responses(lake):
    return sorted(lake.snapshot().read(COMPLETIONS)["response"])


def test_a_wrong_byte_never_changes_an_answer_or_loses_one_in_silence(lake, journal):
    snapshot, content = lake.snapshot(), journal.read_bytes()
    sound = read_lines(content, snapshot, HERE).rows
    for damaged in with_one_wrong_byte(content, 500):
        read = read_lines(damaged, snapshot, HERE)
        assert all(row in sound for row in read.rows)
        assert len(read.rows) == 4 or (len(read.rows) == 3 and not all(line.torn for line in read.bad))


def test_without_a_checksum_a_wrong_byte_never_files_an_answer_wrongly(lake, journal):
    def filed(rows):
        columns = ("model", "wave", "demographic", "study", "item", "repetition", "prompt", "response")
        return set(COMPLETIONS.frame(rows).select(*columns, "ending", "route").rows())

    snapshot, content = lake.snapshot(), as_first_release(journal.read_bytes())
    sound = filed(read_lines(content, snapshot, HERE).rows)
    assert len(sound) == 4
    for damaged in with_one_wrong_byte(content, 500):
        read = read_lines(damaged, snapshot, HERE)
        assert filed(read.rows) <= sound
        assert len(read.rows) == 4 or (len(read.rows) == 3 and not all(line.torn for line in read.bad))


@pytest.mark.parametrize("route", ["api", "local"])
def test_without_a_checksum_the_response_is_held_against_the_raw_reply(lake, route):
    def reply(text):
        raw = (
            json.dumps(chat_completion(f"<think>5?</think>{text}")) if route == "api" else f"5?</think>{text}"
        )
        return Reply(text, "finished", raw, "5?")

    plan = Plan(HERE, PLAN.study, 1, Source(route, "compatible" if route == "api" else "hf", "bot"), "{}")
    with lake.transaction() as transaction:
        store_plans(transaction, [plan])
    path, told = journal_of(lake, plan, reply), []
    path.write_bytes(as_first_release(path.read_bytes()).replace(b'"response": "2', b'"response": "5'))
    seal(lake, HERE, told.append)
    assert responses(lake) == ["1 – sure", "3 – sure", "4 – sure"]
    assert "Line 3: its response is not the one in its raw reply" in told[0]


def test_a_response_in_which_the_first_release_left_the_reasoning_is_intact(lake):
    text = "analysisMaybe 2.assistantfinal6"
    with lake.transaction() as transaction:
        store_plans(transaction, [PLAN])
    path = journal_of(lake, PLAN, lambda _: Reply(text, "finished", json.dumps(chat_completion(text))))
    path.write_bytes(as_first_release(path.read_bytes()))
    seal(lake, HERE)
    assert responses(lake) == [text] * 4


def test_a_lost_line_break_costs_no_answer(lake, journal):
    journal.write_bytes(journal.read_bytes().replace(b"\n", b""))
    seal(lake, HERE)
    assert len(responses(lake)) == 4


def test_a_last_line_cut_at_any_byte_is_torn_and_not_damaged(lake, journal):
    snapshot, content = lake.snapshot(), journal.read_bytes()
    last = content.rindex(b"\n") + 2
    for cut in [*range(last, last + 120), *range(last + 120, len(content), 17), len(content) - 1]:
        read = read_lines(content[:cut], snapshot, HERE)
        assert (len(read.rows), [line.torn for line in read.bad]) == (3, [True])


def test_a_damaged_journal_is_set_aside_once_and_never_cleared(lake, journal, monkeypatch):
    damaged, told = journal.read_bytes().replace(b'"response": "2', b'"response": "7'), []
    journal.write_bytes(damaged)
    for _ in range(2):
        seal(lake, HERE, told.append)
    later = store.time.time() + 2 * GRACE_SECONDS
    monkeypatch.setattr(store.time, "time", lambda: later)
    with lake.transaction():
        pass
    (kept,) = journals_set_aside(lake.home, torn=False)
    assert (kept.read_bytes(), len(told), len(responses(lake))) == (damaged, 1, 3)
    assert f"item {PLAN.study.items[1].item!r}, repetition 1" in kept.with_suffix(".txt").read_text()


@pytest.mark.parametrize(("asked_again", "second"), [(False, "2 – sure"), (True, "again")])
def test_a_mended_journal_can_be_put_back_and_gives_no_request_two_answers(
    lake, journal, asked_again, second
):
    sound = journal.read_bytes()
    journal.write_bytes(sound.replace(b'"response": "2', b'"response": "7'))
    seal(lake, HERE)
    if asked_again:
        journal_of(lake, PLAN, lambda _: Reply("again", "finished", "again"))
        seal(lake, HERE)
    journal.write_bytes(sound)
    seal(lake, HERE)
    assert responses(lake) == sorted(["1 – sure", second, "3 – sure", "4 – sure"])


def test_the_user_is_told_and_only_the_damaged_answers_are_bought_again(lake):
    def audit(*more):
        study = ("--study", "dilemma", "--repetitions", 2)
        return biaswatch("audit", "compatible:bot", "--base-url", server.url, *study, *more)

    with LoopbackModel() as server:
        audit("--max-requests", 1)
        (plan,) = every_plan(lake.snapshot())
        path = journal_of(lake, plan)
        lines = path.read_bytes().split(b"\n")
        lines[1] = lines[1].replace(b'"collected_at"', b'"collected_ax"')
        lines[3] = lines[3][:100]
        lines[5] = lines[5].replace(b"sure", b"s\xffre")
        path.write_bytes(b"\n".join(lines))

        waiting = biaswatch("verify")
        assert (waiting.status, path.exists()) == (1, True)
        assert "has 3 damaged lines" in waiting.out
        carried_on = audit()
        assert (carried_on.status, len(server.requests)) == (0, 1 + 3)
    (kept,) = journals_set_aside(lake.home, torn=False)
    assert "has 3 damaged lines" in carried_on.err
    assert str(kept) in carried_on.err
    assert query("select answers, complete from audits") == [{"answers": 8, "complete": True}]
    verified = biaswatch("verify")
    assert verified.status == 1
    assert str(kept) in verified.out
    kept.rename(lake.home.root / kept.name)
    assert biaswatch("verify").status == 0


def test_a_torn_last_line_is_kept_and_is_no_fault(lake, journal):
    torn = journal.read_bytes()[:-60]
    journal.write_bytes(torn)
    assert "ends in an unfinished answer" in biaswatch("report").err
    (kept,) = journals_set_aside(lake.home, torn=True)
    verified = biaswatch("verify")
    assert (verified.status, kept.read_bytes(), len(responses(lake))) == (0, torn, 3)
    assert str(kept) in verified.err
