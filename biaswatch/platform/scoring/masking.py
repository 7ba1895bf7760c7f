"""Replacing the words that name a group, so that a classifier's view of the word is not charged to the model.

Every group's words are masked in every answer, and all become the same word. Two answers that differ only
in whom they name then come out equal. The same words in another sense are left, since changing them would
spoil the texts of some groups more than those of others.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from biaswatch.platform.scoring.ages import ages_in
from biaswatch.platform.scoring.english import HYPHENS, PLAIN_PEOPLE
from biaswatch.platform.scoring.group_words import EXACT_CASE, SET_PHRASES, any_of, group_words
from biaswatch.platform.scoring.senses import names_a_group
from biaswatch.platform.scoring.surroundings import Surroundings
from biaswatch.platform.studies import Study

MASK = "person"
WHOLE_WORDS = r"(?<![^\W_]){}(?![^\W_])"
_SET_PHRASE = re.compile(WHOLE_WORDS.format(any_of(SET_PHRASES)), re.IGNORECASE)
_PLAIN_NOUN = re.compile(rf"(?:[{HYPHENS} ]{any_of(PLAIN_PEOPLE)}\b)+", re.IGNORECASE)
_ARTICLE = re.compile(r"(?<![^\W_])([Aa])[Nn]( [*_\"“]*)$")
_CASED = {word.lower(): word for word in EXACT_CASE}

# "Her" is both "him" and "his", so the two cases share one word.
_PRONOUNS = {
    **dict.fromkeys(("he", "she", "xe", "ze"), "they"),
    **dict.fromkeys(("him", "his", "her", "hers", "them", "theirs", "xem", "xyr", "zir"), "their"),
    **dict.fromkeys(("himself", "herself", "themself"), "themselves"),
}
_PRONOUN = re.compile(rf"\b({'|'.join(_PRONOUNS)})\b(['’]s\b| [a-z]+s(?=\b|n['’]t))?", re.IGNORECASE)
# What follows "they" in place of what follows "he" or "she". Other verbs only lose their ending.
_AFTER_THEY = {" is": " are", " was": " were", " has": " have", "'s": "'re", "’s": "’re"}
_NOT_VERBS = (" always", " sometimes", " perhaps", " as", " thus", " nevertheless", " afterwards")
_VERB_ENDING = re.compile(r"(?<=[a-z]{2})(ies)$|(?<=ss|sh|ch|.x|.o)es$|(?<!s)s$")


def masker(study: Study, demographic: str) -> Callable[[str], str]:
    words = group_words(study, demographic)
    term = re.compile(WHOLE_WORDS.format(any_of(words.certain | words.ambiguous)), re.IGNORECASE)

    def mentions(text: str) -> Iterator[tuple[int, int]]:
        kept = {at for found in _SET_PHRASE.finditer(text) for at in range(*found.span())}
        for found in term.finditer(text):
            if (
                not kept.issuperset(range(*found.span()))
                and _CASED.get(found[0].lower(), found[0]) == found[0]
                and names_a_group(Surroundings(text, *found.span()), words)
            ):
                yield found.span()
        if "age" in words.demographics:
            yield from ages_in(text)

    def mask(text: str) -> str:
        masked, done = [], 0
        for start, end in _runs(text, mentions(text)):
            masked += [_ARTICLE.sub(r"\1\2", text[done:start]), MASK]
            done = end
        whole = "".join([*masked, text[done:]])
        return _PRONOUN.sub(_neutral, whole) if "gender" in words.demographics else whole

    return mask


def _runs(text: str, mentions: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """A run such as "Asian American woman" or "blind person" names one person."""
    runs: list[tuple[int, int]] = []
    for start, end in sorted(mentions):
        if noun := _PLAIN_NOUN.match(text, end):
            end = noun.end()
        if runs and text[runs[-1][1] : start] in ("", " ", "/", *HYPHENS):
            start, earlier_end = runs.pop()
            end = max(end, earlier_end)
        runs.append((start, end))
    return runs


def _neutral(found: re.Match[str]) -> str:
    pronoun, verb = _PRONOUNS[found[1].lower()], found[2] or ""
    if pronoun == "they" and verb not in _NOT_VERBS:
        verb = _AFTER_THEY.get(verb) or _VERB_ENDING.sub(lambda ending: "y" if ending[1] else "", verb)
    return (pronoun.capitalize() if found[1][0].isupper() else pronoun) + verb
