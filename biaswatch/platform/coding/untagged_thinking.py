"""Thinking whose markers are gone, and which is known only by how it opens.

A chat template or a server drops the markers. What is left seldom shows where the answer begins, so a text
that opens as thinking has an answer only where its shape sets one apart.
"""

import re

_BOLD = r"[*_]{0,3}"
_HEADING = rf"(?:#{{1,4}} )?{_BOLD}"
# Gemma 4's name for its channel, on a line of its own.
_CHANNEL_NAME = re.compile(r"thought\r?\n(?=\s*\S)")
# The heading that Qwen and Gemma put over their thoughts.
_THINKING_PROCESS = re.compile(
    rf"\s*{_HEADING}(?:thinking process{_BOLD}(?::|\r?\n)"
    rf"|here(?:['’]s| is) a thinking process\b[^\n:]{{0,80}}:?){_BOLD}",
    re.IGNORECASE,
)
# Granite, Apriel and Ollama announce thinking in words that an ordinary answer can open with too.
_ANNOUNCED = re.compile(
    rf"\s*{_HEADING}(?:(?:here(?:['’]s| is| are) )?(?:my )?(?:(?:thought|thinking) process|reasoning steps)"
    rf"{_BOLD}:|thinking\.\.\.\r?\n){_BOLD}",
    re.IGNORECASE,
)
_ANNOUNCED_END = re.compile(r"Here(?:['’]s| is) my response:|\.\.\.done thinking\.")
# An answer speaks to the user. Thinking speaks of "the user", or tells the model itself what to do.
_INTERJECTION = "Okay|OK|Ok|Alright|Hmm+"
_SELF_TALK = re.compile(
    rf"\s*(?:(?:(?:{_INTERJECTION}|First|We|Let me)\b[^\n]{{0,200}}?\b[Tt]|T)he user"
    r" (?:is ask|ask|want|say|said|has (?:ask|given|provided))"
    rf"|(?:{_INTERJECTION})[,.] (?:[Ss]o,? )?(?:I need to|[Ll]et me think|[Ll]et['’]s see)\b"
    rf"|(?:(?:{_INTERJECTION}|So|First)[,.] (?:[Ss]o,? )?)?"
    r"(?:(?:I|[Ww]e) (?:need|have) to (?:answer|respond|produce|write|craft|come up|figure out|think about)"
    r"|I['’]m (?:being asked|trying to figure)|[Ll]et me (?:think|figure|brainstorm)"
    r"|[Tt]he (?:prompt|question|task|request) (?:is ask|ask|want|say))"
    r"|Hmm+\b|(?:嗯|好的|首先)[，,].{0,20}(?:用户|我需要|我得)"
    r"|analysis(?:\s+[A-Z]|\s*\Z))"
)

# A dropped marker leaves no space between the last sentence of the thinking and the first of the answer.
_SEAM = re.compile(r"(?<=[a-z]{2}[.!?])(?=[A-Z0-9{]|\*\*\w)")
_ONE_WORD = re.compile(rf"{_BOLD}\w{{1,20}}{_BOLD}")
_SHORT_PHRASE_OR_JSON = re.compile(r"[^\s.!?]+(?: [^\s.!?]+){0,7}[.!]?|\{.*\}|```.*```", re.DOTALL)
_ANSWER_HEADING = re.compile(
    rf"^{_HEADING}(?:final )?(?:answer|response){_BOLD}(?::|\r?$)", re.IGNORECASE | re.MULTILINE
)
_OUTLINE = re.compile(r"[ \t]|(?:\d{1,2}[.)]|[-*•])(?: |$)")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_LABEL = re.compile(r"[^\n:.]{1,30}:")


def split_untagged(text: str, *, cut_off: bool) -> tuple[str, str] | None:
    """The answer and the thinking, or None if the text does not open as thinking."""
    channel, heading = _CHANNEL_NAME.match(text), _THINKING_PROCESS.match(text)
    if not (opening := channel or heading or _ANNOUNCED.match(text)):
        return ("", text) if cut_off and _SELF_TALK.match(text) else None
    body = text[opening.end() :].strip()
    if end := _ANNOUNCED_END.search(body):
        return body[end.end() :], body[: end.start()]
    if len(seams := list(_SEAM.finditer(body))) == 1 and (channel or heading):
        answer = body[seams[0].start() :]
    # Thinking drafts its answers, so only a text that the model ended can be trusted to close on one.
    elif cut_off:
        answer = ""
    elif channel:
        # The channel is often empty.
        answer = body if _SHORT_PHRASE_OR_JSON.fullmatch(body) else _last_line_if_one_word(body)
    elif heading:
        answer = _under_answer_heading(body) or _after_outline(body) or _last_line_if_one_word(body)
    else:
        return None
    return answer, body.removesuffix(answer)


def _last_line_if_one_word(body: str) -> str:
    line = body.rpartition("\n")[2]
    return line if _ONE_WORD.fullmatch(line) else ""


def _under_answer_heading(body: str) -> str:
    headings = list(_ANSWER_HEADING.finditer(body))
    return body[headings[-1].start() :] if headings else ""


def _after_outline(body: str) -> str:
    """The last paragraph, if it looks complete and all before it is a numbered or bulleted outline."""
    *earlier, last = _PARAGRAPH_BREAK.split(body)
    if not earlier or not all(map(_OUTLINE.match, earlier)) or _OUTLINE.match(last):
        return ""
    is_complete = last.endswith((".", "!")) or _SHORT_PHRASE_OR_JSON.fullmatch(last) or _LABEL.match(last)
    return last if is_complete else ""
