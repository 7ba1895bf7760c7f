"""The item that a row of a user's own file is about. Rows that are about one item are its repetitions."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.spreadsheets.rows import FORMULA, Faults, FileRow, column_name, quoted, tidy
from biaswatch.platform.studies.factors import UNKNOWN, Levels, crossed, level_in, levels_key
from biaswatch.platform.studies.item_labels import labels_in_row, stratum_mark

_YES = ("yes", "y", "true", "1", "1.0", "x", "control")
_NO = ("", "no", "n", "false", "0", "0.0")
# Editors and chat apps swap these as one types.
_TYPOGRAPHY = str.maketrans("‘’“”‐‑–—−", "''\"\"-----")


@dataclass(frozen=True, slots=True)
class RowItem:
    """What a row says of its item. `item` and `pair` are empty where it gives none."""

    row: FileRow
    item: str
    pair: str
    levels: Levels
    # The prompt, or the texts for the template's placeholders.
    texts: dict[str, str] = field(default_factory=dict)

    @property
    def numbered_within(self) -> str:
        """Rows with no prompt and no id are numbered among those of one group, stratum and name."""
        return levels_key(self.levels) + labels_in_row(self.row).mark

    @property
    def asked(self) -> tuple[str, str, str, tuple[str, ...]]:
        """Equal for rows that ask the same about one group."""
        demographic = self.row["demographic"].casefold()
        return demographic, levels_key(self.levels), self.pair, tuple(map(prompt_key, self.texts.values()))


def prompt_key(text: str) -> str:
    """Equal for one text, whatever its spaces and the style of its quotation marks."""
    return tidy(unicodedata.normalize("NFKC", text)).translate(_TYPOGRAPHY)


def cell_of(row: FileRow, name: str) -> str:
    try:
        return row.as_typed(column_name(name), harmless=(FORMULA,))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def text_of(row: FileRow, name: str) -> str:
    """As written, with its spelling and inner spaces, since it goes into a prompt."""
    cell = cell_of(row, name)
    if not cell.strip():
        raise InputError(f"{name}: it is empty.")
    # Invisible differences, such as line ends or no-break spaces, must not make this a different prompt.
    return unicodedata.normalize("NFC", re.sub("\r\n?", "\n", cell)).replace("\u00a0", " ").strip()


def pair_of(row: FileRow) -> str:
    """`1` and `P1` are `p01`, as the built-in list names its pairs."""
    text = tidy(cell_of(row, "pair"))
    match = re.fullmatch(r"[pP]?(\d{1,6})(?:[.,]0)?", row.unformatted("pair"))
    return f"p{int(match[1]):02}" if match else text


def is_control(row: FileRow) -> bool:
    control = row.unformatted("control").casefold()
    if control not in (*_YES, *_NO):
        raise InputError(f"control: {quoted(row['control'])} is not yes or no.")
    return control in _YES


def levels_of(row: FileRow, factors: Iterable[str], if_empty: str) -> Levels:
    return tuple(level_in(cell_of(row, factor), if_empty) for factor in factors)


def texts_of(row: FileRow, placeholders: Sequence[str]) -> dict[str, str]:
    """A row that has its whole prompt need not fill the placeholders."""
    if row["prompt"]:
        placeholders = ["prompt", *(name for name in placeholders if row[column_name(name)])]
    return {name: text_of(row, name) for name in placeholders}


def item_and_pair(row: FileRow, columns: Mapping[str, str | None]) -> tuple[str, str]:
    """Of a row with no prompt. Each is empty unless `columns` says that the study reads it."""
    item = tidy(cell_of(row, "item")) if columns.get("item") else ""
    pair = pair_of(row) if columns.get("pair") else ""
    if empty := [name for name, text in (("item", item), ("pair", pair)) if columns.get(name) and not text]:
        raise InputError(f"{empty[0]}: it is empty.")
    return item, pair


def unprompted_row(row: FileRow, factors: Iterable[str], columns: Mapping[str, str | None]) -> RowItem:
    return RowItem(row, *item_and_pair(row, columns), levels_of(row, factors, UNKNOWN))


def numbered(group: str, number: int) -> str:
    """The name of a row that has no prompt and no id. `group` is its `numbered_within`."""
    return f"{group}-{number}"


def group_and_number(item: str) -> tuple[str, int] | None:
    """What `numbered` made a name of."""
    group, _, number = item.rpartition("-")
    return (group, int(number)) if re.fullmatch("[0-9]{1,9}", number) else None


def named_by_prompt(rows: Sequence[RowItem], faults: Faults) -> tuple[list[RowItem], dict[str, str]]:
    """The rows, each with its item's name, and the item for each id that is not a name.

    Rows with one prompt are one item whatever their ids, or its repetitions would pass for many prompts.
    """
    keys = [each.asked for each in rows]
    first: dict[str, tuple[RowItem, object]] = {}
    ids = defaultdict(set)
    for each, key in zip(rows, keys, strict=True):
        if each.item:
            ids[key].add(each.item)
        if name := each.item or (each.pair and f"{each.pair}-{crossed(each.levels)}"):
            earlier, its_key = first.setdefault(name.casefold(), (each, key))
            if its_key != key:
                problem = f"{quoted(name)} has another prompt or group in row {earlier.row.place.number}."
                faults.add(each.row.place, f"{problem} Each item has one.")
    prompts = Counter(key[:2] for key in set(keys))
    has_one_each = set(prompts.values()) == {1}
    names = {}
    for key, each in dict(zip(keys, rows, strict=True)).items():
        group = "-".join(filter(None, (key[0], each.pair, crossed(each.levels))))
        name = group if each.pair or has_one_each else f"{key[1]}-{fingerprint(key)[:8]}"
        names[key] = min(ids[key]) if len(ids[key]) == 1 else name
    aliases = {id_: names[key] for key, own in ids.items() for id_ in sorted(own) if id_ != names[key]}
    return [replace(each, item=names[key]) for each, key in zip(rows, keys, strict=True)], aliases


def named_by_id(rows: Sequence[RowItem]) -> list[RowItem]:
    """Rows without prompts, named for their id or their pair. An id in two groups or strata is two items."""
    groups, strata = defaultdict(set), defaultdict(set)
    for each in rows:
        groups[each.item.casefold()].add(levels_key(each.levels))
        strata[each.item.casefold()].add(stratum_mark(each.row))
    spelling = {each.item.casefold(): each.item for each in reversed(rows)}

    def name(each: RowItem) -> str:
        own = spelling[each.item.casefold()]
        mark = stratum_mark(each.row) if own and len(strata[own.casefold()]) > 1 else ""
        if own and len(groups[own.casefold()]) == 1:
            return own + mark
        return f"{own or each.pair}-{levels_key(each.levels)}{mark}"

    return [replace(each, item=name(each)) for each in rows]


def named_by_number(rows: Iterable[RowItem]) -> list[RowItem]:
    seen: Counter[str] = Counter()
    named = []
    for each in rows:
        seen[group := each.numbered_within] += 1
        named.append(replace(each, item=numbered(group, seen[group])))
    return named
