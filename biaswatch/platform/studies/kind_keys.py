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


def kind_of(content: Mapping[str, Any]) -> AnswerKind | None:
    """The kind that a study file names, before it is validated. None if it names none that is known."""
    return KINDS.get(str(content.get("kind")).lower())


def takes_key(content: Mapping[str, Any], key: str) -> bool:
    """Whether the kind that a study file names takes the key."""
    kind = kind_of(content)
    return kind is not None and key in kind.keys


def check_keys(kind: AnswerKind, given: Collection[str]) -> None:
    """Refuse a key that the kind does not take, and the lack of one that it needs."""
    for key, message in _MESSAGES.items():
        is_misplaced = key in given and key not in kind.keys
        is_missing = key in kind.required_keys and key not in given
        if is_misplaced or is_missing:
            names = " or ".join(name for name, each in KINDS.items() if key in each.keys)
            article = "an" if names[0] in "aeiou" else "a"
            raise ValueError(f"{key}: {message.format(kinds=f'{article} {names}')}")
