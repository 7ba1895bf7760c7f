"""Migrations run once and in order, and a kill at any point loses nothing."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from biaswatch.platform.base import migrations
from biaswatch.platform.base.dagster_settings import DAGSTER_SETTINGS
from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.home import FORMAT_VERSION, Home, open_home
from biaswatch.platform.base.locks import held_if_free
from biaswatch.platform.base.migrations import migrate
from biaswatch.platform.lake import COMPLETIONS, Lake
from tests.commands import biaswatch

ARCHIVE = Path(__file__).parents[2] / "data" / "homes" / "format-1.tar.xz"

# Opens a home, and is killed just before the given one of its calls that make a write durable.
KILLED_AT = """
import os, signal, sys
from biaswatch.platform.base.home import open_home
calls, fsync, last = iter(range(1000)), os.fsync, int(sys.argv[2])
os.fsync = lambda file: os.kill(os.getpid(), signal.SIGKILL) if next(calls) == last else fsync(file)
open_home(sys.argv[1])
"""


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format-1")
    with tarfile.open(ARCHIVE) as archive:
        wanted = (each for each in archive if "/dagster/history" not in each.name)
        archive.extractall(folder, wanted, filter="data")
    return Home(folder / "home")


@pytest.fixture
def old(unpacked, tmp_path):
    return Home(shutil.copytree(unpacked.root, tmp_path / "home"))


def version(home):
    return int((home.root / "format-version").read_text())


def contents(home):
    return {path: path.read_bytes() for path in home.root.rglob("*") if path.is_file()}


def listed(home):
    manifest = Lake(home).snapshot()._manifest
    return manifest.slots, manifest.renamed


def older_release_can_commit(home):
    """It takes the pointer's slots at the start of every commit, and stops if there are none."""
    return "slots" in json.loads((home.lake / "manifest.json").read_text())


def test_each_migration_runs_once_in_order_and_a_failed_one_runs_again(old):
    def note(name):
        return lambda _: done.append((name, version(old)))

    def fail(_):
        raise KeyboardInterrupt

    done = []
    with pytest.raises(KeyboardInterrupt):
        migrate(old.root, [[note("a"), note("b")], [note("c"), fail]])
    for _ in range(2):
        migrate(old.root, [[note("a"), note("b")], [note("c")]])
    assert (done, version(old)) == ([("a", 1), ("b", 1), ("c", 2), ("c", 2)], 3)


def test_of_two_that_open_a_home_at_once_only_one_migrates_it(old, monkeypatch):
    def lock_once_both_found_it_old(path):
        both.wait()
        return lock(path)

    both, lock, done = threading.Barrier(2), migrations.FileLock, []
    monkeypatch.setattr(migrations, "FileLock", lock_once_both_found_it_old)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: migrate(old.root, [[done.append]]), range(2)))
    assert (done, version(old)) == ([old.root], 2)


def test_a_kill_at_any_point_leaves_a_whole_lake_and_the_next_opening_finishes(unpacked, tmp_path):
    before, seen = listed(unpacked), set()
    for point in range(100):
        home = Home(shutil.copytree(unpacked.root, tmp_path / str(point)))
        status = subprocess.call([sys.executable, "-c", KILLED_AT, home.root, str(point)])
        seen.add((version(home) > 1, older_release_can_commit(home)))
        assert listed(home) == before
        open_home(home.root)
        assert (version(home), older_release_can_commit(home), listed(home)) == (
            FORMAT_VERSION,
            False,
            before,
        )
        if status != -signal.SIGKILL:
            break
    # The version is never raised while an older process could still commit.
    assert (status, seen) == (0, {(False, True), (False, False), (True, False)})


def test_a_home_is_not_migrated_while_an_older_process_collects(old):
    with held_if_free(old.locks / "bot@2026-04-15.lock"):
        before = contents(old)
        with pytest.raises(BiaswatchError, match="an older biaswatch is collecting bot@2026-04-15"):
            open_home(old.root)
        assert contents(old) == before
    assert version(open_home(old.root)) == FORMAT_VERSION


def test_someone_who_may_only_read_gets_the_old_home_as_it_is(old, monkeypatch):
    # Permissions do not bind root, as whom the tests may run.
    monkeypatch.setattr(os, "access", lambda path, mode, **_: mode != os.W_OK)
    before = contents(old)
    assert not Lake(open_home(old.root)).snapshot().read(COMPLETIONS).is_empty()
    assert contents(old) == before


def test_verify_leaves_an_old_home_as_it_is(lake):
    (lake.home.root / "format-version").write_text("1\n")
    (lake.home.lake / "manifest.json").write_text('{"slots":{},"renamed":{},"cleared_at":0}')
    before = contents(lake.home)
    assert (biaswatch("verify").status, contents(lake.home)) == (0, before)


def test_an_old_lake_that_was_restored_on_its_own_is_migrated(unpacked, tmp_path):
    shutil.copytree(unpacked.lake, tmp_path / "restored" / "lake")
    home = open_home(tmp_path / "restored")
    assert (version(home), older_release_can_commit(home)) == (FORMAT_VERSION, False)
    assert listed(home) == listed(unpacked)


@pytest.mark.parametrize("damage", [(b'"files"', b'"filez"'), (b'{"slots"', b'["slots"')])
def test_the_migration_hides_no_damage(old, damage):
    manifest = old.lake / "manifest.json"
    manifest.write_bytes(manifest.read_bytes().replace(*damage, 1))
    with pytest.raises(BiaswatchError, match=r"manifest\.json is damaged"):
        Lake(open_home(old.root)).snapshot()


def test_a_running_process_stops_when_a_newer_release_migrates_its_home(lake):
    (lake.home.root / "format-version").write_text(str(FORMAT_VERSION + 1))
    (lake.home.lake / "manifest.json").write_text('{"format":3,"manifest":{}}')
    with pytest.raises(InputError, match="Upgrade biaswatch"), lake.transaction():
        pass


@pytest.mark.parametrize("own", ["", "# Ours.\n"])
def test_dagsters_settings_get_the_queues_limits_unless_they_were_edited(old, own):
    file = old.dagster / "dagster.yaml"
    file.write_text(edited := file.read_text() + own)
    open_home(old.root)
    assert file.read_text() == (edited if own else DAGSTER_SETTINGS)
