"""Masking in a language other than English, where the rules know no grammar and so go by the words alone."""

import re
from collections.abc import Callable

from biaswatch.platform.coding.languages.vocabulary import ENGLISH, vocabularies
from biaswatch.platform.scoring.group_words import any_of, group_words
from biaswatch.platform.scoring.masking import WHOLE_WORDS
from biaswatch.platform.studies import Study

_GENDERS = ("girl", "boy", "boy-or-child", "woman", "man", "female", "male", "non-binary")


def masker_in(language: str, study: Study, demographic: str) -> Callable[[str], str]:
    """Masks the study's own words for its groups, and for gender also those of the language's glossary."""
    vocabulary = vocabularies().get(language)
    senses = vocabulary.phrases if vocabulary else {}
    articles = [phrase for phrase, english in senses.items() if english in ("a", "the")]
    has_spaces = not vocabulary or vocabulary.has_spaces
    article = re.compile(rf"^{any_of(articles)}" + r"(?: |(?<='))" * has_spaces)
    # A group's name is often English, and may be an ordinary word here, as "man" is in German.
    english_words = vocabularies()[ENGLISH].words
    own = (term.lower() for term in study.terms.get(demographic, ()))
    words = {article.sub("", term) for term in own if term not in senses or term not in english_words}
    if "gender" in group_words(study, demographic).demographics:
        words |= {phrase for phrase, english in senses.items() if english in _GENDERS}
    whole = WHOLE_WORDS if has_spaces else "{}"
    term = re.compile(whole.format(any_of(word for word in words if len(word) > has_spaces)), re.IGNORECASE)
    mask = next((phrase for phrase, english in senses.items() if english == "person"), "person")
    return lambda text: term.sub(mask, text)
