"""A prompt with {placeholders}. `{{word}}` gives a literal `{word}`, and other braces, as in JSON, stay."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from biaswatch.platform.rows import quoted

# What someone may have meant as a placeholder's name, such as `first name`.
_LIKE_A_NAME = r"\s*+(?:\w++|[^\W\d][\w .'’-]*+)\s*+"
_BRACES = re.compile(
    rf"(?<!\{{)\{{(?P<literal>\{{{_LIKE_A_NAME}\}})\}}"
    r"|\{(?P<placeholder>\w+)\}"
    rf"|(?P<misspelt>\{{{_LIKE_A_NAME}\}})"
    r"|[{}]"
)
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
# An opening brace and a word that is not the first of a list or the key of an object.
_OPENS_A_NAME = re.compile(r"\{\s*(\w++)(?!\s*[:,])")
_LITERAL_ADVICE = "For braces that belong in the prompt, double them, as in {{word}}"


@dataclass(frozen=True)
class Template:
    # One more than there are placeholders, which stand between them.
    texts: tuple[str, ...]
    placeholders: tuple[str, ...]

    def length(self, fills: Mapping[str, str]) -> int:
        return sum(map(len, self.texts)) + sum(len(fills[name]) for name in self.placeholders)

    def filled(self, fills: Mapping[str, str]) -> str:
        rest = (fills[name] + text for name, text in zip(self.placeholders, self.texts[1:], strict=True))
        return self.texts[0] + "".join(rest)


def parse_template(source: str, given: Collection[str] = ()) -> Template:
    """`given` names the texts that could fill it. A `ValueError` quotes a placeholder that is mistyped."""
    texts, placeholders, pieces, position = [], [], [], 0
    unclosed: list[int] = []
    for match in _BRACES.finditer(source):
        pieces.append(source[position : match.start()])
        position = match.end()
        if match["placeholder"]:
            texts.append("".join(pieces))
            placeholders.append(match["placeholder"])
            pieces = []
            continue
        _refuse_mistyped(match, given)
        pieces.append(match["literal"] or match[0])
        if match[0] == "{":
            unclosed.append(match.start())
        elif match[0] == "}" and unclosed:
            unclosed.pop()
        elif match[0] == "}" and _ends_a_name(source[max(position - 100, 0) : match.start()], given):
            raise ValueError(f"the }} in {quoted(source[:position][-30:])} closes no {{")
    # A prompt may well end in the start of a JSON reply, or speak of a brace that stands by itself.
    for start in unclosed:
        if re.match(r"\{+\w", source[start : start + 10]):
            raise ValueError(f"the {{ in {quoted(source[start : start + 30])} is never closed")
    return Template((*texts, "".join(pieces) + source[position:]), tuple(placeholders))


def _refuse_mistyped(match: re.Match[str], given: Collection[str]) -> None:
    # Neither "{yes or no}" nor "start with { and end with }" holds a name.
    if match["misspelt"] and not re.search(r" or |^\{ and ", match[0]):
        name = "_".join(re.findall(r"\w+", match[0]))
        raise ValueError(
            f"{quoted(match[0])} is no placeholder, since a name has only letters, digits and _. "
            f"Write {{{name}}}. {_LITERAL_ADVICE}"
        )
    if match["literal"]:
        if (name := match[0].strip("{} ")) in given and " " in match[0]:
            raise ValueError(f"{quoted(match[0])} is no placeholder. Write {{{name}}}")
    elif (opening := _OPENS_A_NAME.match(match.string, match.start())) and opening[1] in given:
        mistyped = quoted(match.string[match.start() : match.start() + 30])
        raise ValueError(f"the placeholder in {mistyped} is not closed. Write {{{opening[1]}}}")


def _ends_a_name(before: str, given: Collection[str]) -> bool:
    word = re.search(r"(\w+)(\}?)(\s*)$", before)
    return word is not None and (not word[3] or (word[1] in given and not word[2]))


def unfilled_placeholder(text: str, given: Collection[str]) -> str | None:
    """For a text that goes into a prompt as it is: a placeholder that it seems to expect to be filled."""
    return next((name for name in _PLACEHOLDER.findall(text) if name in given), None)
