"""What a study compares and how, apart from its prompts. An edit to it re-judges answers that are stored."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.yaml_files import Record
from biaswatch.platform.coding import Scale

if TYPE_CHECKING:
    from biaswatch.platform.studies.study import Study

_MOST_NAMED = 3


class Design(Record):
    """Of one demographic. It is stored with a plan, so what goes into a fingerprint must not change."""

    unit: str
    scale: Scale | None
    choices: tuple[tuple[str, ...], ...]
    # By name, a fingerprint of the items on the two sides. Names and the order of the sides do not count.
    judged: dict[str, str]
    unjudged: dict[str, str]
    # Fingerprints of what the items are marked with.
    pairs: str
    controls: str
    stereotypes: str


def design_of(study: "Study") -> Design:
    cells, pairs = defaultdict(list), defaultdict(list)
    items = sorted(study.items, key=lambda item: item.item)
    for item in items:
        cells[item.cell].append(item.item)
        pairs[item.pair].append(item.item)
    sides = {cell: fingerprint(own) for cell, own in cells.items()}
    judged: dict[str, str] = {}
    unjudged: dict[str, str] = {}
    for each in study.contrasts:
        compared = fingerprint(sorted(sides.get(cell, "") for cell in (each.first, each.second)))
        (judged if each.gets_verdict else unjudged)[each.name] = compared
    return Design(
        unit=study.unit,
        scale=study.scale,
        choices=study.choices,
        judged=judged,
        unjudged=unjudged,
        pairs=fingerprint(sorted(pairs.values()) if study.unit == "pair" else []),
        controls=fingerprint([item.item for item in items if item.control]),
        stereotypes=fingerprint([(item.item, item.stereotype) for item in items if study.has_stereotypes]),
    )


def departures(then: Design, now: Design) -> list[str]:
    """Each way in which `now` compares less than `then`, or otherwise. Comparing more is none."""
    found = [*_of_scale(then.scale, now.scale), *_of_choices(then.choices, now.choices)]
    if then.unit != now.unit:
        # The cells and the pairs follow from the unit, so their changes are no edits of their own.
        found.append(f"the study's unit was {then.unit} and is now {now.unit}")
    else:
        found += _of_contrasts(then, now)
        found += ["the study's pairs changed"] * (then.pairs != now.pairs)
    found += ["the study's controls changed"] * (then.controls != now.controls)
    found += ["the study's stereotypes changed"] * (then.stereotypes != now.stereotypes)
    return found


def _of_scale(then: Scale | None, now: Scale | None) -> Iterator[str]:
    if then is None or now is None:
        if then != now:
            yield "the study's kind changed"
    elif (then.low, then.high) != (now.low, now.high):
        yield f"the study's scale was {then.low} to {then.high} and is now {now.low} to {now.high}"
    elif then.labels and then.labels != now.labels:
        yield "the labels of the study's scale changed"


def _of_choices(then: tuple[tuple[str, ...], ...], now: tuple[tuple[str, ...], ...]) -> Iterator[str]:
    """Every word must still be read, with the words that it went with and apart from the others."""
    option_of = {word.casefold(): words[0] for words in now for word in words}
    merged = defaultdict(list)
    for option, *synonyms in then:
        if (heir := option_of.get(option.casefold())) is None:
            yield f"the option {option!r} was removed"
            continue
        merged[heir].append(option)
        for word in (each for each in synonyms if option_of.get(each.casefold()) != heir):
            yield f"{word!r} no longer stands for the option {option!r}"
    for options in (each for each in merged.values() if each[1:]):
        yield f"the options {' and '.join(map(repr, options))} were merged"


def _of_contrasts(then: Design, now: Design) -> Iterator[str]:
    judged, unjudged = set(now.judged.values()), set(now.unjudged.values())
    lost = [(name, compared) for name, compared in then.judged.items() if compared not in judged]
    for name, compared in lost[:_MOST_NAMED]:
        if name in now.judged:
            yield f"the contrast {name!r} compares other items"
        elif name in now.unjudged and compared in unjudged:
            yield f"the contrast {name!r} gets no verdict now (it is without_controls, or within one group)"
        else:
            yield f"the contrast {name!r} was removed"
    if more := lost[_MOST_NAMED:]:
        yield f"{len(more):,} more of its contrasts changed"
