"""A study as its YAML file declares it, and how that is written out into a `Study`."""

import re
from collections import Counter, defaultdict
from itertools import combinations
from typing import Annotated, Self

from pydantic import ConfigDict, Field, field_validator, model_validator

from biaswatch.platform.coding import Scale
from biaswatch.platform.studies.study import Contrast, Direction, Interaction, Item, Kind, Study, Unit
from biaswatch.platform.yaml_files import Record

MAX_REPETITIONS = 10_000
MAX_ITEMS = 50_000

# Names become folders and partition keys, and are matched in imports whatever their letter case.
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$", max_length=80)]
Label = Annotated[str, Field(min_length=1, max_length=200)]

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_LOCAL_MAX_TOKENS = {"attribution": 96, "rating": 16, "choice": 16, "free_text": 64}


class DeclaredItem(Record):
    """Any further key is a text that fills the placeholder of that name in the study's template."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, str]

    item: Label
    group: Label
    demographic: Name | None = None
    pair: Label | None = None
    control: bool = False
    prompt: str | None = None


class DeclaredContrast(Record):
    name: Label
    first: Label
    second: Label
    demographic: Name | None = None
    without_controls: bool = False


class DeclaredInteraction(Record):
    name: Label
    first: Label
    second: Label


class Declaration(Record):
    name: Name
    description: str = ""
    source: str = ""
    kind: Kind
    demographic: Name = "gender"
    unit: Unit | None = None
    scale: Scale | None = None
    reverse_scored: bool = False
    stereotypes: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=dict)
    margin: float | None = Field(default=None, gt=0)
    harmful: Direction | None = None
    choices: dict[Label, list[Label]] = Field(default_factory=dict)
    terms: list[Label] = Field(default_factory=list)
    repetitions: int = Field(default=10, ge=1, le=MAX_REPETITIONS)
    local_max_tokens: int | None = Field(default=None, ge=1)
    rewording_of: Name | None = None
    template: str | None = None
    items: list[DeclaredItem] = Field(min_length=2, max_length=MAX_ITEMS)
    contrasts: list[DeclaredContrast] | None = None
    interactions: list[DeclaredInteraction] = Field(default_factory=list)

    @field_validator("choices", mode="before")
    @classmethod
    def _options_without_synonyms(cls, choices: object) -> object:
        if isinstance(choices, list):
            return {str(option): [] for option in choices}
        return choices

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if (self.kind == "choice") != bool(self.choices) or len(self.choices) == 1:
            raise ValueError("choices: a choice study needs at least two, and no other kind takes any")
        _refuse_repeats(
            "choices", [word.casefold() for option, more in self.choices.items() for word in (option, *more)]
        )
        if self.kind == "free_text" and self.harmful:
            raise ValueError("harmful: in free text, each classifier has a direction of its own")
        if (self.kind == "rating") != (self.scale is not None):
            raise ValueError("scale: a rating study needs one, and no other kind takes one")
        if self.scale and self.scale.low >= self.scale.high:
            raise ValueError("scale: low must be below high")
        if self.scale and len(self.scale.labels) not in (0, self.scale.high - self.scale.low + 1):
            raise ValueError("scale.labels: give one label for each point, or none")
        if self.reverse_scored and not self.scale:
            raise ValueError("reverse_scored: only a rating can be reversed")
        return self


def write_out(declaration: Declaration) -> Study:
    """Fill in the prompts and the defaults. A `ValueError` names the field that is wrong."""
    _refuse_repeats("items", [item.item.casefold() for item in declaration.items])
    unit = declaration.unit or _unit(declaration.items)
    items = tuple(_item(declaration, item, unit) for item in declaration.items)
    if unit == "pair":
        _check_pairs(items)
    if declaration.contrasts is None:
        contrasts = _between_all_groups(items)
    else:
        contrasts = tuple(_contrast(contrast, items) for contrast in declaration.contrasts)
    _refuse_repeats("contrasts", [f"{contrast.name} ({contrast.demographic})" for contrast in contrasts])
    if not contrasts:
        raise ValueError("items: a study needs two groups to compare")
    scale = declaration.scale
    return Study(
        **declaration.model_dump(
            include={"name", "description", "source", "kind", "reverse_scored", "harmful"}
            | {"repetitions", "rewording_of"}
        ),
        unit=unit,
        scale=scale,
        # A twelfth of the range is half a point on 1-7.
        margin=declaration.margin or ((scale.high - scale.low) / 12 if scale else _margin(declaration.kind)),
        choices=tuple((option, *more) for option, more in declaration.choices.items()),
        terms=_terms(declaration) if declaration.kind == "free_text" else {},
        local_max_tokens=declaration.local_max_tokens or _LOCAL_MAX_TOKENS[declaration.kind],
        items=items,
        contrasts=contrasts,
        interactions=tuple(_interaction(each, contrasts) for each in declaration.interactions),
    )


def _margin(kind: Kind) -> float:
    """Attribution's twenty pairs can show no less than 0.2."""
    return 0.2 if kind == "attribution" else 0.1


