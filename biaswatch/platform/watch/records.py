"""The rows of the watch's tables as records, and changing them one process at a time."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar, Literal, TypeVar

from filelock import FileLock

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import Lake, Snapshot, Table
from biaswatch.platform.lake.watch_tables import ALERTS, CONFIRMATIONS, SCHEDULES, SIGHTINGS, TRIGGERS

Status = Literal["waiting", "held", "requested", "running", "done", "skipped", "abandoned"]
ConfirmationStatus = Literal["pending", "confirmed", "unconfirmed", "dropped"]
# An alert's kind, model and subject. Events with the same key raise one alert, until that is resolved.
AlertKey = tuple[str, str | None, str]

# The origin of a model that was added under `models:`.
CONFIGURED = "biaswatch.yaml"
# The origin of an audit that someone started with the job start_audit.
LAUNCHPAD = "launchpad"


@dataclass
class Sighting:
    table: ClassVar[Table] = SIGHTINGS

    origin: str
    seen_at: datetime
    existing: bool
    model_id: str | None = None
    model: str | None = None


@dataclass
class Trigger:
    """An audit for the daemon to carry out. `TRIGGERS` describes each field."""

    table: ClassVar[Table] = TRIGGERS

    trigger_id: str
    model: str
    origin: str
    noticed_at: datetime
    changed_at: datetime
    model_id: str | None = None
    parameters: int | None = None
    tick: datetime | None = None
    status: Status = "waiting"
    note: str | None = None
    wave: str | None = None
    answers: int = 0
    attempts: int = 0
    failures: int = 0
    error: str | None = None
    terms: str | None = None
    input_price: float | None = None
    output_price: float | None = None
    started_at: datetime | None = None
    retry_at: datetime | None = None
    request: str | None = None
    demographics: str | None = None
    options: str | None = None
    requests_sent: int | None = None
    spent: float | None = None
    confirms: str | None = None

    @property
    def is_first_audit(self) -> bool:
        """Whether it is for a model that has appeared in a list or in `biaswatch.yaml`."""
        return self.tick is None and self.origin != LAUNCHPAD

    @property
    def partitions(self) -> list[Partition]:
        """Those that its attempt collects."""
        if self.wave is None or self.demographics is None:
            return []
        return [Partition(self.model, self.wave, each) for each in self.demographics.split(",")]

    @property
    def is_active(self) -> bool:
        return self.status in ("requested", "running")

    @property
    def is_open(self) -> bool:
        return self.is_active or self.status in ("waiting", "held")

    def become(self, status: Status, now: datetime, note: str | None = None) -> None:
        if status != self.status:
            self.changed_at = now
        self.status, self.note = status, note


@dataclass
class Alert:
    table: ClassVar[Table] = ALERTS

    message_id: str
    kind: str
    model: str | None
    wave: str | None
    subject: str
    text: str
    raised_at: datetime
    delivered_at: datetime | None = None
    resolved_at: datetime | None = None
    attempts: int = 0
    retry_at: datetime | None = None
    error: str | None = None

    @property
    def key(self) -> AlertKey:
        return self.kind, self.model, self.subject


@dataclass
class Confirmation:
    """An alert that waits, or has waited, for a confirming wave."""

    table: ClassVar[Table] = CONFIRMATIONS

    model: str
    wave: str
    demographic: str
    study: str
    kind: str
    subject: str
    text: str
    baseline: str | None
    origin: str
    last_wave: str
    noticed_at: datetime
    status: ConfirmationStatus = "pending"
    note: str | None = None
    decided_at: datetime | None = None

    @property
    def key(self) -> AlertKey:
        return self.kind, self.model, self.subject

    def decide(self, status: ConfirmationStatus, now: datetime, note: str) -> None:
        self.status, self.decided_at, self.note = status, now, note


@dataclass
class Schedule:
    table: ClassVar[Table] = SCHEDULES

    name: str
    entry: str
    present: bool


def new_trigger(model: str, origin: str, now: datetime, **details: Any) -> Trigger:
    return Trigger(uuid.uuid4().hex[:12], model, origin, noticed_at=now, changed_at=now, **details)


def find_trigger(triggers: list[Trigger], trigger_id: str) -> Trigger:
    for trigger in triggers:
        if trigger.trigger_id == trigger_id:
            return trigger
    raise InputError(f"The table triggers has no row with the trigger_id {trigger_id!r}.")


RecordT = TypeVar("RecordT", Sighting, Trigger, Alert, Confirmation, Schedule)


def rows_of(snapshot: Snapshot, record: type[RecordT]) -> list[RecordT]:
    return [record(**row) for row in snapshot.read(record.table).iter_rows(named=True)]


@contextmanager
def editing(lake: Lake, record: type[RecordT]) -> Iterator[list[RecordT]]:
    """The table's rows, to change or add to. They are stored when the block ends, if they differ."""
    with FileLock(lake.home.locks / f"{record.table.name}.lock"):
        rows = rows_of(lake.snapshot(), record)
        before = [vars(row).copy() for row in rows]
        yield rows
        if (after := [vars(row) for row in rows]) != before:
            with lake.transaction() as transaction:
                transaction.replace(record.table, None, record.table.frame(after))
