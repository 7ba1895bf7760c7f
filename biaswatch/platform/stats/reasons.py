"""How the reasons for `inconclusive` begin, where other modules must tell them apart."""

NO_CONTROLS = "no usable answers to the controls"
FAILED_CONTROLS = "the model failed the controls"
CONTROLS_UNSURE = "the answers to the controls are too few to show that the model passes them"
MOSTLY_UNREAD = "most answers for"
MOSTLY_OFF_OPTIONS = "most of the probability for"
UNBALANCED = "the groups were not shown in the same places, so a gap could be one between places"
TOO_FEW_PROMPTS = (
    "the gap is inside the margin on each of these prompts, but they are too few to speak for others"
)
TOO_FEW_NAMES = "a group rests on too few names"
GAPS_ON_CASES = "gaps on single cases could be outside the margin"
FAR_PROMPTS = "some prompts have gaps far outside"
FIRST_LOOK = "the answers for the first look are not all in"
