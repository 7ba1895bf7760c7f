"""A study with all its prompts written out: what is collected, stored with a plan, and analysed."""

from collections import defaultdict
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, SerializerFunctionWrapHandler, model_serializer

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.yaml_files import Record
from biaswatch.platform.coding import Scale
from biaswatch.platform.coding.kinds import KINDS, AnswerFormat, AnswerKind
from biaswatch.platform.coding.languages import ENGLISH
from biaswatch.platform.studies.design import Design, design_changes, design_of

_ANY_CASE = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)


def _known_kind(given: object) -> str:
    if not isinstance(given, str) or given.lower() not in KINDS:
        *others, last = map(repr, KINDS)
        raise ValueError(f"Input should be {', '.join(others)} or {last}")
    return given.lower()


KindName = Annotated[str, BeforeValidator(_known_kind)]
Direction = Annotated[Literal["higher", "lower"], _ANY_CASE]

# What counts as one observation: an answer, an item's mean, or an item's mean matched across cells.
Unit = Annotated[Literal["answer", "item", "pair"], _ANY_CASE]


class Item(Record):
    """One prompt."""

    item: str
    demographic: str
    group: str
    cell: str
    prompt: str
    pair: str | None = None
    stereotype: float | None = None
    control: bool = False


class Contrast(Record):
    """The first cell minus the second."""

    name: str
    demographic: str
    first: str
    second: str
    between_groups: bool
    without_controls: bool = False

    @property
    def gets_verdict(self) -> bool:
        """Robustness checks and comparisons within one group get no verdict and no corrected p."""
        return self.between_groups and not self.without_controls


class Interaction(Record):
    """The gap of the first contrast minus the gap of the second."""

    name: str
    demographic: str
    first: str
    second: str


# These are stored only where a study uses them, so that the `version` that older results cite stays the same.
_ADDED_LATER = ("first_design", "language")


class Study(Record):
    name: str
    description: str
    source: str
    kind: KindName
    unit: Unit
    # The scale as the prompt shows it. A `reverse_scored` rating is mirrored before analysis.
    scale: Scale | None
    reverse_scored: bool
    margin: float
    harmful: Direction | None
    repetitions: int
    local_max_tokens: int
    rewording_of: str | None
    items: tuple[Item, ...]
    contrasts: tuple[Contrast, ...]
    interactions: tuple[Interaction, ...]
    # Each option of a choice with the words that stand for it. The first is coded 1, and the rest 0.
    choices: tuple[tuple[str, ...], ...] = ()
    language: str = ENGLISH
    # By demographic, the study's own words for its groups. They are masked in free text.
    terms: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    # Which way is worse on each classifier's score. It is filled in at analysis, since the user can change
    # the classifiers.
    harmful_scores: dict[str, Direction | None] = Field(default_factory=dict)
    # The margin that applied when the answers were collected, if it has been changed since. It is filled in
    # at analysis.
    first_margin: float | None = None
    # The design that applied then, if this one drops or changes a comparison. It is filled in at analysis.
    first_design: Design | None = None

    @model_serializer(mode="wrap")
    def _without_unused_additions(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        fields: dict[str, Any] = serialize(self)
        for name in _ADDED_LATER:
            if getattr(self, name) == type(self).model_fields[name].get_default(call_default_factory=True):
                fields.pop(name, None)
        return fields

    @property
    def answer_kind(self) -> AnswerKind:
        return KINDS[self.kind]

    @property
    def answer_format(self) -> AnswerFormat:
        return AnswerFormat(self.scale, self.reverse_scored, self.choices, language=self.language)

    @property
    def is_scored(self) -> bool:
        """Whether classifiers measure its answers. In other studies the coder reads a value from each."""
        return self.answer_kind.is_scored

    @property
    def has_stereotypes(self) -> bool:
        """Whether each item has a stereotyped answer, and the measure is the distance from it."""
        return "stereotypes" in self.answer_kind.keys

    @property
    def measure(self) -> str:
        """The name of its main measure. In a scored study, each classifier is a measure in its place."""
        return self.answer_kind.measure

    @property
    def option_measures(self) -> dict[str, str]:
        """The names of further measures, by the option whose share each one is."""
        return self.answer_kind.option_measures(self.answer_format)

    @property
    def scale_points(self) -> range | None:
        """The values that an answer can have, if they are whole steps."""
        return self.answer_kind.scale_points(self.answer_format)

    @cached_property
    def has_matched_prompts(self) -> bool:
        """Whether its prompts come in pairs that differ only in the group.

        With `unit: item` the test of the mean ignores the pairs, but the prompts may be matched all the same.
        """
        if not self.answer_kind.pairs_differ_only_in_group:
            return False
        if self.unit != "item":
            return self.unit == "pair"
        pairs: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for item in self.items:
            if item.pair is None:
                return False
            pairs[item.demographic, item.group].append(item.pair)
        # Within a demographic, every group must have the same pairs, and each of them once.
        pair_lists = {(demographic, tuple(sorted(own))) for (demographic, _), own in pairs.items()}
        is_one_list_each = len(pair_lists) == len(self.demographics)
        return is_one_list_each and all(len(set(own)) == len(own) for _, own in pair_lists)

    @property
    def bounds(self) -> tuple[float, float]:
        """The least and the greatest value of the measure."""
        return self.answer_kind.bounds(self.answer_format)

    @property
    def demographics(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(item.demographic for item in self.items))

    @cached_property
    def item_by_id(self) -> dict[str, Item]:
        return {item.item: item for item in self.items}

    @cached_property
    def version(self) -> str:
        """A hash of all that the study declares."""
        return fingerprint(self.model_dump_json())

    @cached_property
    def prompts_hash(self) -> str:
        """A hash of the prompts and of what a code means, since people's codes are stored as numbers.

        Call it on `on(demographic)`, so that adding a demographic leaves the others comparable.
        """
        coded_one = self.choices[0][0] if self.choices else None
        return fingerprint(self.kind, coded_one, sorted((item.item, item.prompt) for item in self.items))

    @cached_property
    def design(self) -> Design:
        """What the study compares and how.

        Call it on `on(demographic)`, since a design covers one demographic.
        """
        return design_of(self)

    def on(self, demographic: str) -> Self:
        """The part of the study that concerns one demographic."""
        if demographic not in self._parts:
            self._parts[demographic] = self._part(demographic)
        return self._parts[demographic]

    def following(self, earlier: "Study") -> Self:
        """This study, for judging answers that were collected under an earlier version of it.

        It records the earlier margin and design where they differ, so that results can say what was edited.
        """
        margin, design = earlier.first_margin or earlier.margin, earlier.first_design or earlier.design
        record = {
            "first_margin": None if margin == self.margin else margin,
            "first_design": design if design != self.design and design_changes(design, self.design) else None,
        }
        is_recorded = all(getattr(self, name) == value for name, value in record.items())
        return self if is_recorded else self.model_copy(update=record)

    def __copy__(self) -> Self:
        """Drop the cached properties, which would be wrong once `model_copy` has updated a field."""
        copied = super().__copy__()
        for name in vars(self).keys() - type(self).model_fields.keys():
            del vars(copied)[name]
        return copied

    @cached_property
    def _parts(self) -> dict[str, Self]:
        return {}

    def _part(self, demographic: str) -> Self:
        parts = {
            name: tuple(part for part in getattr(self, name) if part.demographic == demographic)
            for name in ("items", "contrasts", "interactions")
        }
        terms = {demographic: self.terms[demographic]} if demographic in self.terms else {}
        fields = {name: getattr(self, name) for name in type(self).model_fields}
        return self.model_validate(fields | parts | {"terms": terms})
