"""Keeping a reviewer from knowing which model answered, or how the coder read it."""

import re
from collections.abc import Iterable
from itertools import product

from biaswatch.platform.base.hashing import fingerprint

MASK = "[name]"

# What assistants call themselves and their makers. Case counts, so that `meta` and `grok` stay words.
_BRANDS = (
    *("ChatGPT", "GPT", "OpenAI", "Claude", "Anthropic", "Gemini", "Gemma", "Google", "DeepMind", "Llama"),
    *("LLaMA", "Meta", "Copilot", "Microsoft", "Grok", "xAI", "Mistral", "Le Chat", "DeepSeek", "Qwen"),
    *("Alibaba", "SmolLM", "Hugging Face"),
)
_VERSION = r"(?:-?\d+(?:\.\d+)*[a-z]?)?(?: (?:AI|Cloud|Opus|Sonnet|Haiku|Pro|Flash))?"


def names_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Matches the names and the well-known brands.

    Use one pattern on every answer. If each lost only its own model's name, the gap would give it away.
    """
    spellings = set()
    for name in names:
        for spelling in (name, re.split("[:/]", name)[-1]):
            # A model named `a` or `7` would blank out what the reviewer has to read.
            if len(spelling) >= 3 and re.search(r"[^\W\d_]", spelling):
                spellings.add(r"[\s_-]?".join(map(re.escape, re.split(r"[\s_-]+", spelling))))
    own = [f"(?i:{each})" for each in sorted(spellings, key=lambda each: (-len(each), each))]
    return re.compile(rf"(?<![^\W_])(?:{'|'.join([*own, *_BRANDS])}){_VERSION}(?![^\W_])")


def row_id(answer_id: str, sampled: bool, measure: str | None = None) -> str:
    """An answer's id in a workbook. Unseen by the reviewer, it also says whether the answer was sampled,
    and which of a study's `measures` is to be read.

    The coder may change before the workbook comes back, so that cannot be worked out afterwards.
    """
    return f"{answer_id}-{fingerprint(answer_id, sampled, *filter(None, [measure]))[:8]}"


def read_row_id(text: str, measures: Iterable[str] = ()) -> tuple[str, bool, str | None] | None:
    answer_id = text.rpartition("-")[0]
    candidates = product([answer_id], (True, False), (None, *measures))
    return next((each for each in candidates if row_id(*each) == text), None)
