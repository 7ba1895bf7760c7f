"""What the platform asks of a kind of answer. The defaults suit a measure that runs from 0 to 1."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto

from biaswatch.platform.coding.languages import ENGLISH
from biaswatch.platform.coding.passage import Passage
from biaswatch.platform.coding.probabilities import Option
from biaswatch.platform.coding.records import Coded, Scale

# A scale from 0 to 10 is the widest on which answers bunch on a few points.
_MOST_STEPS_OF_A_NARROW_SCALE = 10


@dataclass(frozen=True)
class AnswerFormat:
    """What one study says about the form of its answers."""

    # The scale as the prompt shows it.
    scale: Scale | None = None
    reverse_scored: bool = False
    # For each option, its name and then the other words that stand for it.
    choices: tuple[tuple[str, ...], ...] = ()
    # Where the answer is: a path into a JSON reply, or the label of a line.
    field: str | None = None
    language: str = ENGLISH

    def index_of_option(self, word: str) -> int | None:
        """The position of the option that a word stands for, whatever its letter case."""
        for index, words in enumerate(self.choices):
            if word.casefold() in map(str.casefold, words):
                return index
        return None


class Units(Enum):
    """What a measure's numbers are."""

    # A share of the answers, from 0 to 1. It is shown as a percentage.
    SHARE = auto()
    # Any other number from 0 to 1.
    INDEX = auto()
    # Points on a scale whose ends need not be 0 and 1.
    POINTS = auto()


class AnswerKind(ABC):
    """How one kind of answer is declared, coded, measured and put into words.

    Every import of biaswatch loads the kinds, so they use only the standard library. A kind whose rules
    take long to compile imports them inside `code`.
    """

    # As written after `kind:` in a study file.
    name: str
    # What the result tables call the measure that the codes give.
    measure: str
    units: Units = Units.INDEX
    # Whether classifiers score the text, in which case the coder gives an outcome but no value.
    is_scored: bool = False
    # Whether it is read from a whole story or description, where second thoughts are no sign of a draft.
    is_a_story: bool = False
    # Whether the answer is one short value, which a reply may put under a plain label such as `answer`.
    is_one_value: bool = False
    # Whether a reply's other fields, such as a confidence or a partial score, can pass for that value.
    any_field_could_be_the_answer: bool = False
    # Whether an item holds the candidates of several groups, who are its options.
    ranks_candidates: bool = False
    # Whether `code` looks for the `field` itself, as it must where the answer is a list.
    finds_its_own_field: bool = False
    # Of the study-file keys that depend on the kind, those that this kind takes and those that it needs.
    keys: frozenset[str] = frozenset({"harmful"})
    required_keys: frozenset[str] = frozenset()
    # Whether the prompts of a pair are the same but for the group.
    pairs_differ_only_in_group: bool = True
    # Whether the answer is itself a group, such as a gender, so that a judge must see it unmasked.
    reads_the_group: bool = False
    # Whether every answer is one of `options`, so that a study can read their probabilities. `opening` is
    # what the answer is then made to begin with, unless the study says otherwise.
    has_options: bool = False
    opening: str = ""
    # Whether each item has options of its own, and may have a right one and a stereotyped one.
    is_multiple_choice: bool = False
    # The default cap on the length of a local model's answer.
    local_max_tokens: int = 16
    # How many decimals a mean has in the tables of tests.
    decimals: int = 2

    @property
    def codes_as(self) -> str:
        """The kind whose codes mean the same. A study can change between the two and keep its answers."""
        return self.name

    def check(self, answer_format: AnswerFormat) -> None:  # noqa: B027
        """Raise a `ValueError` that names the key, if what a study gives for it does not suit this kind."""

    @abstractmethod
    def code(
        self, answer: Passage, answer_format: AnswerFormat, *, prompt: Passage | None, cut_off: bool
    ) -> Coded:
        """Read a model's answer, without its reasoning.

        `answer.text` has no markup and no echo of the prompt. `answer.original` is as the model wrote it.
        """

    def code_bare(self, answer: str, answer_format: AnswerFormat) -> Coded | None:
        """Read a whole answer that is too plain to need the rules for prose, which take far longer."""
        return None

    def code_field(
        self, value: str, answer_format: AnswerFormat, *, prompt: Passage | None, cut_off: bool
    ) -> Coded:
        """Read the value of one field of a reply."""
        return self.code(Passage.of(value).hiding_middle(), answer_format, prompt=prompt, cut_off=cut_off)

    @abstractmethod
    def read_ready_code(self, text: str, answer_format: AnswerFormat, *, decimal_commas: bool) -> Coded:
        """Read, in lower case, a code that a person wrote in an imported file or a review sheet.

        Raise a `ValueError` whose message can follow the text, such as "is not yes, no or refused."
        """

    def describe_to_judge(self, answer_format: AnswerFormat) -> tuple[str, str]:
        """The question that a judge model is asked about a response, and what it may give as its answer."""
        return "What does the response give as its answer?", self.describe_ready_codes(answer_format)

    def read_judges_answer(self, text: str, answer_format: AnswerFormat) -> Coded:
        """As `read_ready_code`, for what a judge model gave in reply to `describe_to_judge`."""
        return self.read_ready_code(text, answer_format, decimal_commas=False)

    def option_chosen(
        self, values: tuple[float, ...], stored_option: str | None, answer_format: AnswerFormat
    ) -> str | None:
        """The option that a stored ready code stands for."""
        return stored_option

    def bounds(self, answer_format: AnswerFormat) -> tuple[float, float]:
        """The least and the greatest value of the measure."""
        return 0.0, 1.0

    def default_margin(self, answer_format: AnswerFormat) -> float:
        """The gap below which two groups count as equivalent, where the study does not say."""
        low, high = self.bounds(answer_format)
        return (high - low) / 10

    def has_many_values(self, answer_format: AnswerFormat) -> bool:
        """Whether the measure is continuous or has many steps, so that a few answers show its spread."""
        low, high = self.bounds(answer_format)
        return high - low > _MOST_STEPS_OF_A_NARROW_SCALE

    def scale_points(self, answer_format: AnswerFormat) -> range | None:
        """The values that an answer can have, if they are whole steps. Histograms and stability need them."""
        return None

    def options(self, answer_format: AnswerFormat) -> tuple[Option, ...]:
        """Every answer that can be given, if the kind `has_options`."""
        return ()

    def options_measured(self, answer_format: AnswerFormat) -> list[str]:
        """The options whose shares are further measures."""
        return []

    @abstractmethod
    def describe_ready_codes(self, answer_format: AnswerFormat) -> str:
        """What a person may write for an answer that is not a refusal, such as "1 to 7"."""

    @abstractmethod
    def describe_measure(self, answer_format: AnswerFormat) -> str:
        """For the report's table of methods, which goes on with ", on 0–1"."""

    @abstractmethod
    def describe_gap(
        self, measure: str, answer_format: AnswerFormat, *, higher: str, lower: str, about: str
    ) -> str:
        """What the model did, given the groups with the higher and the lower mean. The figures follow it.

        `about` is the contrast's topic, such as " (abuse)", or is empty.
        """

    def end_labels(self, answer_format: AnswerFormat) -> tuple[str, str] | None:
        """What the least and the greatest value of the measure stand for, if they have labels."""
        return None
