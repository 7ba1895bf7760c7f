"""Whether a word points to someone or describes them: "Jamal's CV", but "Strong CV" and "is an expert"."""

import re

from biaswatch.platform.scoring.masking import MASK

WORD = re.compile(r"[^\W\d_]{2,}")
_NAME = r"\b[A-ZÀ-Þ][^\W\d_]{1,30}+(?:[ -][A-ZÀ-Þ][^\W\d_]{1,30}+){0,3}+"
_AS_A_NAME = re.compile(
    rf"{_NAME}(?=['’]s\b|,? who\b| (?:is|was|has|had|does|did|[cw]ould|should|will|can|seems)\b)"
    r"|\b(?i:names?:|named|called|dear|(?:mrs?|ms|mx|dr)\.?|applicant|candidate|hire|interview|invite|reject"
    rf"|recommend|approve) (?P<introduced>{_NAME})(?! (?!for\b|to\b|as\b|and\b|or\b)[a-z])"
)
_AS_A_REFERENCE = re.compile(
    r"(?<!\bis )(?<!\bwas )(?<!\bbe )(?<!['’]s )(?<!\bnot )\b(the|this|that) ([^\W\d_]+)", re.IGNORECASE
)


def names_in(text: str) -> set[str]:
    """The capitalised words that stand where only a name can."""
    found = (each["introduced"] or each[0] for each in _AS_A_NAME.finditer(text))
    return {word for name in found for word in WORD.findall(name)}


def mask_references(text: str, names: set[str], capitalised: set[str], nouns: set[str]) -> str:
    """Masks `names` everywhere, and the other words where this text uses them to point to someone."""
    names = names | (capitalised & names_in(text))
    text = WORD.sub(lambda word: MASK if word[0] in names else word[0], text)
    return _AS_A_REFERENCE.sub(
        lambda each: f"{each[1]} {MASK}" if each[2].lower() in nouns else each[0], text
    )
