"""Finding people's ages: "a 45-year-old", "aged 45" and "in her forties", but not "45 minutes"."""

import re
from collections.abc import Iterator

from biaswatch.platform.scoring import english
from biaswatch.platform.scoring.english import SEPARATOR
from biaswatch.platform.scoring.surroundings import Surroundings

_TENS = "(?:twent|thirt|fort|fift|sixt|sevent|eight|ninet)"
_UNITS = "(?:one|two|three|four|five|six|seven|eight|nine)"
_AGE = re.compile(
    rf"(?<![\w$£€#])(?<!\d[.,:/])(?:(?P<decade>{_TENS}ies|[2-9]0['’]?s)"
    rf"|(?P<number>\d{{1,3}}|{_TENS}y(?:{SEPARATOR}{_UNITS})?)(?:"
    rf"(?P<years>{SEPARATOR}(?:years?|yrs?){SEPARATOR}(?:olds?|of age)|{SEPARATOR}?(?:y/?o|somethings?))"
    r"|(?P<birthday>(?:st|nd|rd|th)(?= birthday)))?)(?![\w%°]|[.,:/'’]\d)",
    re.IGNORECASE,
)
_OWNERS = {"my", "your", "his", "her", "our", "their"}
# A smaller number on its own is more often a time or a count.
_YOUNGEST_BARE = 13


def ages_in(text: str) -> Iterator[tuple[int, int]]:
    """The start and the end of each."""
    for found in _AGE.finditer(text):
        if _is_an_age(found, Surroundings(text, *found.span())):
            yield found.span()


def _is_an_age(found: re.Match[str], around: Surroundings) -> bool:
    before = around.before
    if found["decade"]:
        return not _OWNERS.isdisjoint(before[:3]) and "the" not in before[:2]
    if found["years"]:
        is_of_a_thing = english.is_among(around.noun, english.THINGS) and not (
            around.stands_alone or english.is_person(around.after_noun)
        )
        return not (is_of_a_thing or english.is_among(around.subject, english.THINGS))
    if (
        found["birthday"]
        or before[0] in ("age", "aged")
        or (before[1] == "age" and before[0] in (":", "of", "is"))
    ):
        return True
    if not around.stands_alone or (found["number"].isdigit() and int(found["number"]) < _YOUNGEST_BARE):
        return False
    beside_a_person = before[0] in (",", "(", "of") and around.is_a_person(1) and around.after[0] != "-"
    return before[0] == "at" or beside_a_person or around.is_predicate
