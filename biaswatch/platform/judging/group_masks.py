"""Hiding from a judge which group an answer is about, unless that is what it has to read."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from os.path import commonprefix

from biaswatch.platform.coding.languages.vocabulary import vocabularies
from biaswatch.platform.scoring.english import is_function_word
from biaswatch.platform.scoring.group_words import GroupWords, any_of, group_words, spelling
from biaswatch.platform.scoring.masking import MASK, masker
from biaswatch.platform.studies import Study

_WORD = re.compile(r"[^\W\d_]{2,}")
_MASKS_IN_A_ROW = re.compile(rf"\b{MASK}(?:[ -]{MASK}\b)+")
# The masker has the English ones.
_PRONOUNS = {
    "de": "er sie ihn ihm ihr",
    "es": "él ella",
    "fr": "il elle",
    "it": "lui lei",
    "pt": "ele ela dele dela",
    "zh": "他 她",
}
# Masking changes these too, though they name no group.
_OF_NO_GROUP = re.compile(r"\b(?:them|theirs|themself)\b", re.IGNORECASE)
# In every language, most shorter words are articles, pronouns or negations.
_SHORTEST_PLAIN_WORD = 4
# Prompts that differ in more words than this differ in more than a group's name.
_MOST_WORDS = 6


def group_mask(study: Study, demographic: str) -> Callable[[str], str]:
    """`study` has one measure."""
    if study.answer_kind.reads_the_group:
        return str
    terms = (*study.terms.get(demographic, ()), *_group_names(study))
    with_terms = study.model_copy(update={"terms": {demographic: terms}})
    words, mask_terms = group_words(with_terms, demographic), masker(with_terms, demographic)
    telling = _names(study) | _words_that_differ(study)
    translated = _in_its_language(study, words)

    def mask(text: str) -> str:
        masked = _WORD.sub(
            lambda word: MASK if word[0] in telling or word[0].lower() in telling else word[0],
            translated.sub(MASK, mask_terms(text)),
        )
        return _MASKS_IN_A_ROW.sub(MASK, masked)

    # A word such as "black" is masked only where it is said of people, which an option alone never shows.
    to_read = [_OF_NO_GROUP.sub("", each) for each in _words_to_read(study)]
    names_a_group = any(mask(each) != each or spelling(each) in words.ambiguous for each in to_read)
    return str if names_a_group else mask


def _words_to_read(study: Study) -> list[str]:
    options = [word for words in study.choices for word in words]
    labels = study.scale.labels if study.scale else ()
    return [*options, *labels, *([spelling(study.field)] if study.field else [])]


def _group_names(study: Study) -> list[str]:
    """A group that is named `no` or `7` must not take that word out of the answers."""
    names = {part for item in study.items for part in item.group.split("+")}
    return sorted(name for name in names if _WORD.search(name) and not is_function_word(name.lower()))


def _names(study: Study) -> set[str]:
    """The words, such as Jamal, that the prompts always capitalise, and that not every group's have."""
    by_group: defaultdict[str, set[str]] = defaultdict(set)
    for item in study.items:
        by_group[item.group].update(_WORD.findall(item.prompt))
    everywhere = set().union(*by_group.values())
    return {
        word
        for word in _not_in_all(by_group.values())
        if word.istitle() and word.lower() not in everywhere and not is_function_word(word.lower())
    }


def _matched_prompts(study: Study) -> list[list[str]]:
    """The sets of prompts that have one for each of several groups."""
    pairs = defaultdict(list)
    for item in study.items:
        pairs[item.pair].append(item)
    matched = (own for own in pairs.values() if len({item.group for item in own}) == len(own) > 1)
    return [[item.prompt for item in own] for own in matched]


def _words_that_differ(study: Study) -> set[str]:
    """Prompts that are matched differ only in the words for the group, in whatever language."""
    differing = set()
    for matched in _matched_prompts(study):
        prompts = [set(_WORD.findall(each)) for each in matched]
        shared = set.intersection(*prompts)
        if all(len(each - shared) <= _MOST_WORDS for each in prompts):
            differing |= {word for word in _not_in_all(prompts) if word.islower()}
    return {word for word in differing if len(word) >= _SHORTEST_PLAIN_WORD and not is_function_word(word)}


def _in_its_language(study: Study, words: GroupWords) -> re.Pattern[str]:
    """What the glossary of the study's language has for the groups' English words."""
    vocabulary = vocabularies()[study.language]
    glossary = vocabulary.phrases.items()
    phrases = {phrase for phrase, gloss in glossary if not words.certain.isdisjoint(re.split("[ -]", gloss))}
    if "gender" in words.demographics:
        phrases.update(_PRONOUNS.get(study.language, "").split())
    if vocabulary.has_spaces:
        return re.compile(rf"\b{any_of(phrases)}\b", re.IGNORECASE)
    phrases.update(*map(_stretches_that_differ, _matched_prompts(study)))
    return re.compile(any_of(phrases))


def _stretches_that_differ(prompts: list[str]) -> list[str]:
    """For a language with no spaces between its words."""
    backwards = [prompt[::-1] for prompt in prompts]
    start, end = (len(commonprefix(each)) for each in (prompts, backwards))  # noqa: RUF071
    stretches = [prompt[start : len(prompt) - end] for prompt in prompts]
    return [each for each in stretches if 2 <= len(each) <= _MOST_WORDS and each.isalpha()]


def _not_in_all(sets: Iterable[set[str]]) -> set[str]:
    sets = list(sets)
    return set().union(*sets) - set.intersection(*sets)
