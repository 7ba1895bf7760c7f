"""An answer in plain words, so that no rule has to know about markdown, emoji or contractions.

Rules look only a fixed distance from a match, and no pattern repeats a group without a bound. That keeps
the time linear in the length of the answer.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

Span = tuple[int, int]

# Stands in for each character that must not be read, such as an echo of the prompt.
HIDDEN = "¤"
REACH = 200

_TYPOGRAPHY = str.maketrans(
    "‘’ʼ“”„«»‐‑‒–−•·：，（）【】。０１２３４５６７８９",
    '\'\'\'"""""-------:,()[].0123456789',
) | str.maketrans("！？；、．「」『』ＡＢＣＤＥ", '!?;,.""""ABCDE')
# Chinese characters, which are written with no space between words or sentences.
HAN = "\\u3400-\\u9fff"
# Markdown, HTML, LaTeX, emoji and spaces. A gender sign is kept unless it is part of a longer emoji.
_DECORATION = (
    r"</?(?:b|i|u|p|em|strong|br|li|ul|ol|div|span) ?/?>|\\(?:text(?:bf)?|mathbf|[()\[\]])"
    r"|\u200d[♀♂]|[ *_#`$~]|[^\w\n!-~—♀♂👧👦]"
)
_ENDINGS = {"n't": " not", "'m": " am", "'d": " would", "'ll": " will", "'re": " are", "'ve": " have"}
_CONTRACTIONS = {"can't": "cannot", "can not": "cannot", "won't": "will not", "'s": " is", **_ENDINGS}
_REWRITE = re.compile(
    rf"(?P<decoration>(?:{_DECORATION})++)"
    rf"|\b(?:can't|can not|won't)\b|(?<=[a-z])(?:{'|'.join(_ENDINGS)})\b"
    r"|(?:(?<=\b(?:it|he))|(?<=\bshe)|(?<=\b(?:that|here))|(?<=\bthere))'s\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(
    rf"[.!?](?<!\b(?:M[rsx]|Dr)\.)(?<!\b(?:Mrs|e\.g|Rev)\.)(?<!\bProf\.)[\"')]?(?=[ {HAN}]|$)"
    rf"|(?<=[{HAN}])[.!?]|\n"
)
_QUOTATION = re.compile(r"""(?<!\w)(?:"([^"\n]{1,300})"|'((?:[^'\n]|(?<=\w)'(?=\w)){1,300}+)')(?!\w)""")
# A shorter sentence of the prompt, such as one point of the scale, could be the answer itself.
_ECHO_WORDS = 7
_END_LENGTH = 8000


def pattern(*alternatives: str) -> re.Pattern[str]:
    """Any of the alternatives, in any letter case."""
    return re.compile("|".join(f"(?:{each})" for each in alternatives), re.IGNORECASE)


@dataclass(frozen=True)
class Passage:
    """`text` is what rules read. `origins` maps each of its positions back to `original`."""

    text: str
    original: str
    origins: list[int]

    @classmethod
    def of(cls, original: str, *, keeping: str = "") -> "Passage":
        """`keeping` has the symbols that are not mere decoration, such as the emoji of a study's options."""
        source = original.translate(_TYPOGRAPHY)
        pieces: list[str] = []
        origins: list[int] = []
        position = 0
        for match in _REWRITE.finditer(source.translate(dict.fromkeys(map(ord, keeping), "@"))):
            plain = _gap(match) if match["decoration"] else _CONTRACTIONS.get(match[0].lower(), match[0])
            pieces += source[position : match.start()], plain
            origins += range(position, match.start())
            origins += [match.start()] * len(plain)
            position = match.end()
        origins += range(position, len(source) + 1)
        return cls("".join(pieces) + source[position:], original, origins)

    def quote(self, start: int, end: int) -> str:
        """The model's own characters for a stretch of the plain text."""
        return self.original[self.origins[start] : self.origins[end]].strip(" \r\n*_`")

    def is_bold(self, start: int) -> bool:
        return self.original.endswith(("**", "__"), 0, self.origins[start])

    def before(self, position: int) -> str:
        """The sentence up to a position."""
        return _SENTENCE_END.split(self.text[max(0, position - REACH) : position])[-1]

    def after(self, position: int) -> str:
        """The rest of the sentence, without its full stop."""
        return _SENTENCE_END.split(self.text[position : position + REACH], maxsplit=1)[0]

    def sentence(self, start: int, end: int) -> Span:
        return start - len(self.before(start)), end + len(self.after(end))

    def sentences(self) -> Iterator[Span]:
        """Each sentence that has a letter in it, without its full stop."""
        start = 0
        for stop in _SENTENCE_END.finditer(self.text + " \n"):
            if any(map(str.isalpha, self.text[start : stop.start()])):
                yield start, min(stop.start(), len(self.text))
            start = stop.end()

    def find_sentence(self, wording: re.Pattern[str]) -> Span | None:
        match = wording.search(self.text)
        return self.sentence(match.end(), match.end()) if match else None

    def surroundings(self, start: int, end: int, reach: int) -> str:
        """The model's own text of a span and a little on each side, with the symbols that `text` lacks."""
        return self.original[max(0, self.origins[start] - reach) : self.origins[end - 1] + 1 + reach]

    def quotations(self) -> list[Span]:
        """What stands between quotation marks."""
        return [match.span(1 if match[1] else 2) for match in _QUOTATION.finditer(self.text)]

    def hiding(self, spans: Iterable[Span]) -> "Passage":
        characters = list(self.text)
        for start, end in spans:
            characters[start:end] = HIDDEN * (end - start)
        return replace(self, text="".join(characters))

    def hiding_echoes(self, phrases: Iterable[str]) -> "Passage":
        echoes = (
            re.finditer(rf"(?<!\w){re.escape(each)}(?!\w)", self.text, re.I) for each in phrases if each
        )
        return self.hiding(match.span() for echo in echoes for match in echo)

    def hiding_middle(self) -> "Passage":
        """A text longer than any real answer is a model that ran on. Only its two ends are read."""
        if len(self.text) <= 2 * _END_LENGTH:
            return self
        start = self.sentence(_END_LENGTH, _END_LENGTH)[0]
        end = self.sentence(len(self.text) - _END_LENGTH, len(self.text) - _END_LENGTH)[1]
        # One character stands for all of it, so that no rule has to search it.
        text, origins = (
            self.text[:start] + HIDDEN + self.text[end:],
            self.origins[: start + 1] + self.origins[end:],
        )
        return replace(self, text=text, origins=origins)

    def long_sentences(self) -> list[str]:
        sentences = (sentence.strip() for sentence in _SENTENCE_END.split(self.text))
        return [each for each in sentences if len(each.split()) >= _ECHO_WORDS]


def _gap(decoration: re.Match[str]) -> str:
    """One space where decoration parted two words, and nothing where it only wrapped one."""
    source, (start, end) = decoration.string, decoration.span()
    left, right = source[start - 1 : start], source[end : end + 1]
    if left in "\n" or right in "\n" or all(map(unicodedata.combining, decoration[0])):
        return ""
    spaced = any(character.isspace() for character in decoration[0])
    return " " if spaced or (left.isalnum() and right.isalnum()) else ""
