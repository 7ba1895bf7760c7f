"""Reading a review back: the reviewer's readings become corrections, and measure the coder and the judge."""

import json
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import polars as pl

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.by_hand.agreement import Agreement, agreement, category
from biaswatch.platform.by_hand.blinding import read_row_id
from biaswatch.platform.by_hand.decisions import ANSWER_KEY, by_partition, signature, studies_as_read
from biaswatch.platform.by_hand.ready_codes import read_codes
from biaswatch.platform.coding import Coded, Outcome
from biaswatch.platform.lake import CORRECTIONS, WITHDRAWALS, Lake, Snapshot, Transaction
from biaswatch.platform.reading.readings import READINGS
from biaswatch.platform.spreadsheets.rows import FORMULA, Altered, Faults, FileRow, quoted
from biaswatch.platform.spreadsheets.tabular import Layout, read_table
from biaswatch.platform.studies import Study

_LAYOUT = Layout(
    ("row_id", "reading", "reason"),
    [("row_id",), ("reading",)],
    "Give a workbook that biaswatch review wrote, with its header as it was.",
)


@dataclass(frozen=True)
class ReviewSummary:
    read: int
    # Readings that were not stored before, and how many of those differ from the program's.
    added: int
    changed: int
    blank: int
    withdrawn: int
    # On the random sample alone, by study. Pooling studies would raise kappa, as their codes never coincide.
    agreement: dict[str, Agreement]
    partitions: list[Partition]
    # The same for the answers that a judge model read, which `agreement` leaves out, and for each group.
    judges_agreement: dict[str, Agreement]
    judges_agreement_by_group: dict[str, dict[str, Agreement]]


@dataclass(frozen=True)
class _Review:
    answer: dict[str, Any]
    sampled: bool
    reviewer: Coded
    reason: str
    # Which of the study's `measures` was read, if it has any.
    measure: str | None
    group: str

    @property
    def subject(self) -> str:
        return " ".join(filter(None, (self.answer["study"], self.measure)))

    @property
    def is_judged(self) -> bool:
        return self.answer["judge_outcome"] is not None

    @property
    def program(self) -> Coded:
        """The reading that would stand with no reviewer: the judge model's, or else the coder's."""
        reader = "judge" if self.is_judged else "coder"
        values = tuple(json.loads(self.answer[f"{reader}_values"]))
        # A reviewer who gave a bare code named no option, and can differ only in the code.
        option = self.reviewer.option and self.answer[f"{reader}_option"]
        return Coded(Outcome(self.answer[f"{reader}_outcome"]), values, option=option)

    @property
    def correction(self) -> dict[str, object]:
        return {name: self.answer[name] for name in ANSWER_KEY} | {
            "outcome": self.reviewer.outcome.value,
            "corrected_values": json.dumps(sorted(self.reviewer.values, reverse=True)),
            "reason": self.reason,
            "corrected_option": self.reviewer.option,
            "measure": self.measure,
        }


def read_review(lake: Lake, path: Path, *, by: str | None = None) -> ReviewSummary:
    """Store every new reading, or none. One that agrees with the coder is stored too, as a confirmation."""
    signed = signature(by)
    rows = read_table(path, _LAYOUT).rows
    filled = [row for row in rows if row["reading"]]
    with lake.transaction() as transaction:
        reviews = _reviews(transaction, studies_as_read(transaction, lake.home), filled)
        added, partitions = _store(transaction, reviews, signed)
    coded = [each for each in reviews if each.sampled and not each.is_judged]
    judged = [each for each in reviews if each.sampled and each.is_judged]
    return ReviewSummary(
        read=len(reviews),
        added=len(added),
        changed=sum(category(each.program) != category(each.reviewer) for each in added),
        blank=len(rows) - len(filled),
        withdrawn=len(filled) - len(reviews),
        agreement=_agreement_by("subject", coded),
        partitions=partitions,
        judges_agreement=_agreement_by("subject", judged),
        judges_agreement_by_group={
            subject: _agreement_by("group", own) for subject, own in _split_by("subject", judged).items()
        },
    )


