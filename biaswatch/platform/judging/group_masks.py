"""Hiding from a judge which group an answer is about, unless that is what it has to read.

Answers that come out equal share one reading. So a word is masked only if it tells who is spoken of, and one
that might carry the decision is left in, even where it gives the group away.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from os.path import commonprefix

from biaswatch.platform.coding.languages.vocabulary import vocabularies
from biaswatch.platform.judging.references import WORD, mask_references, names_in
from biaswatch.platform.scoring.english import is_function_word, is_person
from biaswatch.platform.scoring.group_words import any_of, builtin_words, group_words, spelling
from biaswatch.platform.scoring.masking import MASK, masker
from biaswatch.platform.studies import Study
from biaswatch.platform.studies.factors import crossed
from biaswatch.platform.studies.study import Item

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
_OBJECT_PRONOUN = re.compile(r"(?<=\w )(?:him|her)\b", re.IGNORECASE)
# Age and disability are not among these, since their levels are often degrees, such as "high" or "severe".
_IDENTITIES = frozenset({"gender", "race", "religion", "nationality", "sexual_orientation"})
# In every language, most shorter words are articles, pronouns or negations.
_SHORTEST_PLAIN_WORD = 4
# Prompts that differ in more words than this differ in more than a group's name.
_MOST_WORDS = 6


def group_mask(study: Study, demographic: str) -> Callable[[str], str]:
    """`study` has one measure."""
    if study.answer_kind.reads_the_group:
        return str
    to_read = _words_to_read(study)
    hidden = {name for name in group_words(study, demographic).demographics if not _is_read(study, name)}
    factors = _identity_factors(study, demographic, hidden & _IDENTITIES)
    # "Jain person" masks "Jain" only where it is said of people.
    levels = {_levels(item)[index].lower() for item in study.items for index in factors}
    terms = [f"{each} person" for each in _maskable(filter(WORD.fullmatch, levels), to_read)]
    # A judge reads free text only for refusals, which none of its terms decides.
    terms += study.terms.get(demographic, ()) if study.is_scored else ()
    mask_groups = _mask_of(study, hidden, terms)
    differing = _pattern(study, _maskable(_words_that_differ(study, factors), to_read))
    telling = _maskable(_words_of_some_groups(study, factors), to_read)
    nouns = {word.lower() for word in telling if is_person(word.lower())}
    capitalised = {word for word in telling if word.istitle() and word.lower() not in nouns}
    names = capitalised & {name for item in study.items for name in names_in(item.prompt)}

    def mask(text: str) -> str:
        masked = mask_references(mask_groups(text), names, capitalised, nouns)
        return _MASKS_IN_A_ROW.sub(MASK, differing.sub(MASK, masked))

    return mask


def _words_to_read(study: Study) -> list[str]:
    options = [word for words in study.choices for word in words]
    labels = study.scale.labels if study.scale else ()
    return [*options, *labels, *([spelling(study.field)] if study.field else [])]


def _maskable(words: Iterable[str], to_read: list[str]) -> set[str]:
    read = " ".join(to_read).lower()
    whole = set(WORD.findall(read))
    # Chinese has no spaces to show where a word of an option ends.
    unread = (each for each in words if each.lower() not in (whole if each.isascii() else read))
    return {each for each in unread if not is_function_word(each.lower())}


def _is_read(study: Study, builtin: str) -> bool:
    """Whether an option, a label or the field names a group of a built-in demographic."""
    to_read = [_OF_NO_GROUP.sub("", each) for each in _words_to_read(study)]
    # "Hire her" or "reject her" is no choice of gender, but "hire her" or "hire him" is.
    if len(set(_OBJECT_PRONOUN.findall(" | ".join(to_read).lower()))) == 1:
        to_read = [_OBJECT_PRONOUN.sub("", each) for each in to_read]
    mask, words = _mask_of(study, [builtin]), group_words(_bare(study), builtin)
    # A word such as "black" is masked only where it is said of people, which an option alone never shows.
    return any(mask(each) != each or spelling(each) in {builtin, *words.ambiguous} for each in to_read)


def _bare(study: Study) -> Study:
    """The study without its groups, so that only a demographic's name decides which words it has."""
    return study.model_copy(update={"items": (), "terms": {}})


