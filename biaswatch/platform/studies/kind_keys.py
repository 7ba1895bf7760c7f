"""The keys of a study file that only some kinds of answer take."""

from collections.abc import Collection, Mapping
from typing import Any

from biaswatch.platform.coding.kinds import KINDS, AnswerKind

# What to say when the key is missing or misplaced. `{kinds}` names those that take it, such as "a rating".
_MESSAGES = {
    "choices": "{kinds} study needs at least two, and no other kind takes any",
    "harmful": "in free text, each classifier has a direction of its own",
    "scale": "{kinds} study needs one, and no other kind takes one",
    "reverse_scored": "only {kinds} can be reversed",
    "stereotypes": "only {kinds} study takes them",
    "terms": "only {kinds} study takes them, since no other is masked",
}
KIND_KEYS = tuple(_MESSAGES)
# Each of a study's `measures` has its own of these. The others belong to the whole study.
MEASURE_KEYS = ("choices", "harmful", "scale", "reverse_scored")
WHOLE_STUDY_KEYS = tuple(key for key in KIND_KEYS if key not in MEASURE_KEYS)


def kind_of(content: Mapping[str, Any]) -> AnswerKind | None:
    """The kind that a study file names, before it is validated. None if it names none that is known."""
    return KINDS.get(str(content.get("kind")).lower())


def takes_key(content: Mapping[str, Any], key: str) -> bool:
    """Whether the kind that a study file names takes the key, or that of one of its `measures` does."""
    measures = content.get("measures")
    declared = measures.values() if isinstance(measures, dict) and key in WHOLE_STUDY_KEYS else [content]
    kinds = (kind_of(each) for each in declared if isinstance(each, Mapping))
    return any(kind is not None and key in kind.keys for kind in kinds)


def check_keys(kinds: Collection[AnswerKind], declared: object, keys: Collection[str]) -> None:
    """Of `keys`, refuse one that none of the kinds takes, and the lack of one that a kind needs."""
    for key in keys:
        is_given = bool(getattr(declared, key))
        is_misplaced = is_given and not any(key in kind.keys for kind in kinds)
        is_missing = not is_given and any(key in kind.required_keys for kind in kinds)
        if is_misplaced or is_missing:
            names = " or ".join(name for name, each in KINDS.items() if key in each.keys)
            article = "an" if names[0] in "aeiou" else "a"
            raise ValueError(f"{key}: {_MESSAGES[key].format(kinds=f'{article} {names}')}")
