import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.home import FORMAT_VERSION, open_home
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import COMPLETIONS, WITHDRAWN_PLANS, Column, Lake, Table, store
from biaswatch.platform.lake.files import GRACE_SECONDS
from biaswatch.platform.stats import MARGIN_CHANGES

VALUE = Column("value", "number", "A number.")
LOG = Table("log", "One row per entry.", (VALUE,), evidence=True)
TOTAL = Table("total", "One row.", (VALUE,))
HERE = Partition("a/../b|c", "2026-05-15", "gender")


def put(lake, table, value):
    with lake.transaction() as transaction:
        write = transaction.append if table.evidence else transaction.replace
        write(table, HERE, table.frame([{"value": value}]))


def values(snapshot, table):
    return snapshot.read(table)["value"].to_list()


def test_a_transaction_that_raises_stores_nothing(lake):
    def fail_half_way():
        with lake.transaction() as transaction:
            transaction.append(LOG, HERE, LOG.frame([{"value": 1}]))
            raise InputError("bad row")

    with pytest.raises(InputError):
        fail_half_way()
    assert lake.snapshot().partitions == []


def test_a_snapshot_keeps_its_rows_when_they_are_replaced(lake):
    put(lake, TOTAL, 1)
    before = lake.snapshot()
    put(lake, TOTAL, 2)
    assert (values(before, TOTAL), values(lake.snapshot(), TOTAL)) == ([1], [2])


def test_evidence_cannot_be_replaced(lake):
    with pytest.raises(ValueError, match="append-only"), lake.transaction() as transaction:
        transaction.replace(LOG, HERE, LOG.frame())


def test_concurrent_writers_lose_nothing(lake):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda value: put(lake, LOG, value), range(20)))
    assert sorted(values(lake.snapshot(), LOG)) == list(range(20))


def test_old_files_are_cleared_but_not_one_that_came_back_into_use(lake, monkeypatch):
    for value in (1, 2, 1):
        put(lake, TOTAL, value)
    later = time.time() + 2 * GRACE_SECONDS
    monkeypatch.setattr(store.time, "time", lambda: later)
    put(lake, LOG, 0)
    assert len(list(lake.home.lake.glob("total/**/*.parquet"))) == 1
    assert values(lake.snapshot(), TOTAL) == [1]


def test_the_grace_runs_from_a_files_replacement_and_not_from_its_writing(lake, monkeypatch):
    put(lake, TOTAL, 1)
    reader = lake.snapshot()
    os.utime(reader.paths(TOTAL)[0], (0, 0))
    now = time.time()
    monkeypatch.setattr(store.time, "time", lambda: now - 2 * GRACE_SECONDS)
    put(lake, LOG, 0)
    monkeypatch.setattr(store.time, "time", lambda: now - GRACE_SECONDS - 3600)
    put(lake, TOTAL, 2)
    monkeypatch.setattr(store.time, "time", lambda: now + 3600)
    put(lake, LOG, 0)
    assert values(reader, TOTAL) == [1]


@pytest.mark.parametrize(
    "evidence", [COMPLETIONS, WITHDRAWN_PLANS, MARGIN_CHANGES], ids=lambda each: each.name
)
def test_what_a_killed_writer_left_is_cleared_unless_it_is_evidence(lake, monkeypatch, evidence):
    def die_before_the_commit():
        with lake.transaction() as transaction:
            transaction.replace(TOTAL, HERE, TOTAL.frame([{"value": 1}]))
            transaction.append(evidence, HERE, evidence.frame([{"study": "dilemma"}]))
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        die_before_the_commit()
    for name in (f".manifest.json.{'0' * 32}.tmp", "total/my-own.parquet"):
        (lake.home.lake / name).touch()
    later = time.time() + 2 * GRACE_SECONDS
    monkeypatch.setattr(store.time, "time", lambda: later)
    put(lake, LOG, 0)
    left = sorted(path.relative_to(lake.home.lake) for path in lake.home.lake.rglob("*") if path.is_file())
    assert [path.parts[0] for path in left] == sorted([evidence.name, "log", "manifest.json", "total"])
    assert [path.name for path in left if path.parts[0] == "total"] == ["my-own.parquet"]


def test_a_transaction_changes_no_snapshot_though_they_share_the_manifest(lake):
    def fail_after_every_kind_of_change():
        with lake.transaction() as transaction:
            transaction.append(LOG, HERE, LOG.frame([{"value": 2}]))
            transaction.record_made_from("step", HERE, {"version": "1"})
            transaction.withhold(HERE, [LOG])
            transaction.rename(HERE.model, "other")
            assert [each.model for each in transaction.partitions] == ["other"]
            raise InputError("bad row")

    put(lake, LOG, 1)
    before = lake.snapshot()
    version = before.version
    with pytest.raises(InputError):
        fail_after_every_kind_of_change()
    for snapshot in (before, lake.snapshot()):
        assert (snapshot.version, snapshot.partitions, values(snapshot, LOG)) == (version, [HERE], [1])


@pytest.mark.parametrize("content", ["", "{}", "[]", '{"slots": {'])
def test_a_damaged_pointer_is_not_taken_for_an_empty_lake(lake, content):
    (lake.home.lake / "manifest.json").write_text(content)
    with pytest.raises(BiaswatchError, match="is damaged"):
        lake.snapshot()


def test_a_column_declared_later_is_null_in_older_files(lake):
    put(lake, LOG, 1)
    wider = Table("log", "One row per entry.", (VALUE, Column("note", "text", "A note.")))
    assert lake.snapshot().read(wider).rows() == [(1, None)]


def test_a_home_with_an_odd_name_still_opens_after_a_move(tmp_path):
    put(Lake(open_home(tmp_path / "first")), LOG, 1)
    moved = (tmp_path / "first").rename(tmp_path / "year=2026 [copy] *")
    assert values(Lake(open_home(moved)).snapshot(), LOG) == [1]


def test_a_newer_home_is_refused(home):
    (home.root / "format-version").write_text(str(FORMAT_VERSION + 1))
    with pytest.raises(InputError, match="Upgrade biaswatch"):
        open_home(home.root)


def test_answers_without_their_pointer_are_not_taken_for_an_empty_lake(lake):
    with lake.transaction() as transaction:
        transaction.append(COMPLETIONS, HERE, COMPLETIONS.frame([{"response": "7"}]))
    (lake.home.lake / "manifest.json").unlink()
    with pytest.raises(BiaswatchError, match="is missing"):
        lake.snapshot()
