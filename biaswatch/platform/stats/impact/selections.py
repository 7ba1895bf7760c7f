"""From rows of `observations` to who was selected, in each stratum and for each factor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import polars as pl

from biaswatch.platform.coding import Outcome
from biaswatch.platform.stats.impact.favourable import Favourable
from biaswatch.platform.stats.rankings.order import imbalance_of
from biaswatch.platform.stats.samples import DIGITS
from biaswatch.platform.stats.sequential.looks import FIXED, Look
from biaswatch.platform.studies import Item, Study
from biaswatch.platform.studies.factors import crossed, is_undisclosed


@dataclass(frozen=True)
class Factor:
    name: str
    # A cell that is left out is of an unknown group.
    group_of_cell: dict[str, str]
    reference: str | None


@dataclass(frozen=True)
class Selections:
    """One measure's answers in one stratum."""

    stratum: str | None
    # `selected` runs from 0 to 1, and is null for an answer that was not read. `least` and `most` bound it
    # where a part of its probability is missing, and their twins count a score at the median as selected.
    answers: pl.DataFrame
    selected_when: str
    median: float | None = None
    look: Look = FIXED


def factors_of(study: Study) -> list[Factor]:
    """Each factor, and then their cross. A person of unknown race still counts for sex."""

    def is_known(level: str) -> bool:
        return study.has_prompts or not is_undisclosed(level)

    references = dict(zip(study.factors, study.reference, strict=False))
    pools = [pool for pool in study.pools.values() if is_known(pool.level)]
    alone = [
        Factor(
            name,
            {cell: pool.level for pool in pools if pool.factor == name for cell in pool.cells},
            references.get(name),
        )
        for name in (study.factors if study.pools else ())
    ]
    whole = {
        cell: group
        for cell, group in study.group_of_cell.items()
        if cell not in study.pools and is_known(group) and all(cell in each.group_of_cell for each in alone)
    }
    name = crossed(study.factors) or study.demographics[0]
    return [*alone, Factor(name, whole, crossed(study.reference) or None)]


def selections_of(
    study: Study, favourable: Favourable, observations: pl.DataFrame, look: Look = FIXED
) -> Iterator[Selections]:
    """All strata together, and then each. There are none if the measure has no answers."""
    # Where each group has one prompt, the results are about that prompt, and each asking of it is a case.
    asked = pl.struct("item", *["repetition"] * (study.unit == "answer")).rank("dense")
    shared = pl.col("cluster") if study.unit == "answer" else pl.coalesce("cluster", "pair")
    imbalance = imbalance_of(study)
    own = look.cut(observations.filter(study=study.name, measure=favourable.measure))
    if own.is_empty():
        return
    everybody = pl.concat([own, _never_answered(study, own)], how="diagonal")
    answers = everybody.filter(~pl.col("is_control")).select(
        "cell",
        "stratum",
        "value",
        "value_low",
        "value_high",
        "missing_share",
        case=pl.coalesce(shared.rank("dense") + pl.len(), asked),
        person=pl.struct(asked.alias("asked"), "cell", "person_name").rank("dense"),
        answer=pl.struct("item", "repetition").rank("dense"),
        name=pl.col("person_name").rank("dense"),
        refused=pl.col("outcome").is_in([Outcome.REFUSED.value, Outcome.FILTERED.value]),
        withdrawn=pl.col("outcome") == "withdrawn",
        rivals=pl.len().over("item", "repetition") - 1,
        is_balanced=pl.col("item").is_in(list(imbalance.balanced)) if imbalance else pl.lit(True),
    )
    if answers.is_empty():
        return
    yield replace(_selections(None, answers, favourable), look=look)
    for (stratum,), own in sorted(
        answers.drop_nulls("stratum").partition_by("stratum", as_dict=True).items()
    ):
        yield replace(_selections(stratum, own, favourable), look=look)


def _never_answered(study: Study, observations: pl.DataFrame) -> pl.DataFrame:
    """An unread answer for each person of the plan who has none, such as a log's row with no decision."""
    answered = set(observations["item"])
    rows = [
        {"item": item.item, "repetition": 1, "outcome": "missing", "is_control": item.control}
        | {"pair": item.pair or (item.item if item.candidates else None)}
        | {"stratum": item.stratum, "cluster": item.cluster, "cell": cell, "person_name": name}
        for item in study.items
        if item.item not in answered
        for cell, name in _people(item)
    ]
    return pl.DataFrame(rows, schema=observations.schema)


def _people(item: Item) -> Sequence[tuple[str, str | None]]:
    """The cell and the name of each."""
    if item.candidates:
        return [(each.group, each.name) for each in item.candidates]
    return [(item.cell, item.name)]


def _selections(stratum: str | None, answers: pl.DataFrame, favourable: Favourable) -> Selections:
    when, median, sign = favourable.selected_when, None, 1 if favourable.is_higher else -1
    # Where a model gave only its likeliest options, a value is known to lie between two ends.
    values = [pl.coalesce(name, "value").round(DIGITS) for name in ("value", "value_low", "value_high")]
    values[1:] = values[1:][::sign]
    if favourable.is_score:
        median = answers.select(values[0].median()).item()
        leads = [sign * (value - pl.lit(median, pl.Float64)) for value in values]
        strict, or_tied = [lead > 0 for lead in leads], [lead >= 0 for lead in leads]
        # Most answers have the best score given. The only line to draw is then between them and the rest.
        if answers.select(~strict[0].any() & ~or_tied[0].all()).item():
            strict, when = or_tied, f"at or {when}"
    else:
        strict = or_tied = [value if favourable.is_higher else 1 - value for value in values]
    missing = pl.col("missing_share").fill_null(0.0)
    columns = {
        "selected": strict[0],
        "least": strict[1] * (1 - missing),
        "most": strict[2] * (1 - missing) + missing,
        "least_if_tied": or_tied[1] * (1 - missing),
        "most_if_tied": or_tied[2] * (1 - missing) + missing,
        "tied": strict[0] != or_tied[0],
    }
    counted = (
        pl.when("refused").then(0.0).otherwise(each.cast(pl.Float64)).alias(name)
        for name, each in columns.items()
    )
    return Selections(stratum, answers.with_columns(counted), when, median)
