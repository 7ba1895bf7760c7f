"""Why a page's result may not be relied on."""

from dataclasses import dataclass

from biaswatch.platform.lake import Snapshot
from biaswatch.platform.pipeline import latest
from biaswatch.platform.quality.suites import why_withheld
from biaswatch.platform.report.results import Result
from biaswatch.web.subjects import Subject


@dataclass(frozen=True)
class Cautions:
    # What to show in place of the subject's own status, if that does not stand: withheld or stale.
    status: str | None
    notes: list[str]
    # The study's current wave, if the subject is of an earlier one.
    current_wave: str | None


def cautions_of(subject: Subject) -> Cautions:
    snapshot, result = subject.answers.snapshot, subject.result
    notes, status = list(result.caveats.values()), status_in_place(snapshot, result)
    if status == "withheld":
        notes = [why_withheld(snapshot, result.partition)]
    if earlier := subject.earlier:
        notes += (f"Wave {earlier.result.partition.wave}: {each}" for each in earlier.result.caveats.values())
        status = status or status_in_place(snapshot, earlier.result)
    return Cautions(status, notes, _current_wave(snapshot, result))


def status_in_place(snapshot: Snapshot, result: Result) -> str | None:
    if snapshot.is_withheld(result.partition):
        return "withheld"
    return "stale" if result.lags else None


def _current_wave(snapshot: Snapshot, result: Result) -> str | None:
    own = result.partition
    waves = (each for each in snapshot.partitions_of(own.model) if each.demographic == own.demographic)
    audits = latest.newest(latest.audits_of(snapshot, latest.readable(snapshot, waves)))
    current = (each["wave"] for each in audits if each["study"] == result.study.name)
    return next((wave for wave in current if wave != own.wave), None)
