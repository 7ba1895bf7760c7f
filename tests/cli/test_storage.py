"""A command's storage classes write what Dagster's own would, and the UI can read it at any moment."""

import sqlite3
from contextlib import closing

import dagster as dg

from biaswatch.cli.instance import open_instance, open_runner
from tests.checking import small_audit


def contents(file):
    """The schema and every row, but for the times at which rows were inserted."""
    with closing(sqlite3.connect(file)) as database:
        database.row_factory = sqlite3.Row
        found = {
            "schema": sorted(row["sql"] or "" for row in database.execute("select * from sqlite_master"))
        }
        found["mode"] = database.execute("pragma journal_mode").fetchone()[0]
        for table in (
            "alembic_version",
            "event_logs",
            "asset_keys",
            "asset_event_tags",
            "asset_check_executions",
        ):
            rows = map(dict, database.execute(f"select * from {table}"))
            found[table] = [row | {"create_timestamp": None} for row in rows]
    return found


def test_the_files_are_those_that_the_stock_event_log_writes(lake, tmp_path, monkeypatch):
    partitions, events = [small_audit(lake, model=name) for name in "ab"], []
    with open_runner(lake.home) as runner:
        log = runner.instance.event_log_storage
        store = log.store_event
        monkeypatch.setattr(log, "store_event", lambda event: events.append(event) or store(event))
        assert runner.analyse(partitions) == {}
        keys = {name: runner.instance.get_dynamic_partitions(name) for name in ("audit", "demographic")}
    with dg.DagsterInstance.local_temp(str(tmp_path)) as stock:
        for name, known in keys.items():
            stock.add_dynamic_partitions(name, known)
        for event in events:
            stock.store_event(event)

    ours, theirs = lake.home.dagster / "history" / "runs", tmp_path / "history" / "runs"
    names = sorted(file.name for file in theirs.glob("*.db"))
    assert sorted(file.name for file in ours.iterdir()) == names
    assert len(names) == 3
    for name in names:
        assert contents(ours / name) == contents(theirs / name)


def test_each_sees_the_others_changes_while_both_are_open(home):
    with open_instance(home) as command, dg.DagsterInstance.from_config(str(home.dagster)) as ui:
        assert not command.has_dynamic_partition("audit", "a@2026-05-15")
        ui.add_dynamic_partitions("audit", ["a@2026-05-15"])
        assert command.has_dynamic_partition("audit", "a@2026-05-15")
        command.delete_dynamic_partition("audit", "a@2026-05-15")
        assert not command.has_dynamic_partition("audit", "a@2026-05-15")

        for version, (writer, reader) in enumerate([(command, ui), (ui, command), (command, ui)]):
            writer.report_runless_asset_event(dg.AssetMaterialization("codes", description=str(version)))
            latest = reader.get_latest_materialization_event(dg.AssetKey("codes"))
            assert latest.asset_materialization.description == str(version)
