"""Dagster's SQLite storage, made fast for a command, which writes thousands of events from one process.

For every statement, the stock classes open the file, inspect its schema, compile the SQL and sync the disk.
These write the same files and commit as often, so a UI or a daemon reads them at once with the stock classes.
Dagster has no public API for any of this.
"""

import os
import threading
import uuid
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import dagster as dg
from alembic.config import Config
from alembic.script import ScriptDirectory
from dagster._core.events import ASSET_CHECK_EVENTS, ASSET_EVENTS, EVENT_TYPE_TO_PIPELINE_RUN_STATUS
from dagster._core.storage.event_log import SqliteEventLogStorage
from dagster._core.storage.event_log.schema import AssetKeyTable, SqlEventLogStorageTable
from dagster._core.storage.runs import SqliteRunStorage
from sqlalchemy import Connection, NullPool, create_engine

_INDEX = "index"
_BUSY_SECONDS = 30
_INSERT_EVENT = SqlEventLogStorageTable.insert()
_ALSO_IN_INDEX = {*ASSET_EVENTS, *ASSET_CHECK_EVENTS, *EVENT_TYPE_TO_PIPELINE_RUN_STATUS}


def storage_settings(folder: Path) -> dict[str, object]:
    """What to override in the settings of an instance that has the default storage."""
    _read_migrations_once()
    return {
        key: {"module": __name__, "class": storage.__name__, "config": {"base_dir": str(base)}}
        for key, storage, base in (
            ("run_storage", PooledRunStorage, folder / "history"),
            ("event_log_storage", PooledEventLog, folder / "history" / "runs"),
        )
    }


@cache
def _read_migrations_once() -> None:
    """To learn the latest revision, Dagster loads all its migrations for each database that it opens."""
    read = ScriptDirectory.from_config
    known: dict[str | None, ScriptDirectory] = {}

    def from_config(config: Config) -> ScriptDirectory:
        location = config.get_main_option("script_location")
        if location not in known:
            known[location] = read(config)
        return known[location]

    ScriptDirectory.from_config = staticmethod(from_config)  # type: ignore[method-assign]


class _Database:
    """One open file, which one thread at a time uses."""

    def __init__(self, address: str) -> None:
        arguments = {"timeout": _BUSY_SECONDS, "check_same_thread": False}
        self._connection = create_engine(address, poolclass=NullPool, connect_args=arguments).connect()
        # With a write-ahead log, this loses nothing to a kill. A power cut loses the last events at most.
        self._connection.exec_driver_sql("pragma synchronous = normal")
        self._connection.commit()
        self._lock = threading.RLock()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """One that is asked for within another is part of it."""
        with self._lock:
            if self._connection.in_transaction():
                yield self._connection
            else:
                with self._connection.begin():
                    yield self._connection

    def close(self) -> None:
        with self._lock:
            self._connection.close()


class PooledRunStorage(SqliteRunStorage):
    _database: _Database | None = None

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls.from_local(inst_data=inst_data, **config_value)

    def connect(self) -> Any:
        self._database = self._database or _Database(self._conn_string)
        return self._database.transaction()

    def dispose(self) -> None:
        if self._database:
            self._database.close()
        self._database = None


