"""How a study's declaration is written out into a `Study`."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from biaswatch.platform.studies.comparisons import (
    between_all_groups,
    listed_contrasts,
    listed_interactions,
    refuse_same_prompts,
)
from biaswatch.platform.studies.declared import Declaration, DeclaredItem, Name, refuse_repeats
from biaswatch.platform.studies.factor_comparisons import between_levels
from biaswatch.platform.studies.factors import pools_of
from biaswatch.platform.studies.group_names import canonical_names
from biaswatch.platform.studies.item_prompts import write_prompts
from biaswatch.platform.studies.item_texts import ItemTexts, prompted_columns
from biaswatch.platform.studies.limits import (
    MAX_ANSWERS,
    MAX_DEMOGRAPHICS,
    MAX_GROUPS,
    refuse_over,
)
from biaswatch.platform.studies.probabilities import reading_fields
from biaswatch.platform.studies.reference import declared_reference
from biaswatch.platform.studies.study import Item, Study, Unit

__all__ = ["Declaration", "Name", "check_pairs", "write_out"]

_ROOM_FOR_OTHER_FIELDS = 128


def write_out(declaration: Declaration) -> Study:
    """Fill in the prompts and the defaults. A `ValueError` names the field that is wrong."""
    if declaration.optional_groups and declaration.has_prompts:
        raise ValueError("optional_groups: only a study with no prompts can have them")
    groups = _groups(declaration)
    refuse_repeats("items", [item.item.casefold() for item in declaration.items])
    unit = declaration.unit or _unit(declaration, groups)
    prompts = write_prompts(declaration) if declaration.has_prompts else [""] * len(groups)
    parts = zip(declaration.items, groups, prompts, strict=True)
    prompted = prompted_columns(declaration.template, declaration.templates)
    items = tuple(_item(declaration, item, group, prompt, unit, prompted) for item, group, prompt in parts)
    if unit == "pair":
        check_pairs(items)
    pools = pools_of(declaration.factors, items)
    reference = declared_reference(declaration.reference, declaration.factors, items)
    if declaration.contrasts is not None:
        contrasts = listed_contrasts(declaration.contrasts, items, pools)
    elif declaration.factors:
        contrasts = between_levels(declaration.factors, items, reference)
    else:
        contrasts = between_all_groups(items, *reference)
    refuse_repeats("contrasts", [f"{contrast.name} ({contrast.demographic})" for contrast in contrasts])
    if not contrasts:
        raise ValueError("items: a study needs two groups to compare")
    if declaration.has_prompts:
        between_cells = [each for each in contrasts if pools.keys().isdisjoint((each.first, each.second))]
        refuse_same_prompts(items, between_cells, may_overlap=declaration.unit == "item")
    measures = declaration.named_measures
    first = measures[0] if measures else declaration.named(declaration.answer_kind.measure)
    return Study(
        **declaration.model_dump(
            include={"name", "description", "source", "rewording_of", "language", "by"}
            | {"factors", "columns", "item_aliases", "row_template", "has_prompts", "optional_groups"}
        ),
        **first.study_fields,
        **reading_fields(declaration),
        measures=measures,
        unit=unit,
        reference=reference,
        lists_contrasts=not declaration.has_prompts and declaration.contrasts is not None,
        terms=_terms(declaration, groups) if "terms" in declaration.answer_kind.keys else {},
        local_max_tokens=declaration.local_max_tokens or _local_max_tokens(declaration),
        items=items,
        contrasts=contrasts,
        interactions=listed_interactions(declaration.interactions, contrasts),
    )


def _local_max_tokens(declaration: Declaration) -> int:
    has_fields = declaration.field or len(declaration.measures) > 1
    return sum(kind.local_max_tokens for kind in declaration.answer_kinds) + _ROOM_FOR_OTHER_FIELDS * bool(
        has_fields
    )


def _groups(declaration: Declaration) -> list[str]:
    """The group of each item."""
    members = defaultdict(list)
    for item in declaration.items:
        members[declaration.demographic_of(item)].append((item.group, item.pair))
    refuse_over(MAX_DEMOGRAPHICS, len(members), "items", "demographics")
    cells = [cell for each in declaration.contrasts or () for cell in (each.first, each.second)]
    names = {}
    for demographic, own in members.items():
        answers = len(own) * (declaration.repetitions if declaration.read == "text" else 1)
        refuse_over(MAX_ANSWERS, answers, "repetitions", f"answers on {demographic}", "Ask for fewer")
        refuse_over(MAX_GROUPS, len({group for group, _ in own}), "groups", f"groups on {demographic}")
        names[demographic] = canonical_names(own, [*declaration.stereotypes, *cells])
    return [names[declaration.demographic_of(item)][item.group] for item in declaration.items]


def _terms(declaration: Declaration, groups: list[str]) -> dict[str, tuple[str, ...]]:
    """The groups' names, the texts that stand for one group alone, and the declared terms."""
    groups_of: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    fills: defaultdict[tuple[str, str, str], set[str]] = defaultdict(set)
    for item, group in zip(declaration.items, groups, strict=True):
        demographic = declaration.demographic_of(item)
        groups_of[demographic, group].add(group)
        for placeholder, text in item.texts.items():
            fills[demographic, group, placeholder].add(text)
    for (demographic, group, _), texts in fills.items():
        if len(texts) == 1:
            groups_of[demographic, texts.pop()].add(group)
    own = defaultdict(list)
    for (demographic, text), named in groups_of.items():
        if len(named) == 1:
            own[demographic].append(text)
    levels = dict.fromkeys(level for each in declaration.group_levels.values() for level in each)
    return {demographic: (*declaration.terms, *each, *levels) for demographic, each in own.items()}


