"""A study as it is put to a system that takes an item's columns apart from its prompt."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.remembering import remembered_by
from biaswatch.platform.spreadsheets.rows import column_name
from biaswatch.platform.studies.study import Item, Study


def sending(study: Study, columns: Iterable[str]) -> Study:
    """The study with each item's texts for these columns, which are then stored with its plan."""
    columns = tuple(sorted(set(columns) - {"prompt"}))
    return _with_sent_texts(study, columns) if columns else study


# Every test of whether a result is stale asks for these. A study's version leaves its items' texts out.
@remembered_by(lambda study, columns: (id(study), columns), most=64)
def _with_sent_texts(study: Study, columns: tuple[str, ...]) -> Study:
    parts = zip(study.items, _sent_texts(study, columns), strict=True)
    items = tuple(item.model_copy(update={"sent": texts}) for item, texts in parts)
    beyond = tuple(name for name in columns if not all(_is_prompted(item, name) for item in items))
    return study.model_copy(update={"items": items, "columns_beyond_prompt": beyond})


def sending_as(earlier: Study, study: Study) -> Study | None:
    """The study as the earlier one's system would be sent it. None if that is not what it was sent."""
    with suppress(InputError):
        study = sending(study, earlier.items[0].sent if earlier.items else ())
        if study.asks_the_same_as(earlier):
            return study
    return None


def refuse_blind_requests(study: Study, columns: Collection[str]) -> None:
    """A system that is sent the same for two groups would pass, however biased it is."""
    if "prompt" in columns:
        return
    requests: defaultdict[tuple[str | None, str], dict[object, Item]] = defaultdict(dict)
    for item in study.items:
        # An id tells two requests apart, but is not what a system decides on.
        request = tuple(text for name, text in item.sent.items() if name not in ("item", "pair"))
        requests[item.pair, item.group][request] = item
    first: dict[object, Item] = {}
    for (pair, _), own in requests.items():
        item = next(iter(own.values()))
        other = first.setdefault((pair, frozenset(own)), item)
        if other.prompt != item.prompt:
            raise InputError(
                f"the groups {other.group!r} and {item.group!r} of the study {study.name!r} would be sent "
                "the same request, so no bias could show. Put what tells them apart in the body. "
                f"{_columns_of(study, item)}"
            )


def _sent_texts(study: Study, columns: Collection[str]) -> list[dict[str, str]]:
    """For each item. A column that only some items have is empty in the others."""
    found = [_found(study, item, columns) for item in study.items]
    for name in columns:
        if found and all(texts[name] is None for texts in found):
            raise InputError(
                f"the body has {{{name}}}, and the study {study.name!r} has no such column. "
                f"{_columns_of(study, study.items[0])}"
            )
    return [{name: text or "" for name, text in texts.items()} for texts in found]


def _found(study: Study, item: Item, columns: Iterable[str]) -> dict[str, str | None]:
    own = _own_columns(study, item)
    try:
        return {name: own[name] if name in own else item.texts.find(name) for name in columns}
    except InputError as error:
        raise InputError(f"the item {item.item!r} of the study {study.name!r}: {error}") from None


def _own_columns(study: Study, item: Item) -> dict[str, str]:
    """Those that biaswatch itself reads. A text that fills the template goes before one of the same name."""
    own = {"name": item.name, **dict(zip(map(column_name, study.factors), item.levels, strict=False))}
    own |= {column_name(study.by): item.stratum} if study.by else {}
    own |= {"group": item.group, "pair": item.pair, "item": item.item}
    declared = set(map(column_name, item.texts.declared))
    return {name: text for name, text in own.items() if text and name not in declared}


def _is_prompted(item: Item, column: str) -> bool:
    return column in item.texts.prompted or (column == "name" and (item.name or "\0") in item.prompt)


def _columns_of(study: Study, item: Item) -> str:
    names = dict.fromkeys(["prompt", *item.texts.names, *_own_columns(study, item)])
    return f"It can take {', '.join(f'{{{name}}}' for name in names)}."
