import polars as pl
import pytest

from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.reading.readings import CODES
from biaswatch.platform.stats.tables import FINDINGS, HETEROGENEITY
from tests.checking import add_answer, alter, analyse, file_of, small_audit
from tests.commands import biaswatch


@pytest.fixture
def partition(lake):
    partition = small_audit(lake)
    analyse(lake, checked=False)
    return partition


def contents(home):
    return {path: path.read_bytes() for path in home.root.rglob("*") if path.is_file()}


def fault():
    ran = biaswatch("verify")
    assert ran.status == 1
    return ran.out


def test_a_sound_lake_passes_unchanged_also_after_a_rename(lake, partition):
    with lake.transaction() as transaction:
        transaction.rename("m", "n")
    analyse(lake, checked=False)
    before = contents(lake.home)
    ran = biaswatch("verify")
    assert (ran.status, contents(lake.home)) == (0, before)
    assert "rebuilt: 12. Partitions: 1." in ran.out


def test_an_edited_or_missing_answer_is_found(lake, partition):
    path = file_of(lake, COMPLETIONS, partition)
    pl.read_parquet(path).with_columns(response=pl.lit("7")).write_parquet(path)
    assert f"{path.name} differs from its hash. It cannot be made again." in fault()
    path.unlink()
    assert f"{path.name} is missing." in fault()


@pytest.mark.parametrize(
    ("table", "column"), [(FINDINGS, "gap"), (HETEROGENEITY, "mean_gap")], ids=["own", "across"]
)
def test_a_result_that_the_answers_do_not_give_is_found_and_can_be_mended(lake, partition, table, column):
    own = partition if table is FINDINGS else None
    alter(lake, own, table, lambda rows: rows.with_columns(pl.col(column) + 0.001))
    assert f"{table.name} differs from what the answers give" in fault()
    file_of(lake, table, own).unlink()
    analyse(lake, checked=False)
    assert biaswatch("verify").status == 0


def test_a_damaged_derived_file_is_told_apart_from_evidence(lake, partition):
    file_of(lake, CODES, partition).write_bytes(b"not parquet")
    assert "differs from its hash. `biaswatch report` makes it again." in fault()


def test_results_that_lag_are_a_fault(lake, partition):
    add_answer(lake, partition, repetition=4)
    assert "codes lags behind" in fault()


def test_a_lost_manifest_is_not_an_empty_lake(lake, partition):
    (lake.home.lake / "manifest.json").unlink()
    ran = biaswatch("verify")
    assert ran.status == 1
    assert "manifest.json is missing" in ran.err


def test_a_mistyped_home_is_not_verified_or_made(tmp_path):
    ran = biaswatch("verify", "--home", tmp_path / "typo")
    assert (ran.status, (tmp_path / "typo").exists()) == (2, False)