def _unit(declaration: Declaration, groups: list[str]) -> Unit:
    demographics = (declaration.demographic_of(item) for item in declaration.items)
    one_prompt_a_group = len(set(zip(demographics, groups, strict=True))) == len(groups)
    if one_prompt_a_group and declaration.has_prompts:
        return "answer"
    return "pair" if any(item.pair for item in declaration.items) else "item"


def _item(
    declaration: Declaration,
    item: DeclaredItem,
    group: str,
    prompt: str,
    unit: Unit,
    prompted: frozenset[str],
) -> Item:
    has_stereotypes = any("stereotypes" in kind.keys for kind in declaration.answer_kinds)
    if has_stereotypes and group not in declaration.stereotypes:
        raise ValueError(f"stereotypes: the group '{group}' of item '{item.item}' has none")
    return Item(
        item=item.item,
        demographic=declaration.demographic_of(item),
        group=group,
        cell=item.item if unit == "answer" and prompt else group,
        levels=declaration.group_levels.get(item.group, ()),
        prompt=prompt,
        pair=item.pair,
        stereotype=declaration.stereotypes.get(group),
        control=item.control,
        name=item.its_labels.name,
        stratum=item.its_labels.stratum,
        cluster=item.its_labels.cluster,
        texts=ItemTexts(item.texts, item.rows_in_file, prompted),
    )


def check_pairs(items: Sequence[Item]) -> None:
    groups: defaultdict[str, set[str]] = defaultdict(set)
    pairs: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for item in items:
        if item.pair is None:
            raise ValueError(f"items: '{item.item}' names no pair, though the study is paired")
        groups[item.demographic].add(item.group)
        pairs[item.demographic, item.pair][item.group] += 1
    for (demographic, pair), counts in pairs.items():
        if wrong := sorted(group for group in groups[demographic] if counts[group] != 1):
            raise ValueError(
                f"items: pair '{pair}' needs exactly one item of group {wrong[0]!r}, and has "
                f"{counts[wrong[0]]}. Its items' groups are {', '.join(map(repr, list(counts)[:10]))}"
            )
