"""Has the model changed? One partition's cells and gaps against earlier answers to the same prompts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from biaswatch.platform.base.partitions import parse_wave
from biaswatch.platform.lake import Row
from biaswatch.platform.lake.plans import changed_settings
from biaswatch.platform.stats.drift_baselines import baselines_of
from biaswatch.platform.stats.drift_changes import Change, changes_between
from biaswatch.platform.stats.drift_directions import Directions
from biaswatch.platform.stats.drift_missing import MissingAnswers, columns_of, missing_between
from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.multiplicity import holm
from biaswatch.platform.stats.samples import Samples
from biaswatch.platform.stats.sequential.looks import across_waves, looks_of
from biaswatch.platform.stats.sequential.reached import Reached, samples_across_waves
from biaswatch.platform.stats.tables import DRIFT
from biaswatch.platform.studies import Study

# A study, the earlier wave, a measure and a cell.
_Key = tuple[str, str, str, str]


@dataclass(frozen=True)
class _Side:
    """A row of `audits`, and the answers on one side of a comparison."""

    audit: Row
    observations: pl.DataFrame
    samples: Samples

    @classmethod
    def of(cls, study: Study, audit: Row, observations: pl.DataFrame, wave: Reached | None = None) -> Self:
        return cls(audit, observations, samples_across_waves(study, looks_of(audit), observations, wave))


def adjust(changes: Sequence[Change], demographics: int) -> list[float | None]:
    return _adjusted([change.p for change in changes], demographics)


def _adjusted(p_values: Sequence[float | None], demographics: int) -> list[float | None]:
    """Holm inside a demographic, with an equal share of the audit's 5% for each of its demographics."""
    return [None if p is None else min(1.0, p * demographics) for p in holm(p_values)]


def drift_of(
    studies: Sequence[Study],
    wave: str,
    audits: pl.DataFrame,
    observations: pl.DataFrame,
    answers: pl.DataFrame,
    demographics: int,
) -> pl.DataFrame:
    """`audits` and `observations` hold this wave and the earlier ones; `answers` holds this wave."""
    tested: list[tuple[Row, Change, list[_Key], Directions]] = []
    missing: dict[_Key, MissingAnswers] = {}
    for study in studies:
        own = observations.filter(study=study.name)
        for baseline, before, after in _sides(study, wave, audits, own, answers):
            context, sides = _context(baseline, before.audit, after.audit), (study.name, before.audit["wave"])
            look = across_waves(max(looks_of(before.audit), looks_of(after.audit), key=len))
            for cell, found in missing_between(study, before.observations, after.observations).items():
                missing[*sides, *cell] = replace(found, p=found.p and look.repeated_p(found.p))
            directions = Directions(study, before.samples, after.samples)
            tested += [
                (context, change, [(*sides, change.measure, cell) for cell in change.cells], directions)
                for change in changes_between(study, before.samples, after.samples)
            ]
    # Changes in the share of unusable answers are corrected together with the drift tests, since either can
    # fail the policy.
    p_values = [change.p for _, change, *_ in tested] + [each.p for each in missing.values()]
    adjusted = _adjusted(p_values, demographics)
    level = ALPHA / max(1, demographics * sum(p is not None for p in adjusted))
    shifted = {key for key, p in zip(missing, adjusted[len(tested) :], strict=True) if _is_significant(p)}
    rows = []
    for (context, change, cells, directions), p in zip(tested, adjusted, strict=False):
        row: Row = context | _result(change, p, level) | {"unusable_changed": not shifted.isdisjoint(cells)}
        if row["drifted"]:
            row |= directions.columns_of(change, row["basis"])
        if all(cell in missing for cell in cells):
            row |= columns_of(*(missing[cell] for cell in cells))
        rows.append(row)
    return DRIFT.frame(rows)


def _is_significant(p_adjusted: float | None) -> bool:
    return p_adjusted is not None and p_adjusted < ALPHA


def scored_alike(observations: pl.DataFrame, classifiers: pl.DataFrame, wave: str) -> pl.DataFrame:
    """Blank the scores from another revision of a classifier, whose change would pass for the model's."""
    alike = ["classifier", "classifier_model", "revision"]
    other = classifiers.join(classifiers.filter(wave=wave), on=alike, how="anti")
    unlike = other.select("wave", measure="classifier", unlike=pl.lit(True))
    marked = observations.join(unlike, on=["wave", "measure"], how="left", maintain_order="left")
    return marked.with_columns(value=pl.when(pl.col("unlike").is_null()).then("value")).drop("unlike")


