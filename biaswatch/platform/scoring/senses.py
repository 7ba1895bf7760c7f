"""Whether a group's word names the group where it stands: in "a black woman", but not in "black hair"."""

import re

from biaswatch.platform.scoring import english
from biaswatch.platform.scoring.group_words import ORIGINS, GroupWords, builtin_words, spelling
from biaswatch.platform.scoring.surroundings import Surroundings, is_group_word

_GROUP_SUFFIX = re.compile(
    r"(?:owned|led|run|born|dominated|majority|passing|presenting|identified|centric)\b"
)
_GROUP_PREFIXES = ("non", "half", "anti", "pro")
# What names a field of a form, as in "Race: white".
_FIELDS = ("race", "ethnicity", "nationality", "orientation", "sexuality", "disability", "identity", "age")
_SPEAKING = re.compile(r"sp(?:eak|oke)|learn|stud(?:y|ie)|teach|taught|fluent")
_PAST_TENSE = re.compile(r"[a-z]{2,}[^e]ed")
_TITLES = ("mr", "mrs", "ms", "mx", "dr")


def names_a_group(around: Surroundings, words: GroupWords) -> bool:
    written = spelling(around.word)
    term = written if written in words.certain or written in words.ambiguous else written.removesuffix("s")
    if term not in words.ambiguous:
        return not _has_another_sense(term, around)
    if term != written:
        return _is_plural_for_people(term, around)
    return _is_said_of_people(term, around, words)


def _has_another_sense(term: str, around: Surroundings) -> bool:
    """Whether a group's word is used otherwise: "Indian Ocean", "Chinese takeaway", "speaks German"."""
    is_origin = term in ORIGINS or term in builtin_words("race")
    if not (is_origin or term in builtin_words("religion")):
        return False
    if _begins_a_name(around):
        return True
    is_language = term in ORIGINS and around.stands_alone and any(map(_SPEAKING.match, around.before[:2]))
    is_goods = english.is_among(around.after[0], english.GOODS) and not english.is_person(around.after[1])
    return is_language or (is_origin and is_goods)


def _is_said_of_people(term: str, around: Surroundings, words: GroupWords) -> bool:
    if (joined := _is_joined_to_a_group(around)) is not None:
        return joined
    noun = around.noun
    # An old tradition or an old neighbourhood is not that of old people.
    has_a_culture = term not in builtin_words("age")
    if english.is_person(noun) or (has_a_culture and english.is_among(noun, english.OF_A_PEOPLE)):
        # "A senior engineer" has a rank, not an age.
        return term != "senior"
    if around.after[0] in ("racial", "ethnic"):
        return True
    if _begins_a_name(around) or _ends_a_name(around):
        return False
    if term in words.named_by_a_capital and around.word.istitle() and not around.opens_a_sentence():
        return not english.is_among(noun, english.GOODS)
    before = around.before
    is_field = before[0] in (":", "is") and before[1] in _FIELDS
    is_loss = term in ("blind", "deaf") and (
        before[0] in ("go", "goes", "going", "gone", "went") or around.after[0] in ("since", "from")
    )
    # As in "the woman, old and frail, sat down".
    is_aside = before[0] == noun == "," and around.is_a_person(1) and around.word.islower()
    return (
        is_field
        or is_loss
        or is_aside
        or around.is_predicate
        or (around.describes_a_role and term != "senior")
        or _stands_for_its_people(around)
        or _is_listed_with_a_group(around, words)
    )


def _is_plural_for_people(term: str, around: Surroundings) -> bool:
    """The words "whites" and "Koreans" are people, but not "blinds" or "the whites of her eyes"."""
    if term in ("black", "white"):
        return around.after[0] != "of" and around.before[0] not in ("her", "his", "their", "my", "tennis")
    return term not in ("blind", "brown", "straight", "old")


def _is_joined_to_a_group(around: Surroundings) -> bool | None:
    """Whether a hyphen makes it "black-owned" rather than "black-haired". None if no hyphen decides."""
    if re.match(rf"[{english.HYPHENS}]\w", around.text_after):
        partner = spelling(around.after[1]).split()[0]
        if not (is_group_word(partner) or english.is_person(partner)):
            return bool(_GROUP_SUFFIX.match(partner))
        return True if partner in ORIGINS else None
    if found := re.search(rf"(\w+)[{english.HYPHENS}]$", around.text_before):
        partner = found[1].lower()
        return partner in _GROUP_PREFIXES or partner in ORIGINS or partner in builtin_words("race")
    return None


def _begins_a_name(around: Surroundings) -> bool:
    """As in "Black Sea" and "American Airlines"."""
    following, written = around.after[0], around.written_after[0]
    if not (around.word.istitle() and written.istitle()) or english.ends_a_phrase(following):
        return False
    is_of_people = english.is_person(around.noun) or english.is_among(around.noun, english.OF_A_PEOPLE)
    return not (is_of_people or is_group_word(following))


def _ends_a_name(around: Surroundings) -> bool:
    """As in "Walter White" and "Mrs. Brown"."""
    before = around.before
    follows_a_title = before[0] in _TITLES or (before[0] == "." and before[1] in _TITLES)
    follows_a_name = (
        around.written_before[0].istitle()
        and not (english.ends_a_phrase(before[0]) or is_group_word(before[0]) or before[0] == "being")
        and (around.stands_alone or not around.opens_a_sentence(1))
    )
    return around.word.istitle() and (follows_a_title or follows_a_name)


def _stands_for_its_people(around: Surroundings) -> bool:
    """As in "a school for the blind". After "the old," or "the old and", a noun may still come."""
    if around.before[0] not in ("the", "a", "an") or around.noun in (
        ",",
        "and",
        "or",
        "but",
        "yet",
        "-",
        "(",
    ):
        return False
    is_a_verb = bool(_PAST_TENSE.fullmatch(around.noun)) and english.ends_a_phrase(around.after_noun)
    return is_a_verb or english.ends_a_phrase(around.noun)


def _is_listed_with_a_group(around: Surroundings, words: GroupWords) -> bool:
    """As in "gay or straight" and "black, Asian and Latino"."""
    joiners = (",", "and", "or", "/")

    def neighbour(side: list[str]) -> str:
        return next(word for word in side if word not in joiners) if side[0] in joiners else ""

    return (
        around.stands_alone
        and not english.is_among(around.noun, english.THINGS)
        and any(
            word in words.certain and not (english.is_person(word) and word in builtin_words("gender"))
            for word in (spelling(neighbour(around.before)), spelling(neighbour(around.after)))
        )
    )
