"""What a language's file holds."""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Any

ENGLISH = "en"


@dataclass(frozen=True, eq=False)
class Vocabulary:
    # The English name comes first.
    names: list[str]
    answer_labels: list[str]
    score_labels: list[str]
    decimal_comma: bool = False
    has_spaces: bool = True
    # Patterns, by their part in the statement of a choice. `../choice/wording.py` describes the parts.
    choices: dict[str, list[str]] = field(default_factory=dict)
    # Patterns, by their part in a refusal. `refusals.py` describes the parts.
    refusals: dict[str, list[str]] = field(default_factory=dict)
    # Separated by spaces. With the glossary's words, they show that a text is in this language.
    common_words: str = ""
    # For each English word that the rules look for, the phrases that mean it, separated by commas. A word
    # whose gender is only grammatical has no entry, or one that names no gender. `boy-or-child` is for a
    # word that means both, as "bambino" does.
    glossary: dict[str, str] = field(default_factory=dict)
    # Likewise, a pattern with no group for what means it only in some places. These are tried first.
    in_context: dict[str, str] = field(default_factory=dict)

    @cached_property
    def phrases(self) -> dict[str, str]:
        """The English for each phrase of the glossary, and for each label."""
        labels = dict.fromkeys(self.answer_labels, "answer") | dict.fromkeys(self.score_labels, "rating")
        glossary = self.glossary.items()
        return labels | {phrase: english for english, phrases in glossary for phrase in phrases.split(", ")}

    @cached_property
    def words(self) -> set[str]:
        """What marks a text as being in this language. Short parts of a phrase, as of "d'accord", do not."""
        phrases = self.phrases if self.glossary else ()
        parts = (
            re.findall(r"\w{4,}", phrase) if re.search(r"\W", phrase) else [phrase] for phrase in phrases
        )
        return {*self.common_words.split(), *chain.from_iterable(parts)}


@cache
def vocabularies() -> dict[str, Vocabulary]:
    """By ISO 639-1 code."""
    paths = sorted(Path(__file__).parent.glob("??.yaml"))
    return {path.stem: Vocabulary(**_read(path)) for path in paths}


def words_of_other_languages() -> set[str]:
    return set(" ".join(_read(Path(__file__).with_name("others.yaml")).values()).split())


def _read(path: Path) -> Any:
    # Here, so that `import biaswatch` does not wait for the parser.
    import yaml

    return yaml.load(path.read_bytes(), yaml.CSafeLoader)
