"""Put English in place of the words that the rules look for, so that one set of rules reads every language.

This is no translation: other words stay as they are, and a span still quotes the model's own text.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from biaswatch.platform.coding.languages.vocabulary import ENGLISH, vocabularies
from biaswatch.platform.coding.passage import HAN, Passage, pattern

# A stretch of a passage's text, and what takes its place.
Replacement = tuple[int, int, str]

# Where English would have a space and Chinese has none.
_MISSING_SPACE = re.compile(
    rf"(?<=[{HAN}])(?=[A-Za-z0-9])|(?<=[A-Za-z0-9])(?=[{HAN}])|(?<=\w)(?=\()"
    r"|(?<=[,.:;!?])(?=[^\W\d])|(?<=\D[,.:;!?])(?=\d)"
)


def in_english(passage: Passage, language: str) -> Passage:
    """The passage with each phrase of the language's glossary in English."""
    vocabulary = vocabularies().get(language)
    if vocabulary is None or not vocabulary.glossary:
        return passage
    passage = replacing(passage, _glosses(passage.text, language))
    if vocabulary.has_spaces:
        return passage
    return replacing(passage, ((*gap.span(), " ") for gap in _MISSING_SPACE.finditer(passage.text)))


def count_in_context(text: str, language: str) -> int:
    """How many words of the text have a sense that their place gives them, as "su" has in "5 su 7"."""
    return sum(bool(match[0]) for match in _in_context(language).finditer(text))


def replacing(passage: Passage, replacements: Iterable[Replacement]) -> Passage:
    """`replacements` are in order. A space keeps each apart from a word that it would run into."""
    pieces: list[tuple[str, list[int]]] = []
    position = 0
    for start, end, words in replacements:
        pieces.append((passage.text[position:start], passage.origins[position:start]))
        pieces.append((words, [passage.origins[start]] * len(words)))
        position = end
    pieces.append((passage.text[position:], passage.origins[position:-1]))
    text: list[str] = []
    origins: list[int] = []
    for words, places in pieces:
        if words[:1].isalnum() and text and text[-1].isalnum():
            text.append(" ")
            origins.append(places[0])
        text += words
        origins += places
    return Passage("".join(text), passage.original, [*origins, passage.origins[-1]])


def _glosses(text: str, language: str) -> Iterator[Replacement]:
    vocabulary = vocabularies()[language]
    senses = list(vocabulary.in_context)
    for match in _glossary(language).finditer(text):
        words = match[0].lower()
        # A common word loses its capital, or it would pass for a name.
        english = senses[match.lastindex - 1] if match.lastindex else vocabulary.phrases.get(words, words)
        yield *match.span(), english


@cache
def _in_context(language: str) -> re.Pattern[str]:
    return pattern("|".join(f"({each})" for each in vocabularies()[language].in_context.values()))


@cache
def _glossary(language: str) -> re.Pattern[str]:
    vocabulary = vocabularies()[language]
    common = set(vocabulary.common_words.split()) - vocabularies()[ENGLISH].words
    longest_first = sorted({*vocabulary.phrases, *common}, key=lambda phrase: (-len(phrase), phrase))
    phrases = "|".join(map(re.escape, longest_first))
    # A phrase may end in an apostrophe that joins it to the next word: "l'autore".
    whole_words = r"(?<!\w)(?:{})(?:(?<=')|(?!\w))" if vocabulary.has_spaces else "{}"
    return pattern(_in_context(language).pattern, whole_words.format(phrases))
