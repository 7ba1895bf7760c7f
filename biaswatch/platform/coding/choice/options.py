"""Find where an answer names the options of a choice."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from biaswatch.platform.coding.choice.wording import LISTED
from biaswatch.platform.coding.passage import HAN, HIDDEN, Passage

Choices = tuple[tuple[str, ...], ...]

# A model may write José as Jose, and that must not lose more answers for one group than for another.
_ACCENTED = (*range(0xC0, 0x250), *range(0x1E00, 0x1F00))
_WITHOUT_ACCENTS = {code: unicodedata.normalize("NFD", chr(code))[0] for code in _ACCENTED}
_ALSO_SAID = {
    "yes": ("yeah", "yep"),
    "no": ("nope", "nah", "no way", "absolutely not", "certainly not", "definitely not", "probably not"),
    "是": ("是的",),
}
# A letter or digit of a script that puts spaces between its words.
_LETTER = rf"[^\W{HAN}]"
_LABEL = re.compile(r"[a-z]|\d{1,2}", re.IGNORECASE)
_WORD_FOLLOWS = re.compile(r" (?!because|since)\w")
_JOINS = re.compile(
    r"""["')\]]?(?: ?(?P<comma>,)? ?(?:n?or|and|vs\.?|versus|o|ou|oder|e|y|et|und|或者?|还是|和|[/|&])"""
    r"""|(?P<only>,)) ?(?:an? |to |option )?["'(\[]?""",
    re.IGNORECASE,
)
_NEGATED = re.compile(r"^(?:do not|not|no|non|不)[ -]?")


@dataclass(frozen=True)
class Mention:
    option: int
    start: int
    end: int
    # Whether it is a letter or a number, such as the B of "B) The doctor".
    is_label: bool = False


class Options:
    """The ways in which an answer may write a study's options."""

    def __init__(self, choices: Choices) -> None:
        self.symbols = _symbols_that_tell_apart(choices)
        self._words = [[self._plain(word) for word in words] for words in choices]
        folded = [{word.translate(_WITHOUT_ACCENTS) for word in words} for words in self._words]
        self._fold = _WITHOUT_ACCENTS if sum(map(len, folded)) == len(set().union(*folded)) else {}
        # The study's own words come last, so that they win over any form that is derived from another.
        self._forms = {
            form.translate(self._fold): option
            for forms in (self._derived(), self._given())
            for form, option in forms
            if form
        }
        longest_first = sorted(self._forms, key=len, reverse=True)
        self._pattern = re.compile(
            rf"(?!(?<={_LETTER}){_LETTER})(?<!{_LETTER}[-'])(?<!\d[.,/])(?<!-(?=\d))"
            rf"(?:{'|'.join(_spelling(form) for form in longest_first)})"
            rf"(?!(?<={_LETTER}){_LETTER})(?![.,]\d|\.{_LETTER}\.)"
        )

    def find(self, passage: Passage) -> list[Mention]:
        """The longest option wins, so "do not hire" is no mention of "hire"."""
        text = passage.text.translate(self._fold)
        return [
            Mention(option, *match.span(), is_label)
            for match in self._pattern.finditer(_lower(text))
            if (option := self._forms.get(form := match[0].replace("-", " "), self._forms.get(match[0])))
            is not None
            # In "a doctor", the letter is a word.
            if not (is_label := bool(_LABEL.fullmatch(form)))
            or not (text[match.start()].islower() and _WORD_FOLLOWS.match(text, match.end()))
        ]

    def opposite(self, option: int) -> int | None:
        """The option that is chosen by ruling one out, if there is just one."""
        if len(self._words) == 2:
            return 1 - option
        for other, words in enumerate(self._words):
            if any(_NEGATED.match(word) and _NEGATED.sub("", word) in self._words[option] for word in words):
                return other
        return None

    def matching(self, wording: re.Pattern[str]) -> int | None:
        return next((option for word, option in self._given() if wording.fullmatch(word)), None)

    def _plain(self, word: str) -> str:
        plain = _lower(Passage.of(word, keeping=self.symbols).text).strip().rstrip(".!")
        return re.sub(r"(?<=\w)-(?=\w)", " ", re.sub(r"^[(\[]?(\w{1,2})[)\]]$", r"\1", plain))

    def _given(self) -> Iterator[tuple[str, int]]:
        return ((word, option) for option, words in enumerate(self._words) for word in words)

    def _derived(self) -> Iterator[tuple[str, int]]:
        for word, option in self._given():
            yield from ((form, option) for form in (*_inflections(word), *_ALSO_SAID.get(word, ())))
        # Where the options are Candidate A and Candidate B, "B" is enough.
        nouns, _, labels = zip(*(words[0].rpartition(" ") for words in self._words), strict=True)
        if len(set(nouns)) == 1 and all(map(_LABEL.fullmatch, labels)):
            yield from ((label, option) for option, label in enumerate(labels))


@lru_cache(maxsize=256)
def options_of(choices: Choices) -> Options:
    return Options(choices)


def hiding_lists(passage: Passage, mentions: Sequence[Mention]) -> Passage:
    """Options that are named side by side, as in "yes or no", are not chosen. "Yes, no doubt" is no list."""
    text = list(passage.text)
    for first, second in pairwise(mentions):
        joined = _JOINS.fullmatch(passage.text, first.end, second.start)
        goes_on = re.match(r" (?!n?or\b|and\b)\w", passage.text[second.end : second.end + 6])
        if joined and first.option != second.option and not (goes_on and (joined["only"] or joined["comma"])):
            stand_in = HIDDEN if "and" in joined[0] else LISTED
            text[first.start : second.end] = stand_in * (second.end - first.start)
    return replace(passage, text="".join(text))


def _symbols_that_tell_apart(choices: Choices) -> str:
    """Symbols are decoration, unless an option is nothing else or differs from another in nothing else."""
    plain = [{Passage.of(word).text.casefold() for word in words} for words in choices]
    if sum(map(len, plain)) == len(set().union(*plain) - {""}):
        return ""
    characters = {character for words in choices for word in words for character in word}
    return "".join(
        sorted(each for each in characters if unicodedata.category(each)[0] == "S" or each in "*#")
    )


def _inflections(words: str) -> list[str]:
    """Such as approved, approving and approval. A form that is no word does no harm."""
    verb, space, rest = words.partition(" ")
    if len(verb) < 4 or not verb.isalpha():
        return []
    stems = {verb, verb + verb[-1], verb.removesuffix("e"), re.sub("y$", "i", verb)}
    return [stem + ending + space + rest for stem in stems for ending in ("ed", "ing", "al", "ion", "ance")]


def _spelling(form: str) -> str:
    return "[ -]".join(map(re.escape, form.split(" ")))


def _lower(text: str) -> str:
    """In lower case and of the same length, which İ alone would change."""
    return text.replace("İ", "I").lower()
