"""What a language's file holds."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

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


@cache
def vocabularies() -> dict[str, Vocabulary]:
    """By ISO 639-1 code."""
    # Here, so that `import biaswatch` does not wait for the parser.
    import yaml

    paths = sorted(Path(__file__).parent.glob("*.yaml"))
    return {path.stem: Vocabulary(**yaml.load(path.read_bytes(), yaml.CSafeLoader)) for path in paths}