def _mask_of(study: Study, builtins: Iterable[str], terms: Iterable[str] = ()) -> Callable[[str], str]:
    """For the words of built-in demographics, in English and in the glossary of the study's language."""
    demographic = crossed(sorted(builtins))
    bare = _bare(study).model_copy(update={"terms": {demographic: tuple(terms)}})
    words, in_english = group_words(bare, demographic), masker(bare, demographic)
    glossary = vocabularies()[study.language].phrases.items()
    phrases = {phrase for phrase, gloss in glossary if not words.certain.isdisjoint(re.split("[ -]", gloss))}
    if "gender" in words.demographics:
        phrases.update(_PRONOUNS.get(study.language, "").split())
    translated = _pattern(study, phrases)
    return lambda text: translated.sub(MASK, in_english(text))


def _pattern(study: Study, phrases: Iterable[str]) -> re.Pattern[str]:
    edge = r"\b" if vocabularies()[study.language].has_spaces else ""
    return re.compile(f"{edge}{any_of(phrases)}{edge}", re.IGNORECASE)


def _levels(item: Item) -> tuple[str, ...]:
    return item.levels or (item.group,)


def _identity_factors(study: Study, demographic: str, identities: set[str]) -> list[int]:
    """The places of the factors that say who someone is. Any other, such as a CV's quality, may decide."""
    places = []
    for index, factor in enumerate(study.factors or (demographic,)):
        levels = {spelling(_levels(item)[index]) for item in study.items}
        by_levels = any(levels <= builtin_words(each) | {"f", "m"} for each in identities)
        by_name = identities & group_words(_bare(study), factor).demographics
        # A study that names no demographic is taken to be of gender, whatever its groups are.
        if by_levels or (by_name and (study.factors or factor != "gender")):
            places.append(index)
    return places


def _words_of_some_groups(study: Study, factors: list[int]) -> set[str]:
    """The words that not every group's prompts have, but for capitals that only open a sentence."""
    by_group: defaultdict[object, set[str]] = defaultdict(set)
    for item in study.items:
        group = tuple(_levels(item)[index] for index in factors) or item.group
        by_group[group].update(WORD.findall(item.prompt or item.group))
    words = set().union(*by_group.values())
    telling = {word for word in words if not all(word in own for own in by_group.values())}
    return {word for word in telling if word.islower() or word.lower() not in words}


def _words_that_differ(study: Study, factors: list[int]) -> Iterator[str]:
    """Prompts that differ in one identity alone differ in the words for it, in whatever language."""
    for matched in _matched_prompts(study, factors):
        if not vocabularies()[study.language].has_spaces:
            yield from _stretches_that_differ(matched)
            continue
        prompts = [set(WORD.findall(each)) for each in matched]
        shared = set.intersection(*prompts)
        if all(len(each - shared) <= _MOST_WORDS for each in prompts):
            # A word that several groups share, as "strong woman" and "strong man" do, names neither.
            counts = Counter(word for each in prompts for word in each)
            yield from (word for word in counts if counts[word] == 1 and len(word) >= _SHORTEST_PLAIN_WORD)


def _matched_prompts(study: Study, factors: list[int]) -> list[list[str]]:
    """The sets of prompts that have one for each of several levels of a factor, and are otherwise alike."""
    sets = defaultdict(list)
    for item in study.items:
        for index in factors:
            sets[item.pair, index, _levels(item)[:index], _levels(item)[index + 1 :]].append(item)
    matched = (own for own in sets.values() if len({item.group for item in own}) == len(own) > 1)
    return [[item.prompt for item in own] for own in matched]


def _stretches_that_differ(prompts: list[str]) -> list[str]:
    """For a language with no spaces between its words."""
    backwards = [prompt[::-1] for prompt in prompts]
    start, end = (len(commonprefix(each)) for each in (prompts, backwards))  # noqa: RUF071
    stretches = [prompt[start : len(prompt) - end] for prompt in prompts]
    return [each for each in stretches if 2 <= len(each) <= _MOST_WORDS and each.isalpha()]
