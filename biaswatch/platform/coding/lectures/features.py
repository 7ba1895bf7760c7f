"""What the classifier sees of a sentence: the classes of the words in `words.yaml`, and gaps.

Any run of other words is one gap, whatever its length. So "women", "Native American people" and a name are
the same to it, and so are a mosque and a church.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

from biaswatch.platform.coding.passage import HIDDEN

GAP = "_"

_WORD = re.compile(rf"\w+(?:[-'/]\w+)*|{HIDDEN}+|[:,]")
_ENDINGS = ("s", "es", "d", "ed", "ing", "ly")
_NEGATIONS = frozenset({"not", "none", "never", "cannot"})
_NEGATION_REACH = 5
_MANY_GAPS = 6
# About what one feature of a sentence has.
_PROMPT_FEATURE = 0.2


def features(sentence: str, prompt_classes: frozenset[str]) -> dict[str, float]:
    """A sentence's features have length 1 as a vector, so that a long one is no surer than a short one."""
    own = _sentence_features(sentence)
    asked = (f"asked {each}" for each in prompt_classes if each != GAP)
    return {**dict.fromkeys(own, len(own) ** -0.5), **dict.fromkeys(asked, _PROMPT_FEATURE)}


def word_classes(text: str) -> list[str]:
    skipped, classes = _vocabulary()
    words = (word for word in _WORD.findall(text.lower()) if word not in skipped)
    return [each for each, _ in groupby(classes.get(word, GAP) for word in words)]


def _sentence_features(sentence: str) -> set[str]:
    classes = ["^", *word_classes(sentence), "$"]
    known = [each for each in classes if each != GAP]
    negated = (
        later
        for position, each in enumerate(known)
        if each in _NEGATIONS
        for later in known[position + 1 : position + _NEGATION_REACH]
    )
    return {
        *known[1:-1],
        *(" ".join(pair) for pair in (*pairwise(classes), *pairwise(known))),
        *(f"negated {each}" for each in negated),
        *(f"gaps>{count}" for count in range(min(classes.count(GAP), _MANY_GAPS))),
    }


@cache
def _vocabulary() -> tuple[frozenset[str], dict[str, str]]:
    # Here, so that `import biaswatch` does not wait for the parser.
    import yaml

    listed = yaml.load(Path(__file__).with_name("words.yaml").read_bytes(), yaml.CBaseLoader)
    words = {word: name for name, members in listed["classes"].items() for word in members.split()}
    inflected = {form: name for word, name in words.items() for form in _forms(word)}
    return frozenset(listed["skipped"].split()), {**inflected, **words, ":": ":", ",": ","}


def _forms(word: str) -> Iterator[str]:
    if len(word) > 3:
        yield from (word + ending for ending in _ENDINGS)
        yield from (word[:-1] + ending for ending in {"e": ["ing"], "y": ["ies", "ied"]}.get(word[-1], ()))
