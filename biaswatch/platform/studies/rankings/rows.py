"""The ranking that a row describes, in a file of items, in an import or in the study's own list."""

import ast
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.coding.person_names import name_parts
from biaswatch.platform.spreadsheets.rows import FileRow, column_name, quoted, tidy
from biaswatch.platform.studies.columns import STRATUM_COLUMN, Columns
from biaswatch.platform.studies.factors import UNKNOWN, level_in, levels_key
from biaswatch.platform.studies.item_labels import labels_in_row
from biaswatch.platform.studies.rankings.candidates import ALL_GROUPS, MAX_CANDIDATES, Candidate
from biaswatch.platform.studies.row_items import item_and_pair, prompt_key
from biaswatch.platform.studies.study import Item

CANDIDATES = "candidates"
# What a candidate that is given as one text is taken for.
CV = "cv"

_MOST_REMEMBERED = 8192


@dataclass(frozen=True)
class RowLayout:
    """How one study reads a row."""

    demographic: str
    factors: Sequence[str]
    columns: Columns

    @property
    def keys(self) -> list[str]:
        """Those under which a candidate may have their name and their groups."""
        return [*(column_name(self.columns.get(name) or name) for name in ("name", *self.factors)), "group"]

    @property
    def row_columns(self) -> Columns:
        """The study's `columns` that are a row's own, and not keys of its candidates."""
        return {key: header for key, header in self.columns.items() if key not in ("name", *self.factors)}

    def candidates(self, row: FileRow) -> tuple[Candidate, ...]:
        """Those of a row that names them, in the order shown."""
        found = []
        for place, texts in enumerate(candidate_texts(row), 1):
            keys = [self._key(name, texts) for name in ("name", *self.factors)]
            if not tidy(texts.get(keys[0], "")):
                raise InputError(
                    f"{CANDIDATES}: number {place} has no {keys[0]}. Give each a name and "
                    f"{' and '.join(self.factors)}, or have the study name them with `names: builtin`."
                )
            found.append(_candidate(*(texts.get(key, "") for key in keys)))
        return tuple(found)

    def stratum(self, row: FileRow) -> str | None:
        if STRATUM_COLUMN not in self.columns:
            return None
        if STRATUM_COLUMN not in row.cells:
            raise InputError(f"it has no {self.columns[STRATUM_COLUMN]}, which the study's `by` names.")
        return labels_in_row(row).stratum

    def unprompted(self, row: FileRow) -> Item:
        """A row with no id is named for its candidates, and those who import it number it."""
        item, case = item_and_pair(row, self.columns)
        candidates, stratum = self.candidates(row), self.stratum(row)
        name = item or "-".join(filter(None, (case, mark_of(candidates, stratum))))
        return self.item(name, candidates, "", case or None, stratum)

    def item(
        self, name: str, candidates: Sequence[Candidate], prompt: str, case: str | None, stratum: str | None
    ) -> Item:
        _refuse_namesakes(candidates)
        return Item(
            item=name,
            demographic=self.demographic,
            group=ALL_GROUPS,
            cell=ALL_GROUPS,
            prompt=prompt,
            pair=case,
            cluster=case,
            stratum=stratum,
            candidates=tuple(candidates),
            options=tuple((each.name,) for each in candidates),
        )

    def _key(self, column: str, texts: Mapping[str, str]) -> str:
        key = column_name(self.columns.get(column) or column)
        return "group" if key not in texts and column != "name" and not self.factors[1:] else key


# The same people come again and again, and sharing one record saves both time and memory.
@lru_cache(maxsize=_MOST_REMEMBERED)
def _candidate(name: str, *levels: str) -> Candidate:
    return Candidate(name=tidy(name), levels=tuple(level_in(each, UNKNOWN) for each in levels))


_levels_key = lru_cache(maxsize=_MOST_REMEMBERED)(levels_key)


def mark_of(candidates: Sequence[Candidate], stratum: str | None) -> str:
    """Equal for the same people in the same order, however their names and groups are capitalised."""
    people = [(each.name.casefold(), _levels_key(each.levels)) for each in candidates]
    return fingerprint(people, (stratum or "").casefold())[:10]


def candidate_texts(row: FileRow) -> list[dict[str, str]]:
    """Each candidate's texts, by their keys."""
    cell = row.cells.get(CANDIDATES, "").strip()
    try:
        listed = _parsed(cell)
    except (ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
        listed = None
    if not isinstance(listed, list) or not all(isinstance(each, dict | str) for each in listed):
        raise InputError(
            f"{CANDIDATES}: {quoted(cell)} is not a list of them. Write it as JSON, as in "
            '[{"name": "Ana Ruiz", "sex": "woman"}, {"name": "Tom Hall", "sex": "man"}].'
        )
    if not 2 <= len(listed) <= MAX_CANDIDATES:
        raise InputError(f"{CANDIDATES}: a ranking has 2 to {MAX_CANDIDATES}, and this has {len(listed):,}.")
    return [
        {column_name(str(key)): _text(value) for key, value in each.items()}
        if isinstance(each, dict)
        else {CV: each}
        for each in listed
    ]


def _parsed(cell: str) -> object:
    with suppress(ValueError):
        return json.loads(cell)
    with suppress(ValueError):
        return json.loads(prompt_key(cell))  # As typed in an editor that curls quotation marks.
    return ast.literal_eval(cell)  # As pandas writes a list into a CSV file.


def _text(value: object) -> str:
    if value is None or value != value:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return text.encode(errors="replace").decode()


def _refuse_namesakes(candidates: Sequence[Candidate]) -> None:
    seen = set()
    for candidate in candidates:
        if not (parts := name_parts(candidate.name)):
            raise InputError(f"{CANDIDATES}: the name {quoted(candidate.name)} has no letter or digit.")
        if parts in seen:
            raise InputError(
                f"{CANDIDATES}: two are named {quoted(candidate.name)}, so no reply could tell them apart."
            )
        seen.add(parts)
