"""Which item a row is about, from its study and item, from its prompt, or from both."""

import difflib
import unicodedata
from collections import defaultdict
from itertools import takewhile

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.spreadsheets.rows import quoted, tidy
from biaswatch.platform.studies import Catalog, Item, Study, study_faults

Match = tuple[Study, Item]

# Editors and chat apps swap these as one types.
_TYPOGRAPHY = str.maketrans("‘’“”‐‑–—−", "''\"\"-----")


def _plain(text: str) -> str:
    return tidy(unicodedata.normalize("NFKC", text)).translate(_TYPOGRAPHY)


def _id_key(text: str) -> str:
    return _plain(text).casefold().replace(" ", "")


class ItemFinder:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._by_id: dict[tuple[str, str], list[Item]] = defaultdict(list)
        self._by_prompt: dict[str, list[Match]] = defaultdict(list)
        self._found: dict[tuple[str, str, str], list[Match]] = {}
        for study in catalog.values():
            for item in study.items:
                self._by_id[study.name, _id_key(item.item)].append(item)
                self._by_prompt[_plain(item.prompt)].append((study, item))

    def study(self, name: str) -> Study:
        if fault := study_faults(self._catalog).get(_id_key(name)):
            raise InputError(fault)
        if _id_key(name) not in self._catalog:
            raise InputError(
                f"there is no study named {quoted(name)}. The studies are {', '.join(sorted(self._catalog))}."
            )
        return self._catalog[_id_key(name)]

    def find(self, study: str, item: str, prompt: str) -> list[Match]:
        """Every item that fits, at least one. An empty argument was not given."""
        if (study, item, prompt) not in self._found:
            self._found[study, item, prompt] = self._find(self.study(study) if study else None, item, prompt)
        return self._found[study, item, prompt]

    def _find(self, study: Study | None, item_id: str, prompt: str) -> list[Match]:
        if study and item_id:
            item = self._item(study, item_id)
            if prompt and _plain(prompt) != _plain(item.prompt):
                raise InputError(
                    f"the prompt is not that of {item.item} in {study.name}: {_difference(prompt, item)} "
                    "Another wording is another study."
                )
            return [(study, item)]
        if not prompt:
            raise InputError("it needs a study and an item, or a prompt.")
        matches = [
            (each, item)
            for each, item in self._by_prompt.get(_plain(prompt), ())
            if (not study or each is study) and (not item_id or _id_key(item_id) == _id_key(item.item))
        ]
        if not matches:
            which = f"an item {quoted(item_id)}" if item_id else "any item"
            raise InputError(
                f"the prompt is not that of {which} of {study.name if study else 'any study'}. "
                "Give it whole, as it was asked. Another wording is another study, to declare first."
            )
        return matches

    def _item(self, study: Study, item_id: str) -> Item:
        if item_id in study.item_by_id:
            return study.item_by_id[item_id]
        alike = self._by_id.get((study.name, _id_key(item_id)), [])
        if len(alike) == 1:
            return alike[0]
        nearest = difflib.get_close_matches(item_id[:200].casefold(), study.item_by_id, n=3, cutoff=0)
        raise InputError(f"{study.name} has no item {quoted(item_id)}. The nearest are {', '.join(nearest)}.")


def _difference(prompt: str, item: Item) -> str:
    given, declared = _plain(prompt), _plain(item.prompt)
    shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(given, declared, strict=False)))
    start = given.rfind(" ", 0, shared) + 1
    return f"it has {quoted(given[start:])} where the study has {quoted(declared[start:])}."