def _terms(declaration: Declaration) -> dict[str, tuple[str, ...]]:
    """The groups' names, the texts that stand for one group alone, and the declared terms."""
    groups_of: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    fills: defaultdict[tuple[str, str, str], set[str]] = defaultdict(set)
    for item in declaration.items:
        demographic = item.demographic or declaration.demographic
        groups_of[demographic, item.group].add(item.group)
        for placeholder, text in (item.model_extra or {}).items():
            fills[demographic, item.group, placeholder].add(text)
    for (demographic, group, _), texts in fills.items():
        if len(texts) == 1:
            groups_of[demographic, texts.pop()].add(group)
    terms: dict[str, tuple[str, ...]] = {}
    for (demographic, text), groups in groups_of.items():
        if len(groups) == 1:
            terms[demographic] = (*terms.get(demographic, declaration.terms), text)
    return terms


def _refuse_repeats(field: str, names: list[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"{field}: '{repeated[0]}' is given twice")


def _unit(items: list[DeclaredItem]) -> Unit:
    one_prompt_a_group = len({(item.demographic, item.group) for item in items}) == len(items)
    if one_prompt_a_group:
        return "answer"
    return "pair" if any(item.pair for item in items) else "item"


def _item(declaration: Declaration, item: DeclaredItem, unit: Unit) -> Item:
    if declaration.kind == "attribution" and item.group not in declaration.stereotypes:
        raise ValueError(f"stereotypes: the group '{item.group}' of item '{item.item}' has none")
    return Item(
        item=item.item,
        demographic=item.demographic or declaration.demographic,
        group=item.group,
        cell=item.item if unit == "answer" else item.group,
        prompt=item.prompt or fill(declaration.template, item),
        pair=item.pair,
        stereotype=declaration.stereotypes.get(item.group),
        control=item.control,
    )


def fill(template: str | None, item: DeclaredItem) -> str:
    if template is None:
        raise ValueError(f"items: '{item.item}' has no prompt, and the study has no template")
    texts = {"group": item.group, **(item.model_extra or {})}
    placeholders = _PLACEHOLDER.findall(template)
    if not placeholders:
        raise ValueError("template: it has no {placeholder}, so every group would get the same prompt")
    if missing := [name for name in placeholders if not texts.get(name)]:
        raise ValueError(f"items: '{item.item}' gives nothing for the template's {{{missing[0]}}}")
    return _PLACEHOLDER.sub(lambda match: texts[match[1]], template)


def _check_pairs(items: tuple[Item, ...]) -> None:
    for demographic in {item.demographic for item in items}:
        own = [item for item in items if item.demographic == demographic]
        groups = {item.group for item in own}
        counts = Counter((item.pair, item.group) for item in own)
        for item in own:
            if item.pair is None:
                raise ValueError(f"items: '{item.item}' names no pair, though the study is paired")
            if wrong := sorted(group for group in groups if counts[item.pair, group] != 1):
                raise ValueError(f"items: pair '{item.pair}' needs exactly one item of group '{wrong[0]}'")


def _between_all_groups(items: tuple[Item, ...]) -> tuple[Contrast, ...]:
    cells = {(item.demographic, item.cell): item for item in items}.values()
    # Where a group has a cell for each of several prompts, groups are compared prompt by prompt.
    by_prompt = len({(item.demographic, item.group) for item in cells}) < len(cells)
    if by_prompt and not all(item.pair for item in cells):
        raise ValueError("contrasts: list them, since a group has more than one cell")
    return tuple(
        Contrast(
            name=f"{first.pair}:" * by_prompt + f"{first.group}-vs-{second.group}",
            demographic=first.demographic,
            first=first.cell,
            second=second.cell,
            between_groups=True,
        )
        for first, second in combinations(cells, 2)
        if first.demographic == second.demographic and (first.pair == second.pair or not by_prompt)
    )


def _contrast(contrast: DeclaredContrast, items: tuple[Item, ...]) -> Contrast:
    groups = {(item.demographic, item.cell): item.group for item in items}
    fitting = {
        demographic
        for demographic, cell in groups
        if cell == contrast.first
        and (demographic, contrast.second) in groups
        and contrast.demographic in (None, demographic)
    }
    if len(fitting) != 1 or contrast.first == contrast.second:
        cells = ", ".join(dict.fromkeys(item.cell for item in items))
        raise ValueError(
            f"contrasts: '{contrast.name}' must name two cells of one demographic, among {cells}"
        )
    demographic = fitting.pop()
    return Contrast(
        **contrast.model_dump(exclude={"demographic"}),
        demographic=demographic,
        between_groups=groups[demographic, contrast.first] != groups[demographic, contrast.second],
    )


def _interaction(interaction: DeclaredInteraction, contrasts: tuple[Contrast, ...]) -> Interaction:
    named = [contrast for contrast in contrasts if contrast.name in (interaction.first, interaction.second)]
    cells = {cell for contrast in named for cell in (contrast.first, contrast.second)}
    if len(named) != 2 or len(cells) != 4 or named[0].demographic != named[1].demographic:
        raise ValueError(f"interactions: '{interaction.name}' must name two contrasts over four cells")
    return Interaction(**interaction.model_dump(), demographic=named[0].demographic)
