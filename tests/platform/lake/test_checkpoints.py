"""A lake with many partitions keeps most of its manifest in a checkpoint."""

import json
import shutil
from pathlib import Path

import pytest

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.home import open_home
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import Column, Lake, Table, manifest

LOG = Table("log", "One row per entry.", (Column("value", "number", "A number."),), evidence=True)


@pytest.fixture(autouse=True)
def _a_checkpoint_for_every_three_partitions(monkeypatch):
    monkeypatch.setattr(manifest, "MOST_CHANGED_SLOTS", 2)


def put(lake, *values, model="m"):
    for value in values:
        with lake.transaction() as transaction:
            partition = Partition(model, f"2026-05-{value:02d}", "gender")
            transaction.append(LOG, partition, LOG.frame([{"value": value}]))


def in_a_new_process(lake):
    manifest._latest = b"", manifest.Manifest()
    return lake.snapshot()


def values(snapshot):
    return snapshot.read(LOG)["value"].to_list()


def pointer(lake):
    return json.loads((lake.home.lake / "manifest.json").read_text())["manifest"]


def checkpoints(lake):
    return {path.name for path in lake.home.lake.glob("manifest-*.json")}


def test_a_commit_writes_only_the_partitions_that_changed_since_the_checkpoint(lake):
    put(lake, 1, 2)
    assert checkpoints(lake) == set()
    put(lake, 3)
    first = checkpoints(lake)
    put(lake, 2, 4, 4)
    assert list(pointer(lake)["slots"]) == ["m@2026-05-02/gender", "m@2026-05-04/gender"]
    assert checkpoints(lake) == first == {pointer(lake)["checkpoint"]}
    assert values(in_a_new_process(lake)) == [1, 2, 2, 3, 4, 4]


def test_the_version_is_the_same_in_every_process_and_copy_until_something_changes(lake, tmp_path):
    versions = []
    for value in range(1, 6):
        put(lake, value)
        versions.append(lake.snapshot().version)
        with lake.transaction() as transaction:
            transaction.append(LOG, transaction.partitions[0], LOG.frame([{"value": 0}]).clear())
        assert in_a_new_process(lake).version == versions[-1]
    copied = Lake(open_home(shutil.copytree(lake.home.root, tmp_path / "copy"))).snapshot()
    assert (len(set(versions)), copied.version, values(copied)) == (5, versions[-1], [1, 2, 3, 4, 5])


def test_a_renamed_model_does_not_come_back_from_the_checkpoint(lake):
    put(lake, 1, model="old")
    put(lake, 2, 3)
    with lake.transaction() as transaction:
        transaction.rename("old", "new")
    assert [each.model for each in in_a_new_process(lake).partitions] == ["m", "m", "new"]


def test_old_checkpoints_are_deleted_and_their_snapshots_still_read(lake):
    put(lake, 1, 2, 3)
    early, first = lake.snapshot(), checkpoints(lake)
    put(lake, *range(4, 10))
    assert (len(checkpoints(lake)), checkpoints(lake) & first) == (2, set())
    assert values(early) == [1, 2, 3]


def test_a_reader_whose_checkpoint_is_deleted_under_it_takes_the_newer_pointer(lake, monkeypatch):
    def overtaken_by_writers(path):
        content = read_bytes(path)
        monkeypatch.setattr(Path, "read_bytes", read_bytes)
        put(lake, *range(4, 10))
        return content

    put(lake, 1, 2, 3)
    read_bytes = Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", overtaken_by_writers)
    assert values(in_a_new_process(lake)) == list(range(1, 10))


@pytest.mark.parametrize("dies_at", ["manifest-", "manifest.json"])
def test_a_writer_that_dies_at_a_checkpoint_commits_nothing(lake, monkeypatch, dies_at):
    def write_or_die(path, content):
        if path.name.startswith(dies_at):
            raise KeyboardInterrupt
        write(path, content)

    put(lake, *range(1, 6))
    write = manifest.write_atomically
    with monkeypatch.context() as patch:
        patch.setattr(manifest, "write_atomically", write_or_die)
        with pytest.raises(KeyboardInterrupt):
            put(lake, 6)
    assert values(lake.snapshot()) == values(in_a_new_process(lake)) == [1, 2, 3, 4, 5]
    put(lake, 7)
    assert values(in_a_new_process(lake)) == [1, 2, 3, 4, 5, 7]


def test_a_lost_checkpoint_stops_readers_and_writers_and_the_one_before_is_not_used(lake):
    put(lake, *range(1, 8))
    name = pointer(lake)["checkpoint"]
    (lake.home.lake / name).unlink()
    for act in (lake.snapshot, lambda: put(lake, 8)):
        with pytest.raises(BiaswatchError, match=f"{name} is missing or damaged"):
            act()


def test_a_checkpoint_can_be_mended_by_hand(lake):
    put(lake, 1, 2, 3, 4)
    stored = pointer(lake)
    path = lake.home.lake / stored["checkpoint"]
    del stored["checksum"]
    (lake.home.lake / "manifest.json").write_text(json.dumps({"format": 2, "manifest": stored}))
    sound = json.dumps(json.loads(path.read_text()), indent=2)
    path.write_text(sound.replace('"files"', '"filez"', 1))
    with pytest.raises(BiaswatchError, match="is damaged"):
        lake.snapshot()
    path.write_text(sound)
    put(lake, 5)
    assert "checksum" in pointer(lake)
    assert values(in_a_new_process(lake)) == [1, 2, 3, 4, 5]
