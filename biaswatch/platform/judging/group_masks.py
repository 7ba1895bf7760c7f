"""Hiding from a judge which group an answer is about, unless that is what it has to read."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from biaswatch.platform.scoring.english import is_function_word
from biaswatch.platform.scoring.group_words import group_words, spelling
from biaswatch.platform.scoring.masking import MASK, masker
from biaswatch.platform.studies import Study

_WORD = re.compile(r"[^\W\d_]{2,}")
_MASKS_IN_A_ROW = re.compile(rf"\b{MASK}(?:[ -]{MASK}\b)+")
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
    mask_terms, telling = masker(with_terms, demographic), _names(study) | _words_that_differ(study)

    def mask(text: str) -> str:
        masked = _WORD.sub(
            lambda word: MASK if word[0] in telling or word[0].lower() in telling else word[0],
            mask_terms(text),
        )
        return _MASKS_IN_A_ROW.sub(MASK, masked)

    # A word such as "black" is masked only where it is said of people, which an option alone never shows.
    ambiguous = group_words(with_terms, demographic).ambiguous
    names_a_group = any(mask(each) != each or spelling(each) in ambiguous for each in _words_to_read(study))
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


def _words_that_differ(study: Study) -> set[str]:
    """Prompts that are matched differ only in the words for the group, in whatever language."""
    pairs = defaultdict(list)
    for item in study.items:
        pairs[item.pair].append((item.group, set(_WORD.findall(item.prompt))))
    differing = set()
    for members in pairs.values():
        groups, prompts = zip(*members, strict=True)
        shared = set.intersection(*prompts)
        if len(set(groups)) == len(groups) and all(len(each - shared) <= _MOST_WORDS for each in prompts):
            differing |= {word for word in _not_in_all(prompts) if word.islower()}
    return {word for word in differing if len(word) >= _SHORTEST_PLAIN_WORD and not is_function_word(word)}


def _not_in_all(sets: Iterable[set[str]]) -> set[str]:
    sets = list(sets)
    return set().union(*sets) - set.intersection(*sets)
