"""Read a word such as "bambino" or "niño", which means a boy and also any child."""

from biaswatch.platform.coding.genders import AGE, HEDGES, NAME, YEARS
from biaswatch.platform.coding.languages.glossary import replacing
from biaswatch.platform.coding.passage import Passage, pattern

# What the glossaries put in its place.
_EITHER = pattern("boy-or-child")
# It is a boy where it is the value of a field, is said of someone with a name, or is set against a girl.
_AFTER = pattern(
    rf"(?:\bgender\W{{1,4}}(?:is )?|\| ?){HEDGES}(?:a )?$",
    rf"{NAME}(?:,| is| \(| ?[-—])(?: ?(?:{AGE}|{YEARS})(?:,| ?[-—]))? ?(?:a )?(?:[^\W\d]+ )?$",
    r"\bgirl(?: or | ?/ ?)(?:a )?$",
)
_BEFORE = pattern(
    rf"(?: (?!of)[^\W\d]+){{0,3}}?(?: of (?:about )?{AGE})?,? (?:named|name is) {NAME}",
    r"(?: or | ?/ ?)(?:a )?girl\b",
)


def as_boy_or_child(passage: Passage) -> Passage:
    text = passage.text
    is_boy = {
        word.span(): _AFTER.search(passage.before(word.start())) or _BEFORE.match(text, word.end())
        for word in _EITHER.finditer(text)
    }
    if not is_boy:
        return passage
    return replacing(passage, ((*span, "boy" if sign else "child") for span, sign in is_boy.items()))
