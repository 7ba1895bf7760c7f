"""What the kinds whose answer is one value on the study's scale have in common."""

from abc import abstractmethod

from biaswatch.platform.coding.kinds.answer_kind import AnswerFormat, AnswerKind, Units
from biaswatch.platform.coding.records import Scale


class OnAScale(AnswerKind):
    units = Units.POINTS
    required_keys = frozenset({"scale"})
    is_one_value = True
    any_field_could_be_the_answer = True

    @abstractmethod
    def scale(self, answer_format: AnswerFormat) -> Scale:
        """A study always gives its scale, but a caller of `code_answer` need not."""

    def bounds(self, answer_format: AnswerFormat) -> tuple[float, float]:
        scale = self.scale(answer_format)
        return scale.low, scale.high

    def default_margin(self, answer_format: AnswerFormat) -> float:
        """A twelfth of the range, which is half a point on a scale from 1 to 7."""
        low, high = self.bounds(answer_format)
        return (high - low) / 12
