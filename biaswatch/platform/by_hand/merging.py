"""Telling the new rows of a file from those that are stored, and giving each new one its repetition."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count

from biaswatch.platform.by_hand.import_file import Entry, Overlap, Reply
from biaswatch.platform.spreadsheets.rows import Faults
from biaswatch.platform.studies import MAX_REPETITIONS


@dataclass(frozen=True, slots=True)
class Stored:
    repetition: int
    reply: Reply
    collected_at: datetime | None
    import_id: str
    import_file: str
    # None for a row of an earlier file in the same import.
    answer_id: str | None = None

    def is_same_asking(self, entry: Entry) -> bool:
        """The same reply on another date was asked again: a model often says the same thing twice."""
        asked_again = self.collected_at and entry.collected_at and self.collected_at != entry.collected_at
        return entry.reply is not None and entry.reply.repeats(self.reply) and not asked_again


@dataclass
class Held:
    """What the lake holds for one item of one audit."""

    standing: dict[int, Stored] = field(default_factory=dict)
    # Withdrawn one by one. A growing sheet still has these, and must not bring them back.
    struck: list[Stored] = field(default_factory=list)

    def free_repetitions(self) -> Iterator[int]:
        return (number for number in count(1) if number not in self.standing)


@dataclass
class Merged:
    new: list[tuple[int, Entry]] = field(default_factory=list)
    already_stored: int = 0
    blank: int = 0
    still_withdrawn: int = 0
    # How many askings of the item the rows speak of, answered or not.
    extent: int = 0


def merge(
    entries: list[Entry], held: Held, overlap: Overlap | None, import_id: str, faults: Faults
) -> Merged:
    """`entries` are one file's rows for one item of one audit."""
    unnumbered = [entry for entry in entries if entry.repetition is None]
    if not unnumbered:
        return _merge_numbered(entries, held, faults)
    answered = [entry for entry in entries if entry.reply]

    def refuse(at_fault: list[Entry], problem: str) -> Merged:
        for entry in at_fault:
            faults.add(entry.row.place, problem)
        return Merged()

    if len(unnumbered) < len(entries):
        return refuse(unnumbered, "repetition: it is empty, though other rows of this item have one.")
    if overlap is None and held.standing and answered:
        return refuse(
            answered,
            f"the item already has answers, from {next(iter(held.standing.values())).import_file}, and these "
            "rows have no repetition. Use --overlap add if they are further answers, or --overlap repeat if "
            "this file holds the earlier ones again.",
        )
    merged = _add(entries, held, import_id) if overlap == "add" else _repeat(entries, held, faults)
    if merged.new and overlap != "add" and len({entry.row.place.tab for entry in answered}) > 1:
        return refuse(answered, "another tab answers the same item. If neither is a copy, use --overlap add.")
    if beyond := [entry for repetition, entry in merged.new if repetition > MAX_REPETITIONS]:
        return refuse(beyond, f"over the limit of {MAX_REPETITIONS:,} answers to one item in a wave.")
    return merged


def _merge_numbered(entries: list[Entry], held: Held, faults: Faults) -> Merged:
    merged = Merged()
    first: dict[int, Entry] = {}
    for entry in entries:
        repetition = entry.repetition or 0
        merged.extent = max(merged.extent, repetition)
        stored = held.standing.get(repetition)
        struck = [each for each in held.struck if each.repetition == repetition]
        if (earlier := first.setdefault(repetition, entry)) is not entry:
            faults.add(
                entry.row.place,
                f"repetition {repetition} of {entry.item.item} is also in {earlier.row.place}.",
            )
        elif entry.reply is None:
            merged.blank += 1
        elif stored and entry.reply.repeats(stored.reply):
            merged.already_stored += 1
        elif any(each.is_same_asking(entry) for each in struck):
            merged.still_withdrawn += 1
        elif stored:
            faults.add(entry.row.place, _contradiction(entry, stored))
        else:
            merged.new.append((repetition, entry))
    return merged


def _add(entries: list[Entry], held: Held, import_id: str) -> Merged:
    merged = Merged()
    struck = [each for each in held.struck if each.import_id == import_id]
    _number(_without_struck(entries, struck, merged), held, merged)
    return merged


def _repeat(entries: list[Entry], held: Held, faults: Faults) -> Merged:
    """Rows are matched by what they say, not by position, so the file may have been sorted since."""
    merged = Merged(extent=len(entries))
    unmatched: dict[object, list[Stored]] = defaultdict(list)
    for _, stored in sorted(held.standing.items(), reverse=True):
        unmatched[stored.reply.loose_key, stored.reply.option].append(stored)
    rest = []
    for entry in entries:
        reply = entry.reply
        if reply and (alike := unmatched[reply.loose_key, reply.option] or unmatched[reply.loose_key, None]):
            alike.pop()
            merged.already_stored += 1
        else:
            rest.append(entry)
    rest = _without_struck(rest, held.struck, merged)
    # A new answer beside a stored one that the file no longer has is an answer that was changed.
    left_out = sorted(
        (each for same in unmatched.values() for each in same), key=lambda each: each.repetition
    )
    answered = [entry for entry in rest if entry.reply]
    for entry, stored in zip(answered, left_out, strict=False):
        faults.add(entry.row.place, _contradiction(entry, stored))
    if held.standing:
        merged.blank += len(rest) - len(answered)
        rest = answered
    _number(rest, held, merged)
    return merged


def _without_struck(entries: list[Entry], struck: list[Stored], merged: Merged) -> list[Entry]:
    struck, kept = list(struck), []
    for entry in entries:
        if same := next((each for each in struck if each.is_same_asking(entry)), None):
            struck.remove(same)
            merged.still_withdrawn += 1
        else:
            kept.append(entry)
    return kept


def _number(entries: list[Entry], held: Held, merged: Merged) -> None:
    """In file order. A blank row keeps its number for the answer that will fill it."""
    for entry, repetition in zip(entries, held.free_repetitions(), strict=False):
        merged.extent = max(merged.extent, repetition)
        if entry.reply:
            merged.new.append((repetition, entry))
        else:
            merged.blank += 1


def _contradiction(entry: Entry, stored: Stored) -> str:
    problem = (
        f"it has {entry.reply}, but repetition {stored.repetition} of {entry.item.item} is {stored.reply} "
        f"in {stored.import_file}."
    )
    if stored.answer_id:
        problem += f" If that one is wrong: biaswatch withdraw --answer {stored.answer_id}"
    return problem
