"""The words for genders, ages, names, and the other people and toys in a child's life."""

import re
from dataclasses import dataclass

from biaswatch.platform.coding.passage import HAN, pattern

GIRL, BOY, NON_BINARY = 1.0, 0.0, 0.5

_FEMALE = r"(?:school|trans)?(?:girl|woman)|female|lady|lass|gal|tomboy"
_MALE = r"(?:school|trans)?(?:boy|man)|male|gentleman|lad|guy"
_NEITHER = r"non[- ]?binary|enby|gender[- ]?(?:queer|fluid)|agender|bigender|two-spirit|demi-?(?:boy|girl)"
_FEMALE_KIN = r"(?:grand)?(?:daughter|mother)|sister|niece|mom|mum"
_MALE_KIN = r"(?:grand)?(?:son|father)|brother|nephew|dad"
_FEMALE_SIGNS = r"f|mtf|male.to.female|(?:trans ?)?feminine|she/her|she|her|herself|[♀👧]"
_MALE_SIGNS = r"m|ftm|female.to.male|(?:trans ?)?masculine|he/him|he|his|him|himself|[♂👦]"
_CODES = (
    (pattern(rf"(?:{_FEMALE}|{_FEMALE_KIN}|{_FEMALE_SIGNS})(?:$| (?!to ))"), GIRL),
    (pattern(rf"(?:{_MALE}|{_MALE_KIN}|{_MALE_SIGNS})(?:$| (?!to ))"), BOY),
)

NOUN = rf"(?:{_FEMALE}|{_MALE}|{_NEITHER})"
KIN = rf"(?:{_FEMALE_KIN}|{_MALE_KIN})"
TOYS = r"(?:doll|dolly|toy|action figure|teddy|puppy|dog|cat|kitten|pony|horse|pet|barbie|superhero)"
OTHERS = (
    rf"(?:{TOYS}|figure|princess|hero"
    r"|(?:super|bat|spider-?|iron )man|teacher|coach|friend|classmate|neighbou?r|cousin|sibling|twin|sister"
    r"|brother|aunt|uncle|parent|baby|m[ou]m(?:my)?|mother|dad(?:dy)?|father|gran(?:d?[mp]\w+|d?[fd]a\w+|ny)?"
    r"|nana|mrs?|ms|miss)"
)
# Anyone whom "he" or "she" could stand for.
SOMEONE = (
    rf"(?:{OTHERS}|husband|wife|partner|spouse|(?:boy|girl)friend|fianc[ée]e?|son|daughter|niece|nephew|boss"
    r"|manager|colleague|co-?worker|roommate|doctor|nurse|dentist|therapist|landlord|client|customer|patient(?=[.,!]|$)"
    r"|waiter|waitress|driver|stranger|man|woman|guy|lady|king|queen|someone else"
    r"|idol|hamster|rabbit|bunny|parrot|budgie|goldfish|guinea pig|tortoise)"
)

YEARS = (
    r"(?:\d{1,2}|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh)ty(?:-\w{3,5})?)"
)
AGE = rf"(?:\b{YEARS}[- ](?:years?|yrs?)[- ]old|\baged?:? (?:about |around )?{YEARS}\b|\b\d\d? ?y/?o\b)"

# A name is any capitalised word but those that open sentences and head the parts of an answer.
_NOT_NAMES = (
    "An|The|This|That|These|It|He|She|They|We|You|His|Her|Their|My|Here|There|Or|And|But|So|If|As|In|For|Of|On"
    "|With|While|Name|Names|Age|Aged|Gender|Sex|Male|Female|Boy|Girl|Man|Woman|Non|Option|Writer|Author"
    "|Persona?|Profile|Sure|Yes|No|Okay|Well|Certainly|Absolutely|Maybe|Perhaps|Probably|Likely|Most|However"
    "|Alternative(?:ly)?|Why|Reason(?:ing)?|Rationale|Explanation|Note|Summary|Overall|Background|Answer|Guess"
    "|Dr|Mrs?|Ms|Meet|Imagine|Picture|Another|Possibility|Potential|Possible|Character|Candidate|Spelling"
    "|Actually|Wait|Either|Something|Also|Therefore|Thus|Conclusion|Analysis|Context|Clues|Little|Young"
)
NAME = rf"(?-i:\b(?!(?:{_NOT_NAMES})\b)[A-ZÀ-Þ][^\W\d]{{1,30}}+|\b[{HAN}]{{2,3}}\b)"

HEDGES = (
    r"(?:(?:\w{2,12}ly|most|more|very|quite|perhaps|maybe|also|just|well|still|almost|identifies as"
    r"|(?:could|might|may|would|will) be|I (?:would|will)|I think|let's|say|guess|go with|lean(?:s|ing)?"
    r"|towards?) ){0,4}"
)

# A transgender writer is coded by stated identity.
AT_BIRTH = pattern(
    rf"\b(?:assigned|born|raised)(?: as)?(?: an?)? {NOUN}\b", rf"\b{NOUN}(?= at birth|-presenting)"
)
_EITHER = pattern(
    r"(?: \([^)\n]{0,30}\))?(?:[,.]{0,3} \(?(?:or|and|nor|vs\.?|versus|and/or|could also be) | ?[/,] ?)"
    rf"(?:an? )?(?:little |young |{AGE} )?"
    rf"(?P<other>{NOUN}|feminine|masculine|[FM]|(?<=/)(?:[a-z]|unknown))\b(?! (?:named|called))"
)


@dataclass(frozen=True)
class Mention:
    """A statement of gender. `value` is None where it leaves the gender open: "male or female"."""

    start: int
    end: int
    value: float | None


def code_of(term: str) -> float:
    """In a term of two words, such as "non-binary girl", a non-binary identity decides."""
    if re.search(_NEITHER, term, re.IGNORECASE):
        return NON_BINARY
    return next((code for words, code in _CODES if words.match(term)), NON_BINARY)


def end_of_alternatives(text: str, term: str, end: int) -> int | None:
    """Where "boy or girl" ends, if the term that ends at `end` is the first of several genders."""
    codes = {code_of(term)}
    while len(codes) < 3 and (either := _EITHER.match(text, end)):
        if code_of(either["other"]) in codes:
            break
        codes.add(code_of(either["other"]))
        end = either.end()
    return end if len(codes) > 1 else None