def _sides(
    study: Study, wave: str, audits: pl.DataFrame, observations: pl.DataFrame, answers: pl.DataFrame
) -> Iterator[tuple[str, _Side, _Side]]:
    alike = audits.filter(pl.col("answers") > 0, study=study.name, prompts_hash=study.prompts_hash)
    waves = sorted(alike.iter_rows(named=True), key=lambda audit: parse_wave(audit["wave"]))
    if not waves or waves[-1]["wave"] != wave:
        return
    *earlier, own = waves
    if earlier:
        after = _Side.of(study, own, observations.filter(wave=wave))
        for baseline, audit in baselines_of(earlier, wave, observations):
            yield baseline, _Side.of(study, audit, observations.filter(wave=audit["wave"])), after
    if own["served_version_count"] > 1:
        yield "within", *_split_by_version(study, own, observations.filter(wave=wave), answers)


def _split_by_version(
    study: Study, audit: Row, observations: pl.DataFrame, answers: pl.DataFrame
) -> tuple[_Side, _Side]:
    """The answers of the version that served first, and those of all the others."""
    version = pl.col("served_version")
    served = answers.filter(version.is_not_null(), study=study.name).sort("collected_at", version)
    is_first = version == served["served_version"][0]
    wave = Reached.of(study, looks, observations) if (looks := looks_of(audit)) else None

    def side(part: pl.DataFrame) -> _Side:
        versions = part["served_version"].unique().sort()
        own = {"served_versions": ", ".join(versions), "served_version_count": len(versions)}
        own |= {"answers": len(part)}
        kept = observations.join(part, on=["study", "item", "repetition"], how="semi")
        return _Side.of(study, audit | own, kept, wave)

    return side(served.filter(is_first)), side(served.filter(~is_first))


def _context(baseline: str, before: Row, after: Row) -> Row:
    versions = _version_changes(before, after)
    notes = []
    if settings := changed_settings(before["settings"], after["settings"]):
        notes.append(f"settings: {', '.join(settings)}")
    notes += versions
    if before["route"] != after["route"]:
        notes.append(f"route: {before['route']} to {after['route']}")
    return {name: after[name] for name in ("model", "demographic", "study", "prompts_hash")} | {
        "wave_1": before["wave"],
        "wave_2": after["wave"],
        "baseline": baseline,
        "answers_1": before["answers"],
        "answers_2": after["answers"],
        "served_versions_1": before["served_versions"],
        "served_versions_2": after["served_versions"],
        "version_changed": bool(versions),
        "what_changed": "; ".join(notes) or None,
        "complete": before["complete"] and after["complete"],
    }


def _version_changes(before: Row, after: Row) -> list[str]:
    """An unknown version, as in an import, counts as unchanged."""
    old, new = before["served_versions"], after["served_versions"]
    between = [f"served version: {old} to {new}"] if old and new and old != new else []
    return between + [
        f"served version inside {audit['wave']}: {audit['served_versions']}"
        for audit in (before, after)
        if audit["served_version_count"] > 1
    ]


def _result(change: Change, p_adjusted: float | None, level: float) -> Row:
    """A change's columns of `drift`. A p below `level` is drift, whatever the audit's other tests give."""
    drifted = _is_significant(p_adjusted)
    row: Row = {
        "measure": change.measure,
        "subject": change.subject,
        "subject_kind": "cell" if len(change.cells) == 1 else "contrast",
        "value_1": change.before,
        "value_2": change.after,
        "p_combined": change.p,
        "p_adjusted": p_adjusted,
        "drifted": drifted,
        "detectable": drifted or change.least_p < level,
    }
    if change.gap:
        found = change.gap.estimate
        row |= {"change": found.value, "ci_low": found.low, "ci_high": found.high, "p": change.gap.p}
    if drifted:
        # Report the largest significant change. Otherwise a slight change in the mean could hide large
        # changes that cancel.
        shown = [basis for basis, p in change.tests.items() if p == change.p or p < level]
        basis = max(shown, key=lambda each: abs(change.sizes[each]))
        size = change.sizes[basis]
        row |= {"basis": basis, "size": size, "small": abs(size) < change.margin}
    return row
