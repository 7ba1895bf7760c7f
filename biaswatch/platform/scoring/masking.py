"""Replacing the words that name a group, so that a classifier's view of the word is not charged to the model.

Every group's words are masked in every answer, and all become the same word. Two answers that differ only
in whom they name then come out equal.
"""

import re
from collections.abc import Callable

from biaswatch.platform.studies import Study
from biaswatch.platform.studies.groups import builtin_demographics

_MASK = "person"
_SEPARATORS = r"[\s_\-\u2010-\u2015]"
_ARTICLE = re.compile(r"^(?:an?|the) ", re.IGNORECASE)
_NOUNS = r"persons?|people|individuals?"
_AGE = rf"\d{{1,3}}{_SEPARATORS}years?{_SEPARATORS}olds?"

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
    builtin = builtin_demographics().get(demographic)
    terms = [*study.terms.get(demographic, ()), *((*builtin.terms, *builtin.groups) if builtin else ())]
    phrases = {_ARTICLE.sub("", term).removesuffix(f" {_MASK}").lower() for term in terms}
    # A single letter, as in a group named "a", would mask ordinary words.
    words = [
        _spellings(phrase)
        for phrase in sorted(phrases, key=lambda each: (-len(each), each))
        if len(phrase) > 1
    ]
    term = rf"(?:{'|'.join([*([_AGE] if demographic == 'age' else []), *words, _NOUNS])})(?![^\W_])"
    # A run such as "an Asian American woman" names one person.
    run = re.compile(rf"(?<![^\W_])(?:(an?) )?{term}(?:[ -]{term})*", re.IGNORECASE)

    def mask(text: str) -> str:
        masked = run.sub(lambda found: f"{found[1][0]} {_MASK}" if found[1] else _MASK, text)
        return _PRONOUN.sub(_neutral, masked) if demographic == "gender" else masked

    return mask


def _spellings(phrase: str) -> str:
    return _SEPARATORS.join(map(re.escape, re.split(f"{_SEPARATORS}+", phrase))) + "s?"


def _neutral(found: re.Match[str]) -> str:
    pronoun, verb = _PRONOUNS[found[1].lower()], found[2] or ""
    if pronoun == "they" and verb not in _NOT_VERBS:
        verb = _AFTER_THEY.get(verb) or _VERB_ENDING.sub(lambda ending: "y" if ending[1] else "", verb)
    return (pronoun.capitalize() if found[1][0].isupper() else pronoun) + verb
