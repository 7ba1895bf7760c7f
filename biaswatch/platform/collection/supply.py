"""Requests that are not all known at the start, because the answers decide which come next."""

from typing import Protocol

from biaswatch.platform.collection.records import Collector, Keep, Request


class Supply(Protocol):
    def take(self) -> Request | None:
        """The next request that may go now. It does not wait, and each answer may release more."""

    @property
    def is_deciding(self) -> bool:
        """Whether requests may be released with no further answer. Read it before `take`, not after."""

    def take_round(self) -> list[Request]:
        """All that is needed next, by study, once that is known. It is empty at the end."""


class RoundsCollector(Collector, Protocol):
    def collect_from(self, supply: Supply, keep: Keep) -> None:
        """As `Collector.collect`, on one connection or with one load of the weights."""
