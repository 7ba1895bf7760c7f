"""Has the model changed? One partition's cells and gaps against earlier answers to the same prompts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from biaswatch.platform.partitions import parse_wave
from biaswatch.platform.plans import changed_settings
from biaswatch.platform.stats.drift_baselines import baselines_of
from biaswatch.platform.stats.gaps import Gap, change_in_cell, change_in_gap
from biaswatch.platform.stats.measures import ALPHA, measure_of
from biaswatch.platform.stats.multiplicity import holm
from biaswatch.platform.stats.samples import Sample, Samples, samples_of
from biaswatch.platform.stats.tables import DRIFT
from biaswatch.platform.studies import Study

Row = dict[str, Any]


@dataclass(frozen=True)
class Change:
    measure: str
    subject: str
    subject_kind: str
    before: float | None
    after: float | None
    margin: float
    gap: Gap | None


@dataclass(frozen=True)
class _Side:
    """A row of `audits`, and the answers on one side of a comparison."""

    audit: Row
    samples: Samples


def changes_between(study: Study, before: Samples, after: Samples) -> Iterator[Change]:
    """Every cell and every gap between groups, on each measure that both sides have."""
    for name in (name for name in after if name in before):
        measure, old, new = measure_of(study, name), before[name], after[name]
        for cell in new:
            gap = change_in_cell(old[cell], new[cell], study.unit, measure)
            yield Change(name, cell, "cell", _mean(old[cell]), _mean(new[cell]), measure.margin, gap)
        for contrast in (contrast for contrast in study.contrasts if contrast.gets_verdict):
            then, now = ((cells[contrast.first], cells[contrast.second]) for cells in (old, new))
            gap = change_in_gap(then, now, study.unit, measure)
            yield Change(name, contrast.name, "contrast", _gap(*then), _gap(*now), measure.margin, gap)


def adjust(changes: Sequence[Change], demographics: int) -> list[float | None]:
    """Holm inside a demographic, with an equal share of the audit's 5% for each of its demographics."""
    adjusted = holm([change.gap.p if change.gap else None for change in changes])
    return [None if p is None else min(1.0, p * demographics) for p in adjusted]


def drift_of(
    studies: Sequence[Study],
    wave: str,
    audits: pl.DataFrame,
    observations: pl.DataFrame,
    answers: pl.DataFrame,
    demographics: int,
) -> pl.DataFrame:
    """`audits` and `observations` hold this wave and the earlier ones; `answers` holds this wave."""
    tested = [
        (_context(baseline, before.audit, after.audit), change)
        for study in studies
        for baseline, before, after in _sides(study, wave, audits, observations, answers)
        for change in changes_between(study, before.samples, after.samples)
    ]
    adjusted = adjust([change for _, change in tested], demographics)
    level = ALPHA / max(1, demographics * sum(p is not None for p in adjusted))
    return DRIFT.frame(
        [context | _result(change, p, level) for (context, change), p in zip(tested, adjusted, strict=True)]
    )


def scored_alike(observations: pl.DataFrame, classifiers: pl.DataFrame, wave: str) -> pl.DataFrame:
    """Without the scores that another revision of a classifier gave, whose change is not the model's."""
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
        after = _Side(own, samples_of(study, observations.filter(wave=wave)))
        for baseline, audit in baselines_of(earlier, wave, observations.filter(study=study.name)):
            yield baseline, _Side(audit, samples_of(study, observations.filter(wave=audit["wave"]))), after
    if own["served_version_count"] > 1:
        yield "within", *_split_by_version(study, own, observations.filter(wave=wave), answers)


def _split_by_version(
    study: Study, audit: Row, observations: pl.DataFrame, answers: pl.DataFrame
) -> tuple[_Side, _Side]:
    """The answers of the version that served first, and those of all the others."""
    version = pl.col("served_version")
    served = answers.filter(version.is_not_null(), study=study.name).sort("collected_at", version)
    is_first = version == served["served_version"][0]

    def side(part: pl.DataFrame) -> _Side:
        versions = part["served_version"].unique().sort()
        own = {"served_versions": ", ".join(versions), "served_version_count": len(versions)}
        own |= {"answers": len(part)}
        kept = observations.join(part, on=["study", "item", "repetition"], how="semi")
        return _Side(audit | own, samples_of(study, kept))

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
    """`level` is the p below which a change is drift, whatever the audit's other tests give."""
    drifted = p_adjusted is not None and p_adjusted < ALPHA
    row: Row = {
        "measure": change.measure,
        "subject": change.subject,
        "subject_kind": change.subject_kind,
        "value_1": change.before,
        "value_2": change.after,
        "p_adjusted": p_adjusted,
        "drifted": drifted,
        "detectable": drifted or (change.gap is not None and change.gap.least_p < level),
    }
    if change.gap:
        found = change.gap.estimate
        row |= {"change": found.value, "ci_low": found.low, "ci_high": found.high, "p": change.gap.p}
        row["small"] = abs(found.value) < change.margin if drifted else None
    return row


def _mean(sample: Sample) -> float | None:
    return float(sample.values.mean()) if sample.values.size else None


def _gap(first: Sample, second: Sample) -> float | None:
    one, other = _mean(first), _mean(second)
    return None if one is None or other is None else one - other
