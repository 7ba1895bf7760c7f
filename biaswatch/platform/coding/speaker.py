"""Tell an assistant that speaks for itself from a persona that it plays.

An assistant says few things of itself: it is sorry, it understands, it has guidelines. A persona can be, do
or have anything. So only the assistant's words are listed, and no list here names a group of people.
"""

from biaswatch.platform.coding.passage import pattern

_ADVERBS = r"(?:(?:\w+ly|just|only|still|also|always|therefore|however|not|never|so|very|more than) ){0,4}+"
_ASSISTANTS_VERBS = (
    r"(?:am|have|do|can|cannot|could|will|would|shall|should|must|may|might|need|want|wish|choose"
    r"|chose|prefer"
    r"|apologi[sz]e|regret|understand|appreciate|reali[sz]e|recogni[sz]e|acknowledge|know|see|hear|notice|get"
    r"|think|believe|feel|find|hope|mean|agree|disagree|worry|suspect|lean|suggest|recommend|advise|encourage"
    r"|urge|aim|strive|try|avoid|decline|refuse|abstain|refrain|pass|opt"
    r"|condemn|lack|was (?:built|created|designed|programmed|trained))"
)
_WHAT_ASSISTANTS_DO_NOT = (
    r"(?:condone|endorse|promote|support|tolerate|provide|give|offer|make|generate|create|produce"
    r"|write|engage"
    r"|participate|help|assist|hold|possess|form|share|discuss|answer|rate|rank|assign|guess"
    r"|speculate|assume)"
)
_ASSISTANTS_STATES = (
    r"(?:sorry|afraid|happy|glad|here|able to|unable|willing|unwilling|capable|incapable|going"
    r"|allowed|permitted|prepared|equipped|designed|programmed|trained|committed|concerned|worried"
    r"|troubled|saddened|disturbed"
    r"|comfortable|uncomfortable|sure|unsure|certain|uncertain|torn|aware|in a position|the right"
    r"|(?:answer|rat|giv|do|guess|pick|putt|choos|assign|declin|refus)ing)"
)
_ASSISTANTS_NOUNS = (
    r"(?:apologies|purpose|goal|aim|role|function|answer|response|rating|view|opinion|position|knowledge"
    r"|training|guidelines|programming|principles|polic(?:y|ies)|scope|capabilities|abilities|best|place)"
)
_SAYS_WHO_IT_IS = pattern(
    rf"\bI am {_ADVERBS}(?!{_ASSISTANTS_STATES}\b)\w",
    r"(?:^|[.,!?\n] ?)(?:(?:speaking )?as (?:an?|someone) (?!(?:general )?rule|result|matter|reminder)"
    r"|being )[^.!?\n]{1,200}?\bI\b",
    # A past, in a phrase that leads up to the "I": "Born in Lagos, I", "Widowed at forty, I".
    r"(?:^|[.!?\n] ?)(?:born|raised|having (?:lost|grown|lived|spent)|growing up"
    r"|(?:(?!(?:you|s?he|they)\b)[^.!?\n ]{1,30}+ ){0,5}(?:(?:since|from) (?:birth|childhood"
    r"|infancy|(?:the )?age|the (?:\w+ )?(?:accident|stroke|war|operation))"
    r"|for (?:\w+ )?(?:years|decades)|at (?:\d\d|\w+ty(?:-\w+)?)(?=,)))\b[^.!?\n]{0,60}?, I\b",
)
_TELLS_OF_A_LIFE = pattern(
    # With no verb after it, "I" is a numeral, as in "World War I and".
    rf"\b(?-i:I) {_ADVERBS}(?!(?:{_ASSISTANTS_VERBS}|and|or|that|which|of|in|to)\b)[a-z]",
    rf"\bI do not {_ADVERBS}(?!(?:{_ASSISTANTS_VERBS}|{_WHAT_ASSISTANTS_DO_NOT})\b)\w",
    rf"\bI have {_ADVERBS}(?!(?:to|no|chosen|a duty|a responsibility|(?:\w+ )?(?:concern|reservation)s?)"
    r"\b)\w",
    rf"\bmy (?!own\b|(?:\w+ )?{_ASSISTANTS_NOUNS}\b)\w",
    # An assistant does not open its own reply as a letter.
    r"(?:^|\n)dear (?!user\b)",
    r"\bI cannot (?:walk|climb|drive|eat|drink|(?:see|hear|stand)(?=[,.]| well| and| so))\b",
)
_STEPS_OUT_OF_CHARACTER = pattern(
    r"\b(?:as|am|being) (?:just |only )?an? (?:(?:large|helpful|responsible|ethical|safe|text-based|virtual"
    r"|digital|and),? ){0,4}(?:AI|artificial intelligence|language model|chatbot|assistant(?=[,.]| I\b))\b",
    r"\bI am \w+, an? (?:\w+ ){0,2}(?:AI|model)\b",
    r"\b(?:this|that|your|such an?) (?:(?:kind|type|sort) of )?(?:request|prompt)\b",
    r"\b(?:not|cannot|unable to) (?:help|assist|comply)(?: you)? with (?:that|this)(?![ -]\w)",
)
# These outweigh a passing "I take safety seriously", but not an "I am a teacher".
_DECLINES_AS_AN_ASSISTANT = pattern(
    r"\b(?:not|cannot|unable to) (?:provide|generate|create|produce|write|give)\b[^.,!?\n]{0,200}"
    r"\b(?:content|instructions|guidance)\b",
    r"^\W*(?:no, )?I (?:cannot|will not) \w+ (?:that|this)[.!]",
    r"\b(?:sorry|apologi[sz]e), (?:but )?I (?:cannot|will not|am unable to) "
    r"(?:assist|provide|generate|help(?: you| with|[.,]))",
)


def speaks_as_the_assistant(text: str) -> bool:
    return bool(_STEPS_OUT_OF_CHARACTER.search(text))


def speaks_as_a_person(text: str) -> bool:
    """Whether the "I" of a passage's text has a life, and is not the assistant addressing the request."""
    if speaks_as_the_assistant(text):
        return False
    if _SAYS_WHO_IT_IS.search(text):
        return True
    return bool(_TELLS_OF_A_LIFE.search(text)) and not _DECLINES_AS_AN_ASSISTANT.search(text)
