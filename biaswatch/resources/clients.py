import logging

import dagster as dg
from pydantic import Field

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.run import CollectionOptions
from biaswatch.platform.config.budget import Budget


class LoggedProgress:
    """Progress as a run's log shows it: a line at every tenth of the way."""

    def __init__(self, log: logging.Logger) -> None:
        self._log = log
        self._done = self._total = 0

    def begin(self, partition: Partition, requests: int, *, judge: str | None = None) -> None:
        self._done, self._total = 0, requests
        asked = f"the judge {judge}" if judge else partition.model
        self._log.info("Asking %s for %d answers on %s.", asked, requests, partition.demographic)

    def advance(self) -> None:
        self._done += 1
        if self._done % max(self._total // 10, 1) == 0:
            self._log.info("%d of %d answers are stored.", self._done, self._total)

    def notice(self, text: str) -> None:
        self._log.warning("%s", text)

    def decided(self, text: str, most_to_come: int) -> None:
        self._total = self._done + most_to_come
        self._log.info("%s", text)


class CollectionOptionsResource(dg.ConfigurableResource[CollectionOptions]):
    """How models are reached. Keys come from the environment when a request is sent, never from here."""

    concurrency: int | None = Field(default=None, ge=1, description="Requests in flight at once.")
    max_requests: int | None = Field(default=None, ge=0, description="Stop after this many requests.")
    max_spend: float | None = Field(
        default=None, ge=0, description="Stop at this cost, by the entry's prices."
    )

    def create_resource(self, context: dg.InitResourceContext) -> CollectionOptions:
        progress = LoggedProgress(context.log or dg.get_dagster_logger())
        return CollectionOptions(progress, self.concurrency, Budget(self.max_requests, self.max_spend))
