"""Waves, audits and partitions, and the keys by which Dagster and the lake know them."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property, lru_cache

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import fingerprint

_WAVE = re.compile(r"(\d{4}-\d{2}-\d{2})(?:\.([2-9]|[1-9]\d{1,3}))?", re.ASCII)
# A wave may be dated a day ahead of UTC, since that is today's date in eastern time zones.
_DAYS_FOR_TIME_ZONES = 1


def today() -> date:
    return datetime.now(UTC).date()


@lru_cache(maxsize=10_000)
def parse_wave(wave: str) -> tuple[date, int]:
    """A wave's start date and its number within that day. Sort waves by this: `.10` follows `.9`."""
    if match := _WAVE.fullmatch(wave):
        try:
            return date.fromisoformat(match[1]), int(match[2] or 1)
        except ValueError:
            pass
    raise InputError(
        f"{wave!r} is not a wave. A wave is its start date, such as 2026-05-15, "
        "or 2026-05-15.2 for a second one that day."
    )


def is_future(wave: str, on: date | None = None) -> bool:
    """Whether the wave cannot have begun yet, today or `on` another day. It never counts as the latest."""
    return (parse_wave(wave)[0] - (on or today())).days > _DAYS_FOR_TIME_ZONES


def refuse_future(wave: str) -> None:
    """Every route by which answers arrive calls this, since a mistyped year would stay the latest wave."""
    if is_future(wave):
        raise InputError(
            f"{wave} is in the future: today is {today()} in UTC. "
            "Give the date on which the answers are collected."
        )


def new_wave(taken: Collection[str]) -> str:
    """The next wave of today. If a wave is already dated tomorrow, it takes that date, to stay the latest."""
    begun = [parse_wave(wave) for wave in taken if not is_future(wave)]
    day, last = max([(today(), 0), *begun])
    number = last + 1
    return day.isoformat() if number == 1 else f"{day}.{number}"


@lru_cache(maxsize=10_000)
def model_slug(model: str) -> str:
    """A name that is safe as a folder and as a Dagster key. Distinct models get distinct slugs."""
    slug = re.sub(r"[^a-z0-9._]+", "-", model.lower())[-60:].strip("-._")
    return slug if slug == model else f"{slug or 'model'}-{fingerprint(model)[:8]}"


def audit_key(model: str, wave: str) -> str:
    return f"{model_slug(model)}@{wave}"


@dataclass(frozen=True)
class Partition:
    """One demographic of one audit: the unit in which answers are stored and groups are compared."""

    model: str
    wave: str
    demographic: str

    @property
    def audit(self) -> str:
        return audit_key(self.model, self.wave)

    @cached_property
    def key(self) -> str:
        return f"{self.audit}/{self.demographic}"
