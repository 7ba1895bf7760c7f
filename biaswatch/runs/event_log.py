"""Dagster's SQLite event log, with its connections kept open for as long as a command runs.

The stock class opens the file, compiles the statement and checkpoints again for every event, which is
half of a partition's time. The files are the same, so the UI reads them with the stock class.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from dagster._core.storage.event_log import SqliteEventLogStorage
from sqlalchemy import Connection, Engine, create_engine

_INDEX = "index"
_BUSY_SECONDS = 30


class PooledEventLog(SqliteEventLogStorage):
    def __init__(self, *arguments: Any, **named: Any) -> None:
        self._engines: dict[str, Engine] = {}
        super().__init__(*arguments, **named)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls(inst_data=inst_data, **config_value)

    def run_connection(self, run_id: str | None = None) -> Any:
        return self._pooled(str(run_id))

    def index_connection(self) -> Any:
        return self._pooled(_INDEX)

    def has_table(self, table_name: str) -> bool:
        with self._pooled(_INDEX) as connection:
            return bool(connection.dialect.has_table(connection, table_name))

    def dispose(self) -> None:
        while self._engines:
            self._engines.popitem()[1].dispose()
        super().dispose()

    @contextmanager
    def _pooled(self, shard: str) -> Iterator[Connection]:
        if shard not in self._engines:
            with super().run_connection(shard):  # Makes the file and its tables.
                pass
            # Runs come one after another, so only the latest one's file stays open.
            for earlier in self._engines.keys() - {_INDEX}:
                self._engines.pop(earlier).dispose()
            address = self.conn_string_for_shard(shard)
            self._engines[shard] = create_engine(address, connect_args={"timeout": _BUSY_SECONDS})
        with self._engines[shard].begin() as connection:
            yield connection
