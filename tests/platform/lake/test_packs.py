import pytest

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import Column, Table, packs

VALUE = Column("value", "number", "A number.")
TOTAL = Table("total", "One row.", (VALUE,))
# By their text, the tenth would come before the second.
WAVES = ["2026-05-15", *(f"2026-05-15.{number}" for number in range(2, 11))]


def put(lake, model, wave, value):
    with lake.transaction() as transaction:
        transaction.replace(TOTAL, Partition(model, wave, "gender"), TOTAL.frame([{"value": value}]))


def values(snapshot, partitions=None):
    return snapshot.read(TOTAL, partitions)["value"].to_list()


@pytest.fixture
def packed(lake):
    for value, (model, wave) in enumerate((model, wave) for model in "ab" for wave in WAVES):
        put(lake, model, wave, value)
    assert values(lake.snapshot()) == list(range(20))
    return sorted((lake.home.cache / "packs").iterdir())


def test_only_the_model_that_changed_is_packed_again(lake, packed, monkeypatch):
    before, read_files, opened = lake.snapshot(), packs.read_files, []
    monkeypatch.setattr(packs, "read_files", lambda *what: opened.extend(what[1]) or read_files(*what))
    put(lake, "b", WAVES[0], -1)
    assert values(lake.snapshot()) == [*range(10), -1, *range(11, 20)]
    assert [path.split("/")[-2] for path in opened] == [f"b@{wave}" for wave in WAVES]
    assert values(before) == list(range(20))


def test_a_part_of_a_model_and_a_withheld_partition_are_not_read_from_its_pack(lake, packed):
    partitions = lake.snapshot().partitions
    assert values(lake.snapshot(), partitions[1:10]) == list(range(1, 10))
    with lake.transaction() as transaction:
        transaction.withhold(partitions[0], [TOTAL])
    assert values(lake.snapshot()) == list(range(1, 20))


def test_a_pack_that_is_damaged_or_swapped_is_not_believed(lake, packed):
    content = packed[0].read_bytes()
    packed[0].write_bytes(content[:-20])
    packed[1].write_bytes(content)
    assert values(lake.snapshot()) == list(range(20))


def test_a_pack_hides_no_damage_to_the_lake(lake, packed):
    snapshot = lake.snapshot()
    (snapshot.folder / snapshot.files(TOTAL.name)[3]).unlink()
    with pytest.raises(BiaswatchError, match="missing or damaged"):
        snapshot.read(TOTAL)


def test_a_column_declared_later_is_null_in_a_pack_too(lake, packed):
    wider = Table("total", "One row.", (VALUE, Column("note", "text", "A note.")))
    assert lake.snapshot().read(wider).row(0) == (0, None)
