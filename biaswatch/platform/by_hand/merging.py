"""Telling the new rows of a file from those that are stored, and giving each new one its repetition."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count

from biaswatch.platform.by_hand.import_file import ImportedReply, ImportRow, Overlap
from biaswatch.platform.spreadsheets.rows import Faults
from biaswatch.platform.studies import MAX_REPETITIONS


@dataclass(frozen=True, slots=True)
class StoredAnswer:
    repetition: int
    reply: ImportedReply
    collected_at: datetime | None
    import_id: str
    import_file: str
    response_id: str | None
    # None for a row of an earlier file in the same import.
    answer_id: str | None = None

    def is_same_answer(self, entry: ImportRow) -> bool:
        """Whether the row is this stored answer.

        The same reply on another date is a new one, as models repeat themselves.
        """
        asked_again = self.collected_at and entry.collected_at and self.collected_at != entry.collected_at
        return entry.reply is not None and entry.reply.repeats(self.reply) and not asked_again


@dataclass
class ItemAnswers:
    """What the lake holds for one item of one audit."""

    current: dict[int, StoredAnswer] = field(default_factory=dict)
    # Answers that were withdrawn one by one. A sheet that is imported again still has them, and must not
    # bring them back.
    withdrawn: list[StoredAnswer] = field(default_factory=list)

    def free_repetitions(self) -> Iterator[int]:
        return (number for number in count(1) if number not in self.current)


@dataclass
class MergeResult:
    new: list[tuple[int, ImportRow]] = field(default_factory=list)
    already_stored: int = 0
    blank: int = 0
    still_withdrawn: int = 0
    # How many repetitions of the item the rows cover, answered or not.
    repetitions_covered: int = 0


def merge(
    entries: list[ImportRow],
    item_answers: ItemAnswers,
    overlap: Overlap | None,
    import_id: str,
    faults: Faults,
) -> MergeResult:
    """Tell which rows are new, and number them. `entries` are one file's rows for one item of one audit."""
    unnumbered = [entry for entry in entries if entry.repetition is None]
    if not unnumbered:
        return _merge_numbered(entries, item_answers, faults)
    answered = [entry for entry in entries if entry.reply]

    def refuse(at_fault: list[ImportRow], problem: str) -> MergeResult:
        for entry in at_fault:
            faults.add(entry.row.place, problem)
        return MergeResult()

    if len(unnumbered) < len(entries):
        return refuse(unnumbered, "repetition: it is empty, though other rows of this item have one.")
    ids = [entry.response_id for entry in answered] + [
        each.response_id for each in item_answers.current.values()
    ]
    if answered and all(ids):
        merged = _merge_by_response_id(entries, item_answers)
    elif overlap is None and item_answers.current and answered:
        return refuse(
            answered, _unsaid_overlap(entries[0], next(iter(item_answers.current.values())).import_file)
        )
    elif overlap == "add":
        merged = _merge_as_further_answers(entries, item_answers, import_id)
    else:
        merged = _merge_as_repeated_answers(entries, item_answers, faults)
    if merged.new and overlap != "add" and len({entry.row.place.tab for entry in answered}) > 1:
        return refuse(answered, "another tab answers the same item. If neither is a copy, use --overlap add.")
    beyond = [entry for repetition, entry in merged.new if repetition > MAX_REPETITIONS]
    if beyond and not entries[0].study.numbers_its_rows:
        return refuse(beyond, f"over the limit of {MAX_REPETITIONS:,} answers to one item in a wave.")
    return merged


def _merge_numbered(entries: list[ImportRow], item_answers: ItemAnswers, faults: Faults) -> MergeResult:
    merged = MergeResult()
    first: dict[int, ImportRow] = {}
    for entry in entries:
        repetition = entry.repetition or 0
        merged.repetitions_covered = max(merged.repetitions_covered, repetition)
        stored = item_answers.current.get(repetition)
        withdrawn = [each for each in item_answers.withdrawn if each.repetition == repetition]
        if (earlier := first.setdefault(repetition, entry)) is not entry:
            faults.add(
                entry.row.place,
                f"repetition {repetition} of {entry.item.item} is also in {earlier.row.place}.",
            )
        elif entry.reply is None:
            merged.blank += 1
        elif stored and entry.reply.repeats(stored.reply):
            merged.already_stored += 1
        elif any(each.is_same_answer(entry) for each in withdrawn):
            merged.still_withdrawn += 1
        elif stored:
            faults.add(entry.row.place, _contradiction(entry, stored))
        else:
            merged.new.append((repetition, entry))
    return merged


