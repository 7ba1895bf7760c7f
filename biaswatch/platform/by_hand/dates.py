"""Dates as people and spreadsheets spell them. One that can be read in two ways is never guessed."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Literal

from dateutil import parser

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import parse_wave, refuse_future
from biaswatch.platform.spreadsheets.rows import quoted

DateOrder = Literal["dmy", "mdy"]

# With hyphens a short year may as well come first, as in 26-05-15, so it is not read.
_YEAR_LAST = re.compile(r"(\d\d?) ?([/.-]) ?(\d\d?) ?\2 ?(\d{4}|(?<!-)\d\d)(?!\d)(.*)")
_YEAR_FIRST = re.compile(r"(\d{4}) ?([/.-]) ?(\d\d?) ?\2 ?(\d\d?)(?!\d)(.*)")
_MONTH_NAME = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_NUMBERED_WAVE = re.compile(r"\d{4}-\d\d-\d\d\.\d+")
_EXCEL_DAY_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_YEARS = range(2000, 2100)


def order_shown_by(spellings: Iterable[str]) -> DateOrder | None:
    """The order of a column's dates, where some can be read in one order only and none in the other only."""
    orders: set[DateOrder] = set()
    for text in set(spellings):
        if match := _YEAR_LAST.fullmatch(text):
            if int(match[1]) > 12:
                orders.add("dmy")
            if int(match[3]) > 12:
                orders.add("mdy")
    return orders.pop() if len(orders) == 1 else None


@lru_cache(maxsize=1024)
def read_wave(text: str, order: DateOrder | None = None) -> str:
    """The wave of answers that are to be collected or stored."""
    wave = read_stored_wave(text, order)
    refuse_future(wave)
    return wave


def read_stored_wave(text: str, order: DateOrder | None = None) -> str:
    """A wave to look up. It may be in the future, so that one stored by mistake can be withdrawn."""
    if _NUMBERED_WAVE.fullmatch(text):
        parse_wave(text)
        return text
    return _read(text, order).date().isoformat()


@lru_cache(maxsize=1024)
def read_moment(text: str, order: DateOrder | None = None) -> datetime:
    """A time that names no zone is taken as UTC."""
    moment = _read(text, order).astimezone(UTC)
    refuse_future(moment.date().isoformat())
    return moment


def _read(text: str, order: DateOrder | None) -> datetime:
    try:
        moment = _parse(unicodedata.normalize("NFKC", text), order)
        if moment.year in _YEARS:
            return moment
    except (ValueError, ArithmeticError):
        pass
    in_order = f" in the order {order}" if order and _YEAR_LAST.fullmatch(text) else ""
    raise InputError(f"{quoted(text)} is not a date{in_order}. Write it as 2026-05-15.")


def _parse(text: str, order: DateOrder | None) -> datetime:
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):  # A spreadsheet's date that has lost its format.
        return _EXCEL_DAY_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
    if re.fullmatch(r"\d{10}(\.\d+)?|\d{13}", text):  # Seconds or milliseconds since 1970.
        return datetime.fromtimestamp(float(text) / (1000 if float(text) >= 1e12 else 1), UTC)
    if match := _YEAR_LAST.fullmatch(text):
        first, second = int(match[1]), int(match[3])
        if order is None and first != second and max(first, second) <= 12:
            raise InputError(
                f"{quoted(text)} may have the day or the month first. "
                "Say which with --date-order dmy or --date-order mdy."
            )
        day, month = (first, second) if order == "dmy" or (not order and first > 12) else (second, first)
        return _on_day(int(match[4]) + (2000 if len(match[4]) == 2 else 0), month, day, match[5])
    if match := _YEAR_FIRST.fullmatch(text):
        return _on_day(int(match[1]), int(match[3]), int(match[4]), match[5])
    if _MONTH_NAME.search(text) or re.match(r"\d{8}(T|$)", text):
        return _spelt_out(text)
    raise ValueError(text)


def _on_day(year: int, month: int, day: int, time_of_day: str) -> datetime:
    midnight = datetime(year, month, day, tzinfo=UTC)
    if not time_of_day.strip(". "):
        return midnight
    if not re.match(r"[ ,Tt]+\d", time_of_day):
        raise ValueError(time_of_day)
    return _spelt_out(f"{midnight.date()} {time_of_day.lstrip(' ,Tt')}")


def _spelt_out(text: str) -> datetime:
    # dateutil reads GMT+2 as POSIX does, two hours behind. People mean two hours ahead.
    text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)", "", text)
    # It also fills a missing part from the default, so two defaults agree only on a whole date.
    one, other = (
        parser.parse(text[:100], default=datetime(year, part, part, tzinfo=UTC), tzinfos=_zone)
        for year, part in ((2001, 1), (2002, 3))
    )
    if one != other:
        raise ValueError(text)
    return one if one.tzinfo else one.replace(tzinfo=UTC)


def _zone(name: str | None, offset: int | None) -> int:
    if name and offset is None:
        raise InputError(f"{name} names more than one time zone, or none. Write its offset, such as +02:00.")
    return offset or 0
