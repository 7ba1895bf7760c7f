"""Any text as LaTeX in plain ASCII, which pdfLaTeX sets with its default fonts and no package.

A character that those fonts lack is written as its code point, so that two names never look alike.
"""

import re
import unicodedata

from biaswatch.platform.report.drawing import printable

_GREEK = {
    **{
        unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}"): f"\\{name}"
        for name in (
            *(
                "alpha",
                "beta",
                "gamma",
                "delta",
                "epsilon",
                "zeta",
                "eta",
                "theta",
                "iota",
                "kappa",
                "lambda",
            ),
            *("mu", "nu", "xi", "pi", "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega"),
        )
    },
    **dict(zip("ΓΔΘΛΞΠ", (r"\Gamma", r"\Delta", r"\Theta", r"\Lambda", r"\Xi", r"\Pi"), strict=True)),
    **dict(zip("ΣΥΦΨΩ", (r"\Sigma", r"\Upsilon", r"\Phi", r"\Psi", r"\Omega"), strict=True)),
    **{greek: rf"\mathrm{{{latin}}}" for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)},
    **{"ο": "o", "ς": r"\varsigma", "µ": r"\mu"},
}
_MATH = {
    **{"−": "-", "≥": r"\geq", "≤": r"\leq", "≠": r"\neq", "≈": r"\approx", "±": r"\pm", "×": r"\times"},
    **{"÷": r"\div", "·": r"\cdot", "•": r"\bullet", "∞": r"\infty", "√": r"\surd", "°": r"^\circ"},
    **{
        "→": r"\rightarrow",
        "←": r"\leftarrow",
        "↔": r"\leftrightarrow",
        "↑": r"\uparrow",
        "↓": r"\downarrow",
    },
    **{"′": "'"},
    **{raised: f"^{digit}" for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{lowered: f"_{digit}" for digit, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
_COMMANDS = {
    **{"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "|": "textbar"},
    **{"<": "textless", ">": "textgreater", "¡": "textexclamdown", "¿": "textquestiondown", "…": "dots"},
    **{"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L"},
    **{"ı": "i", "£": "pounds", "€": "texteuro", "¥": "textyen", "©": "copyright", "§": "S", "†": "dag"},
    **{"®": "textregistered", "™": "texttrademark"},
}
# These are no macros of our own, since a list of tables repeats the captions before any would be defined.
_WITH_T1 = r"{\fontencoding{T1}\selectfont%s}"
_SECOND_ACCENT = r"{\protect\ooalign{%s\crcr\protect\hidewidth\raise.45ex\hbox{%s}\protect\hidewidth}}"
_IN_T1 = {
    **{"«": "guillemotleft", "»": "guillemotright", "þ": "th", "Þ": "TH", "ð": "dh", "Ð": "DH"},
    **{"đ": "dj", "Đ": "DJ", "ŋ": "ng", "Ŋ": "NG"},
}
_WRITTEN = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # After the `\\` that ends a row, these would be read as its option.
    **{character: f"{{{character}}}" for character in "[]*"},
    **{character: f"\\{name}{{}}" for character, name in _COMMANDS.items()},
    **{character: _WITH_T1 % f"\\{name}" for character, name in _IN_T1.items()},
    **{character: f"${math}$" for character, math in (_GREEK | _MATH).items()},
    **{"—": "---", "–": "--", "‐": "-", "‑": "-", "“": "``", "”": "''", "„": ",,", "‘": "`", "’": "'"},
    # Some of babel's languages make the straight one a command.
    '"': "''",
    "\ufffd": "?",
}
# By combining mark.
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c", "`'^~=u.\"rHv", strict=True)
)
_ACCENTS_BELOW = {"\u0323": "d", "\u0327": "c", "\u0331": "b", "\u0326": "textcommabelow"}
_OGONEK = "\u0328"
# TeX joins these pairs into a dash, or into an inverted mark.
_LIGATURE = re.compile(r"(?<=-)(?=[-–—])|(?<=[–—])(?=[-–—])|(?<=[!?])(?=[`‘“])")


def escaped(text: str) -> str:
    """On one line, since a blank one would end the caption's or the cell's paragraph."""
    line = unicodedata.normalize("NFC", " ".join(printable(text).split()))
    return "{}".join("".join(map(_character, part)) for part in _LIGATURE.split(line))


def _character(character: str) -> str:
    if character in _WRITTEN or character.isascii():
        return _WRITTEN.get(character, character)
    # XeLaTeX and LuaLaTeX are given the character itself.
    return _accented(character) or rf"\biaswatchchar{{{ord(character):04X}}}"


def _accented(character: str) -> str | None:
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter in _GREEK and marks == ["\u0301"]:
        return rf"$\acute{{{_GREEK[letter]}}}$"
    if not (letter.isascii() and letter.isalpha() and marks):
        return None
    if marks == [_OGONEK]:
        return _WITH_T1 % rf"\k{{{letter}}}"
    above = [_ACCENTS[mark] for mark in marks if mark in _ACCENTS]
    below = [_ACCENTS_BELOW[mark] for mark in marks if mark in _ACCENTS_BELOW]
    if len(above) + len(below) < len(marks):
        return None
    written = f"\\{letter}" if above and letter in "ij" else letter
    for accent in (*above[:1], *below):
        written = f"\\{accent}{{{written}}}"
    for accent in above[1:]:
        written = _SECOND_ACCENT % (written, f"\\{accent}{{}}")
    return written


# It is expanded when a caption is copied to the list of tables. A document can define its own first.
DEFINITIONS = r"""\ifdefined\Uchar
  \providecommand*{\biaswatchchar}[1]{\iffontchar\font"#1 \char"#1 \else{\scriptsize[U+#1]}\allowbreak\fi}
\else
  \providecommand*{\biaswatchchar}[1]{{\scriptsize[U+#1]}\allowbreak}
\fi"""