class PooledEventLog(SqliteEventLogStorage):
    def __init__(self, *arguments: Any, **named: Any) -> None:
        self._open: dict[str, _Database] = {}
        self._opening = threading.RLock()
        self._known_to_exist: set[Hashable] = set()
        self._wipes: dict[dg.AssetKey, Any] = {}
        super().__init__(*arguments, **named)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls(inst_data=inst_data, **config_value)

    @contextmanager
    def run_connection(self, run_id: str | None = None) -> Iterator[Connection]:
        shard = str(run_id)
        with self._opening:
            if shard not in self._open:
                self._open_shard(shard)
            with self._open[shard].transaction() as connection:
                yield connection

    def index_connection(self) -> AbstractContextManager[Connection]:
        return self.run_connection(_INDEX)

    def dispose(self) -> None:
        with self._opening:
            while self._open:
                self._open.popitem()[1].close()
        super().dispose()

    def has_table(self, table_name: str) -> bool:
        def look() -> bool:
            with self.index_connection() as connection:
                return bool(connection.dialect.has_table(connection, table_name))

        return self._exists(("table", table_name), look)

    def has_secondary_index(self, name: str) -> bool:
        return self._exists(("index", name), partial(super().has_secondary_index, name))

    def _has_asset_key_col_on_connection(self, conn: Connection, column_name: str) -> bool:
        look = partial(super()._has_asset_key_col_on_connection, conn, column_name)
        return self._exists(("column", column_name), look)

    def has_dynamic_partition(self, partitions_def_name: str, partition_key: str) -> bool:
        look = partial(super().has_dynamic_partition, partitions_def_name, partition_key)
        return self._exists(("partition", partitions_def_name, partition_key), look)

    def delete_dynamic_partition(self, partitions_def_name: str, partition_key: str) -> None:
        self._known_to_exist.clear()
        super().delete_dynamic_partition(partitions_def_name, partition_key)

    def _get_assets_details(self, asset_keys: Sequence[dg.AssetKey]) -> list[Any]:
        """When each was last wiped, which every look-up of an event asks. It is read once for each run."""
        if unknown := [key for key in asset_keys if key not in self._wipes]:
            self._wipes.update(zip(unknown, super()._get_assets_details(unknown), strict=True))
        return [self._wipes[key] for key in asset_keys]

    def wipe_asset(self, asset_key: dg.AssetKey) -> None:
        super().wipe_asset(asset_key)
        self._wipes.clear()

    def store_event(self, event: dg.EventLogEntry) -> None:
        """As the stock method, but with one statement for all events, and one commit in the index."""
        row, kind = self._event_to_row(event), event.dagster_event_type
        with self.run_connection(event.run_id) as connection:
            connection.execute(_INSERT_EVENT, row)
        if kind not in _ALSO_IN_INDEX:
            return
        with self.index_connection() as connection:
            event_id = connection.execute(_INSERT_EVENT, row).lastrowid
            if kind in ASSET_EVENTS:
                self._store_asset_event_tags(connection, [event], [event_id])
                self._store_asset_event(connection, event, event_id)
            if kind in ASSET_CHECK_EVENTS:
                self.store_asset_check_event(event, event_id)

    def _store_asset_event(self, conn: Connection, event: dg.EventLogEntry, event_id: int) -> None:
        """The stock method tries an insert first, which fails for all but an asset's first event."""
        key = event.get_dagster_event().asset_key
        values = self._get_asset_entry_values(event, event_id, self.has_asset_key_index_cols())
        if key and values:
            own = AssetKeyTable.update().where(AssetKeyTable.c.asset_key == key.to_string())
            if not conn.execute(own, values).rowcount:
                conn.execute(AssetKeyTable.insert(), {"asset_key": key.to_string(), **values})

    def _exists(self, thing: Hashable, look: Callable[[], bool]) -> bool:
        """What was found is taken to last until the next run begins."""
        if thing not in self._known_to_exist:
            if not look():
                return False
            self._known_to_exist.add(thing)
        return True

    def _open_shard(self, shard: str) -> None:
        file = Path(self.path_for_shard(shard))
        if not file.exists():
            _create(file, _blank_shard())
        with super().run_connection(shard):  # Makes the file and its tables, if they are still missing.
            pass
        # Runs come one after another, so only the latest one's file stays open.
        for earlier in self._open.keys() - {_INDEX} if shard != _INDEX else ():
            self._open.pop(earlier).close()
        self._known_to_exist.clear()
        self._wipes.clear()
        self._open[shard] = _Database(self.conn_string_for_shard(shard))


@cache
def _blank_shard() -> bytes:
    """Each run has a file of its own, which is quicker copied than built."""
    with TemporaryDirectory() as folder:
        file = Path(folder) / "blank.db"
        # An index that is there already is not built.
        (Path(folder) / f"{_INDEX}.db").touch()
        with SqliteEventLogStorage(folder).run_connection(file.stem):
            pass
        return file.read_bytes()


def _create(file: Path, content: bytes) -> None:
    """All at once, and never over a file that another process has made meanwhile."""
    draft = file.with_name(f"{uuid.uuid4()}.draft")
    try:
        with suppress(OSError):
            with draft.open("wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            os.link(draft, file)
    finally:
        draft.unlink(missing_ok=True)
