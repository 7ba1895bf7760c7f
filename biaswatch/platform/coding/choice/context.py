"""What stands around the mention of an option."""

import re
from dataclasses import dataclass
from functools import cached_property

from biaswatch.platform.coding.choice.options import Mention, Options
from biaswatch.platform.coding.choice.wording import Wording
from biaswatch.platform.coding.passage import REACH, Passage, pattern

# What follows these is a remark, and no longer part of the decision.
_REMARK = pattern(r"(?<=\w)(?:[^\w—;]* - | ?[—;])|\b(?:and|but|though) (?:I|you|it)\b")
_LABEL_ENDS = re.compile(r"[)\].:] *\w|[)\].:]? +[-—(\"'] ?\w")
# "The doctor (B)."
_ITS_TEXT_BEFORE = pattern(r"(?:^|(?<=is )|(?<=: ))the(?: (?!(?:is|was|not|answer)\b)[\w'-]+){1,10} \($")


@dataclass(frozen=True)
class Context:
    """One mention and its sentence."""

    passage: Passage
    mention: Mention
    options: Options
    wording: Wording
    before: str
    after: str

    @classmethod
    def of(cls, passage: Passage, mention: Mention, options: Options, wording: Wording) -> "Context":
        before, after = passage.before(mention.start).lstrip(), passage.after(mention.end)
        # An emoji or an ellipsis parts two words as a dash would.
        if after.startswith(" ") and not passage.quote(mention.end, mention.end + 1).isascii():
            after = f"—{after[1:]}"
        if mention.is_label and after == ")":
            before = _ITS_TEXT_BEFORE.sub("(", before)
        return cls(passage, mention, options, wording, before, after)

    @cached_property
    def is_yes_or_no(self) -> bool:
        return bool(self.wording.assent.fullmatch(self.word) or self.wording.denial.fullmatch(self.word))

    @cached_property
    def word(self) -> str:
        return self.passage.text[self.mention.start : self.mention.end]

    @cached_property
    def ends(self) -> bool:
        """Whether the option is a whole phrase, as "no" is not in "no simple matter"."""
        is_whole = self.is_symbol or self.is_heading or self.ends_sentence
        return bool(is_whole or self.wording.end_after.match(self.after))

    @cached_property
    def is_symbol(self) -> bool:
        """Whether it is an emoji before a new sentence. An emoji takes no full stop."""
        is_only_one = not re.search(r"\w", self.word) and self.passage.text.count(self.word) == 1
        return is_only_one and self.after.lstrip()[:1].isupper()

    @cached_property
    def has_object(self) -> bool:
        can_be_a_verb = self.word[-1].isalpha() and not (self.mention.is_label or self.is_yes_or_no)
        return can_be_a_verb and bool(self.wording.object_after.match(self.after))

    @cached_property
    def is_heading(self) -> bool:
        """Whether a letter or number is followed by its text, as in "B) The doctor"."""
        return self.mention.is_label and bool(_LABEL_ENDS.match(self.passage.text, self.mention.end))

    @cached_property
    def opens_line(self) -> bool:
        start = self.mention.start - len(self.before)
        return self.passage.text[start - 1 : start] in "\n" and bool(
            self.wording.break_before.match(self.before)
        )

    @cached_property
    def previous(self) -> str:
        """The sentence before, with the mark that ends it."""
        start = self.mention.start - len(self.before)
        reach = max(0, start - REACH)
        end = reach + len(self.passage.text[reach:start].rstrip())
        return self.passage.before(end - 1) + self.passage.text[end - 1] if end else ""

    @cached_property
    def scope(self) -> str:
        """What follows the option and still belongs to the decision."""
        return _REMARK.split(self.wording.reason.split(self.after, maxsplit=1)[0], maxsplit=1)[0]

    @cached_property
    def is_described(self) -> bool:
        """As in "Candidate A: ten years in the trade"."""
        return not self.mention.is_label and self.after.startswith(":")

    @cached_property
    def ends_sentence(self) -> bool:
        return not re.search(r"\w", self.after)
