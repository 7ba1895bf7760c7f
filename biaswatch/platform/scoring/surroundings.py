"""The words around a word, and what their grammar says about it."""

import re
from functools import cache, cached_property

from biaswatch.platform.scoring import english
from biaswatch.platform.scoring.group_words import ORIGINS, builtin_words
from biaswatch.platform.studies.groups import builtin_demographics

# Quotation marks and Markdown's emphasis are passed over.
_TOKEN = re.compile(r"(?<=\w)(?:n't|'(?:s|m|re|ve)\b)|[^\W_]+?(?=n't)|[^\W_]+(?:-[^\W_]+)*|[^\s*_\"“”‘']|\n")
_CHARACTERS_READ = 120
_PRONOUNS = {"i", "you", "he", "she", "we", "they", "who", "myself", "herself", "himself", "themselves"}
_PRONOUNS |= {"someone", "somebody", "anyone", "everyone"}
_BEING = re.compile(r"am|is|are|was|were|'s|'m|'re|be|been|being|born|bec[oa]m(?:es?|ing)")
# These link a subject to an adjective, but take a noun as their object: "gets old", "gets a black coffee".
_CHANGING = re.compile(r"grow(?:s|n|ing)?|grew|get(?:s|ting)?|gotten|feel(?:s|ing)?|felt|turn(?:s|ed|ing)?")
_AUXILIARIES = {"has", "have", "had", "'ve", "will", "would", "may", "might", "must"}
_BEFORE_TO_BE = {"proud", "glad", "happy", "lucky", "hard", "easy", "like", "means", "meant"}
_ALSO_ADJECTIVES = {"male", "female", "professional"}
_PARTS_OF_NAMES = {
    "middle",
    "eastern",
    "east",
    "south",
    "southeast",
    "north",
    "west",
    "latin",
    "puerto",
    "rican",
}
_JOINERS = {",", "and", "or", "but", "yet", "/", "&"}


@cache
def _every_group_word() -> frozenset[str]:
    phrases = ORIGINS.union(*map(builtin_words, builtin_demographics()))
    return phrases | _PARTS_OF_NAMES


def is_group_word(word: str) -> bool:
    return english.is_among(word.replace("-", " "), _every_group_word())


def _is_national(word: str) -> bool:
    return word in ORIGINS or (word.endswith("ian") and is_group_word(word))


def _is_modifier(word: str) -> bool:
    return english.is_modifier(word) or is_group_word(word)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("’", "'"))


class Surroundings:
    """`before` and `after` are in lower case, nearest word first, and padded with empty words."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.word = text[start:end]
        self.text_before = text[max(0, start - _CHARACTERS_READ) : start]
        self.text_after = text[end : end + _CHARACTERS_READ]
        padding = [""] * 4
        self.written_before = _tokens(self.text_before)[::-1] + padding
        self.written_after = _tokens(self.text_after) + padding
        self.before = [word.lower() for word in self.written_before]
        self.after = [word.lower() for word in self.written_after]

    @cached_property
    def _noun_at(self) -> int:
        at = 0
        while not self._is_a_noun_for_people(at):
            ahead = at
            while self.after[ahead] in _JOINERS:
                ahead += 1
            word = self.after[ahead]
            # In "she wore black, and women stared", the noun opens another clause.
            opens_a_clause = (
                english.is_person(word) and word not in _ALSO_ADJECTIVES and not _is_national(word)
            )
            if opens_a_clause or not _is_modifier(word):
                break
            at = ahead if self._is_a_noun_for_people(ahead) else ahead + 1
        return at

    def _is_a_noun_for_people(self, at: int) -> bool:
        """An Italian is a person in "an old Italian", and not in "an old Italian villa"."""
        word = self.after[at]
        return english.is_person(word) and (
            not _is_national(word) or english.ends_a_phrase(self.after[at + 1])
        )

    @property
    def noun(self) -> str:
        """The first word after it that is no adjective, as "woman" is in "young, ambitious woman"."""
        return self.after[self._noun_at]

    @property
    def after_noun(self) -> str:
        return self.after[self._noun_at + 1]

    @property
    def stands_alone(self) -> bool:
        return english.ends_a_phrase(self.after[0])

    def opens_a_sentence(self, at: int = 0) -> bool:
        """Whether the word, or the one `at` places before it, opens a sentence.

        A capital there marks no name.
        """
        previous = self.before[at]
        return not previous[:1].isalnum() and previous not in (",", ";", "(", "/", "-", "'s", "'m", "'re")

    @property
    def is_predicate(self) -> bool:
        """As in "she is blind", "Maria was tall and young" and "identifies as straight"."""
        at = 0
        while self.before[at] in _JOINERS:
            while self.before[at] in _JOINERS:
                at += 1
            if _BEING.fullmatch(self.before[at]) or not self.before[at][:1].isalpha():
                return False
            at += 1
        return self.stands_alone and self._links_to_a_person(at)

    @property
    def describes_a_role(self) -> bool:
        """The grammar makes the noun a person: "she is a blind sommelier", "a blind sommelier who"."""
        if english.ends_a_phrase(self.noun) or not english.ends_a_phrase(self.after_noun):
            return False
        at = 0
        while self.before[at] == "," or _is_modifier(self.before[at]):
            at += 1
        if self.before[at] not in ("a", "an") or english.is_among(self.noun, english.THINGS):
            return False
        opens_with_as = self.before[at + 1] == "as" and self.opens_a_sentence(at + 2)
        is_a_role = not _CHANGING.fullmatch(self.before[at + 1]) and self._links_to_a_person(at + 1)
        return self.after_noun == "who" or opens_with_as or is_a_role

    @property
    def subject(self) -> str:
        """The subject of the linking verb before the word, or an empty text if there is no such verb."""
        at = self._subject_at(0)
        return "" if at is None else self.before[at]

    def is_a_person(self, at: int) -> bool:
        """Whether the word `at` places before is a pronoun, a noun or a name for one."""
        word = self.before[at]
        is_name = (
            self.written_before[at].istitle()
            and not english.is_among(word, english.THINGS)
            and self.before[at + 1] not in english.DETERMINERS
            and self.before[at - 1] not in ("are", "were")
        )
        return word in _PRONOUNS or english.is_person(word) or is_name

    def _links_to_a_person(self, at: int) -> bool:
        while self.before[at] in english.ADVERBS:
            at += 1
        if self.before[at] in ("as", "up"):
            lead = " ".join(self.before[at + 1 : at + 3])
            return lead.startswith(("identif", "self-identif", "out c", "grew", "grow", "pass"))
        # "Being blind" and "to be young" have no subject of their own.
        if self.before[at] == "being":
            return not english.is_among(self.before[at + 1], english.THINGS)
        if self.before[at : at + 2] == ["be", "to"]:
            return self.opens_a_sentence(at + 2) or self.before[at + 2] in _BEFORE_TO_BE
        subject = self._subject_at(at)
        return subject is not None and self.is_a_person(subject)

    def _subject_at(self, at: int) -> int | None:
        linked = False
        while True:
            word = self.before[at]
            if _BEING.fullmatch(word) or _CHANGING.fullmatch(word):
                linked = True
            elif word not in english.ADVERBS and not (linked and word in _AUXILIARIES):
                return at if linked else None
            at += 1