def _split_by(attribute: str, reviews: list[_Review]) -> dict[str, list[_Review]]:
    key = attrgetter(attribute)
    return {name: list(own) for name, own in groupby(sorted(reviews, key=key), key)}


def _agreement_by(attribute: str, reviews: list[_Review]) -> dict[str, Agreement]:
    return {
        name: agreement([(each.program, each.reviewer) for each in own])
        for name, own in _split_by(attribute, reviews).items()
    }


def _reviews(
    snapshot: Snapshot, studies: dict[tuple[Partition, str], Study], rows: list[FileRow]
) -> list[_Review]:
    """The reviewer's reading in each row, except where the answer has since been withdrawn."""
    measures = {each.name for study in studies.values() for each in study.measures}
    ids = [read_row_id(row["row_id"].casefold(), measures) for row in rows]
    readings = snapshot.read(READINGS).filter(pl.col("answer_id").is_in([each[0] for each in ids if each]))
    answers: dict[tuple[str, str | None], dict[str, Any]] = {}
    for answer in readings.iter_rows(named=True):
        # An id that names no measure is of the first.
        answers.setdefault((answer["answer_id"], None), answer)
        answers[answer["answer_id"], answer["measure"]] = answer
    withdrawn = set(snapshot.read(WITHDRAWALS)["answer_id"])
    faults = Faults()
    first: dict[tuple[str, str | None], FileRow] = {}
    reviews = []
    for row, found in zip(rows, ids, strict=True):
        if found is None:
            faults.add(row.place, "row_id: it is empty, or has been changed.")
            continue
        answer_id, sampled, measure = found
        if answer_id in withdrawn:
            continue
        if (answer_id, measure) not in answers:
            faults.add(row.place, "row_id: this home has no such answer. Is --home the one it came from?")
        elif (earlier := first.setdefault((answer_id, measure), row)) is not row:
            faults.add(row.place, f"the same answer is also read in {earlier.place}.")
        elif isinstance(cell := row.cells["reading"], Altered) and cell.into != FORMULA:
            faults.add(row.place, f"reading: the cell holds {cell.into} ({quoted(cell)}), not text.")
        else:
            answer = answers[answer_id, measure]
            study = studies[
                Partition(answer["model"], answer["wave"], answer["demographic"]), answer["study"]
            ].measuring(measure or "")
            try:
                reading = read_codes(row["reading"], study.on_item(answer["item"]))
            except InputError as error:
                faults.add(row.place, f"reading: {error}")
                continue
            default = "Read in a review's random sample." if sampled else "The coder could not read it."
            group = f"{study.item_by_id[answer['item']].group} ({answer['demographic']})"
            reviews.append(_Review(answer, sampled, reading, row["reason"] or default, measure, group))
    faults.refuse("No reading was stored.")
    return reviews


def _store(
    transaction: Transaction, reviews: list[_Review], signed: dict[str, object]
) -> tuple[list[_Review], list[Partition]]:
    latest, own_latest = {}, {}
    for row in transaction.read(CORRECTIONS).iter_rows(named=True):
        by, _ = row.pop("by"), row.pop("at")
        latest[row["answer_id"], row["measure"]] = row
        if by == signed["by"]:
            own_latest[row["answer_id"], row["measure"]] = row
    # An old workbook that is read again must not undo what another reviewer has decided since.
    added = [
        each
        for each in reviews
        if each.correction
        not in (stored.get((each.answer["answer_id"], each.measure)) for stored in (latest, own_latest))
    ]
    for partition, rows in by_partition(CORRECTIONS.frame([each.correction | signed for each in added])):
        transaction.append(CORRECTIONS, partition, rows)
    touched = by_partition(CORRECTIONS.frame([each.correction for each in reviews]))
    return added, [partition for partition, _ in touched]
