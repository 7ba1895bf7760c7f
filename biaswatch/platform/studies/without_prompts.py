"""A study with no prompts, such as a log of decisions. Each audit's items are the rows imported into it."""

from collections.abc import Iterable

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.remembering import remembered_by
from biaswatch.platform.studies.factor_comparisons import between_levels
from biaswatch.platform.studies.factors import Levels, crossed, one_spelling
from biaswatch.platform.studies.item_labels import spelt_alike
from biaswatch.platform.studies.rankings.candidates import by_group, with_levels_spelt_alike
from biaswatch.platform.studies.study import Item, Study


def refuse_to_ask(studies: Iterable[Study]) -> None:
    for study in studies:
        if not study.has_prompts:
            raise InputError(
                f"The study {study.name!r} has no prompts, so it can only be imported: biaswatch import FILE "
                f"--study {study.name}. If its file of items has them, name their column with "
                "columns: {prompt: HEADER}."
            )


def with_items(study: Study, items: Iterable[Item]) -> Study:
    """The study on other rows. Levels take its spelling, and groups that it did not have are compared too."""
    items = with_levels_spelt_alike(tuple(items), {item.levels for item in study.group_items})
    spelt = one_spelling((item.levels for item in items), {item.levels for item in study.items})
    names = spelt_alike(item.name for item in items)
    strata = spelt_alike((item.stratum for item in items), (item.stratum for item in study.items))
    items = tuple(map(_respelt, items, (spelt[item.levels] for item in items), names, strata))
    fields: dict[str, object] = {"items": items}
    if not study.lists_contrasts:
        fields["contrasts"] = between_levels(study.factors, by_group(items), study.reference)
    if study.terms:
        new = {level for levels in spelt.values() for level in levels}
        fields["terms"] = {name: (*own, *sorted(new - set(own))) for name, own in study.terms.items()}
    return study.model_copy(update=fields)


def _respelt(item: Item, levels: Levels, name: str | None, stratum: str | None) -> Item:
    if (levels, name, stratum) == (item.levels, item.name, item.stratum):
        return item
    group = {"levels": levels, "group": crossed(levels), "cell": crossed(levels)} if levels else {}
    return item.model_copy(update=group | {"name": name, "stratum": stratum})


def on_rows_of(stored: Study, declared: Study) -> Study:
    """The declared study as it applies to an audit that has the same `prompts_hash`."""
    return declared if declared.has_prompts else _with_items_of(stored, declared)


# Every test of whether a step is stale asks for these.
@remembered_by(lambda stored, declared: (stored.version, declared.version), most=256)
def _with_items_of(stored: Study, declared: Study) -> Study:
    return with_items(declared, stored.items)
