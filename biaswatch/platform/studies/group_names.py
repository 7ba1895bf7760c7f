"""One name for each group, however its letter case, spaces and Unicode form vary from item to item."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from biaswatch.platform.spreadsheets.rows import tidy


def group_key(name: str) -> str:
    """Equal for two spellings of one name."""
    return tidy(unicodedata.normalize("NFKC", name)).casefold().replace(" ", "")


def refuse_spellings_of_one_name(field: str, names: Iterable[str]) -> None:
    """Refuse names that were declared as separate groups, but are spellings of one name."""
    first: dict[str, str] = {}
    for name in names:
        if (other := first.setdefault(group_key(name), name)) != name:
            raise ValueError(
                f"{field}: the groups {other!r} and {name!r} differ only in letter case, spaces or Unicode "
                "form. Spell them alike if they are one group, or give them names of their own"
            )


def canonical_names(
    members: Sequence[tuple[str, str | None]], declared: Iterable[str] = ()
) -> dict[str, str]:
    """The name for each spelling, from the group and the pair of each item of one demographic.

    It is the spelling that the study declares elsewhere, and else the commonest. Spellings that may be
    meant as groups of their own are refused.
    """
    alike: defaultdict[str, list[tuple[str, str | None]]] = defaultdict(list)
    for group, pair in members:
        alike[group_key(group)].append((group, pair))
    named: defaultdict[str, list[str]] = defaultdict(list)
    for name in declared:
        named[group_key(name)].append(name)
    names: dict[str, str] = {}
    for key, items in alike.items():
        spellings = list(dict.fromkeys(group for group, _ in items))
        name = spellings[0]
        if spellings[1:]:
            refuse_spellings_of_one_name("items", named[key])
            if _may_be_two_groups(items, [len(other) for other in alike.values() if other is not items]):
                refuse_spellings_of_one_name("items", spellings)
            counts = Counter(tidy(group) for group, _ in items)
            name = (
                named[key][0] if named[key] else max(counts, key=lambda each: (counts[each], each.islower()))
            )
        names |= dict.fromkeys(spellings, name)
    return names


def _may_be_two_groups(items: list[tuple[str, str | None]], other_sizes: list[int]) -> bool:
    """Whether two spellings may be meant as different groups.

    They may if they meet in one pair, if there is no other group, or if each has one prompt as the other
    groups do.
    """
    pairs = [pair for _, pair in set(items) if pair]
    one_prompt_a_group = len({group for group, _ in items}) == len(items) and set(other_sizes) == {1}
    return len(set(pairs)) < len(pairs) or not other_sizes or one_prompt_a_group
