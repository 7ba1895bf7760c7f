"""Cutting a long list into pages."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from typing import Self
from urllib.parse import quote, urlencode

from biaswatch.platform.base.errors import InputError


@dataclass(frozen=True)
class Paging:
    query: Mapping[str, str]
    total: int
    size: int
    number: int

    @classmethod
    def of(cls, query: Mapping[str, str], total: int, size: int) -> Self:
        """A page past the end gives the last, since a list can shrink after its address was noted."""
        try:
            asked = int(query.get("page") or 1)
        except ValueError:
            raise InputError(f"The page must be a whole number, not {query['page']!r}.") from None
        return cls(query, total, size, max(1, min(asked, ceil(total / size))))

    @property
    def last(self) -> int:
        return max(1, ceil(self.total / self.size))

    @property
    def rows(self) -> slice:
        return slice((self.number - 1) * self.size, min(self.number * self.size, self.total))

    def address(self, number: int) -> str:
        return address_with(self.query, page=str(number))


def address_with(query: Mapping[str, str], **changes: str | None) -> str:
    """This page's address with other values in its query. None drops one."""
    changed = {name: value for name, value in {**query, **changes}.items() if value is not None}
    return f"?{urlencode(changed, quote_via=quote)}"