def _merge_by_response_id(entries: list[ImportRow], item_answers: ItemAnswers) -> MergeResult:
    """A batch's replies have the vendor's ids, so its files and its retries need no --overlap."""
    merged = MergeResult(repetitions_covered=len(entries))
    stored, withdrawn = (
        {(each.response_id, each.reply.key) for each in own}
        for own in (item_answers.current.values(), item_answers.withdrawn)
    )
    new = []
    for entry in entries:
        if entry.reply is None:
            merged.blank += 1
        elif (entry.response_id, entry.reply.key) in stored:
            merged.already_stored += 1
        elif (entry.response_id, entry.reply.key) in withdrawn:
            merged.still_withdrawn += 1
        else:
            new.append(entry)
    _assign_repetitions(new, item_answers, merged)
    return merged


def _merge_as_further_answers(
    entries: list[ImportRow], item_answers: ItemAnswers, import_id: str
) -> MergeResult:
    merged = MergeResult()
    withdrawn = [each for each in item_answers.withdrawn if each.import_id == import_id]
    _assign_repetitions(_without_withdrawn(entries, withdrawn, merged), item_answers, merged)
    return merged


def _merge_as_repeated_answers(
    entries: list[ImportRow], item_answers: ItemAnswers, faults: Faults
) -> MergeResult:
    """Rows are matched by what they say, not by position, so the file may have been sorted since."""
    merged = MergeResult(repetitions_covered=len(entries))
    unmatched: dict[object, list[StoredAnswer]] = defaultdict(list)
    for _, stored in sorted(item_answers.current.items(), reverse=True):
        unmatched[stored.reply.loose_key, stored.reply.option].append(stored)
    rest = []
    for entry in entries:
        reply = entry.reply
        if reply and (alike := unmatched[reply.loose_key, reply.option] or unmatched[reply.loose_key, None]):
            alike.pop()
            merged.already_stored += 1
        else:
            rest.append(entry)
    rest = _without_withdrawn(rest, item_answers.withdrawn, merged)
    # If the file has a new answer and lacks a stored one, then somebody has edited that answer.
    left_out = sorted(
        (each for same in unmatched.values() for each in same), key=lambda each: each.repetition
    )
    answered = [entry for entry in rest if entry.reply]
    for entry, stored in zip(answered, left_out, strict=False):
        faults.add(entry.row.place, _contradiction(entry, stored))
    if item_answers.current:
        merged.blank += len(rest) - len(answered)
        rest = answered
    _assign_repetitions(rest, item_answers, merged)
    return merged


def _without_withdrawn(
    entries: list[ImportRow], withdrawn: list[StoredAnswer], merged: MergeResult
) -> list[ImportRow]:
    withdrawn, kept = list(withdrawn), []
    for entry in entries:
        if same := next((each for each in withdrawn if each.is_same_answer(entry)), None):
            withdrawn.remove(same)
            merged.still_withdrawn += 1
        else:
            kept.append(entry)
    return kept


def _assign_repetitions(entries: list[ImportRow], item_answers: ItemAnswers, merged: MergeResult) -> None:
    """Give the rows free repetitions in file order.

    A blank row keeps its number for the answer that will fill it.
    """
    for entry, repetition in zip(entries, item_answers.free_repetitions(), strict=False):
        merged.repetitions_covered = max(merged.repetitions_covered, repetition)
        if entry.reply:
            merged.new.append((repetition, entry))
        else:
            merged.blank += 1


def _unsaid_overlap(entry: ImportRow, earlier_file: str) -> str:
    if entry.study.numbers_its_rows:
        return (
            f"this wave already has rows from {earlier_file}, and nothing tells one row from another. For "
            "another period or model, give another --wave or --model. Use --overlap add if these are further "
            "rows, or --overlap repeat if this file holds the earlier ones again."
        )
    return (
        f"the item already has answers, from {earlier_file}, and these rows have no repetition. Use "
        "--overlap add if they are further answers, or --overlap repeat if this file holds the earlier ones "
        "again."
    )


def _contradiction(entry: ImportRow, stored: StoredAnswer) -> str:
    which = "row" if entry.study.numbers_its_rows else "repetition"
    problem = (
        f"it has {entry.reply}, but {which} {stored.repetition} of {entry.item.item} is {stored.reply} "
        f"in {stored.import_file}."
    )
    if stored.answer_id:
        problem += f" If that one is wrong: biaswatch withdraw --answer {stored.answer_id}"
    return problem
