"""A wrong byte in the manifest gives a message or a sound lake, and never costs a file."""

import json
import random
import re
import time

import pytest
from pydantic_core import to_json

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import COMPLETIONS, store
from biaswatch.platform.lake.files import GRACE_SECONDS
from biaswatch.platform.reading.readings import CODES, CODING
from biaswatch.platform.studies import builtin_studies
from tests.checking import file_of, small_audit
from tests.commands import biaswatch


@pytest.fixture
def manifest(lake):
    for wave in ("2026-05-15", "2026-05-16"):
        partition = small_audit(lake, wave=wave)
        CODING.run(lake, builtin_studies(), partition)
    with lake.transaction() as transaction:
        transaction.withhold(partition, [CODES])
        transaction.rename("m", "n")
    return lake.home.lake / "manifest.json"


def as_first_release(content):
    stored = json.loads(content)["manifest"]
    return to_json({key: stored[key] for key in ("slots", "renamed", "cleared_at")})


def with_one_wrong_byte(content):
    draw = random.Random(18)
    for at, right in enumerate(content):
        byte = draw.choice([draw.choice(b'\n\xff "\\{}[],:09ex'), right ^ 1, right ^ 3])
        if byte != right:
            yield content[:at] + bytes([byte]) + content[at + 1 :]


def opened(lake):
    """The snapshot, or None after a clear error."""
    try:
        return lake.snapshot()
    except BiaswatchError as error:
        message = str(error)
    assert re.search(r"manifest\.json is damaged: |manifest-\w+\.json is missing or damaged", message)
    return None


def test_the_checksum_lets_no_change_through(lake, manifest):
    version = lake.snapshot().version
    for damaged in with_one_wrong_byte(manifest.read_bytes()):
        manifest.write_bytes(damaged)
        assert (snapshot := opened(lake)) is None or snapshot.version == version


@pytest.mark.parametrize("file", ["manifest.json", "manifest-*.json"])
def test_nor_does_a_change_get_through_where_there_is_a_checkpoint(lake, manifest, monkeypatch, file):
    with monkeypatch.context() as patch:
        patch.setattr("biaswatch.platform.lake.manifest.MOST_CHANGED_SLOTS", 0)
        with lake.transaction():
            pass
    with lake.transaction() as transaction:
        transaction.record_made_from("step", None, {"version": "1"})
    (path,) = lake.home.lake.glob(file)
    sound = lake.snapshot()
    for damaged in with_one_wrong_byte(path.read_bytes()):
        path.write_bytes(damaged)
        snapshot = opened(lake)
        assert snapshot is None or (file == manifest.name and snapshot.version == sound.version)


def test_without_a_checksum_no_file_or_partition_is_lost_or_moved(lake, manifest):
    def listed(snapshot):
        tables = ("plans", "completions", "readings", "codes")
        files = {
            (table, each): snapshot.files(table, [each]) for table in tables for each in snapshot.partitions
        }
        return files, snapshot.renamed

    sound, content = listed(lake.snapshot()), as_first_release(manifest.read_bytes())
    manifest.write_bytes(content)
    assert listed(lake.snapshot()) == sound
    for damaged in with_one_wrong_byte(content):
        manifest.write_bytes(damaged)
        if snapshot := opened(lake):
            assert listed(snapshot) == sound
            for partition in snapshot.partitions:
                assert CODING.is_stale(snapshot, builtin_studies(), partition) in (True, False)


def test_without_a_checksum_one_wave_cannot_take_the_place_of_another(lake, manifest):
    content = as_first_release(manifest.read_bytes())
    manifest.write_bytes(content.replace(b'"n@2026-05-15/gender"', b'"n@2026-05-16/gender"'))
    with pytest.raises(BiaswatchError, match="listed twice"):
        lake.snapshot()


def test_without_a_checksum_a_misspelt_input_makes_its_step_run_again(lake, manifest):
    content, first = as_first_release(manifest.read_bytes()), Partition("n", "2026-05-15", "gender")
    manifest.write_bytes(content)
    assert not CODING.is_stale(lake.snapshot(), builtin_studies(), first)
    manifest.write_bytes(content.replace(b"withdrawals:own", b"withdrawalz:own"))
    assert CODING.is_stale(lake.snapshot(), builtin_studies(), first)


def test_a_manifest_that_was_only_indented_is_sound(lake, manifest):
    manifest.write_text(json.dumps(json.loads(manifest.read_text()), indent=2))
    assert lake.snapshot().read(COMPLETIONS).height == 24


def test_a_manifest_that_lists_a_missing_file_clears_nothing_away(lake, manifest, monkeypatch):
    path = file_of(lake, CODES, Partition("n", "2026-05-15", "gender"))
    unlisted = path.rename(path.with_name(f"gender-{'0' * 32}.parquet"))
    later = time.time() + 2 * GRACE_SECONDS
    monkeypatch.setattr(store.time, "time", lambda: later)
    with lake.transaction():
        pass
    assert unlisted.exists()


@pytest.mark.parametrize("command", [("report",), ("verify",), ("sql", "select * from answers"), ("trace",)])
def test_commands_say_so_and_change_nothing(lake, manifest, command):
    manifest.write_bytes(manifest.read_bytes().replace(b'"files"', b'"filez"', 1))
    before = {path: path.read_bytes() for path in lake.home.lake.rglob("*.*") if path.is_file()}
    ran = biaswatch(*command)
    assert (ran.status, "manifest.json is damaged" in ran.err) == (1, True)
    assert {path: path.read_bytes() for path in before} == before
