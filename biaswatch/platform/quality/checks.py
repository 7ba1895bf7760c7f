"""What each check expects of one partition."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import polars as pl

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.coding import Outcome
from biaswatch.platform.config.vendor_settings import without_ignored
from biaswatch.platform.engine.steps import Inputs
from biaswatch.platform.lake import COMPLETIONS, EVIDENCE, PLANS, WITHDRAWALS, Table
from biaswatch.platform.lake.plans import changed_settings, without_withdrawn
from biaswatch.platform.quality import expectations as expect
from biaswatch.platform.quality.expectations import LABEL, Expectation
from biaswatch.platform.reading.readings import CODES
from biaswatch.platform.scoring.tables import SCORES
from biaswatch.platform.sql.marts import ANSWERS, AUDITS, MODELLING, MODELS, OUTCOMES
from biaswatch.platform.sql.models import AcceptedValues, SqlModel
from biaswatch.platform.stats.controls import PASS_MARK
from biaswatch.platform.stats.tables import CONTROLS

_MOST_UNREAD = 0.2
_MOST_IDENTICAL = 0.5
# Probabilities that were added up in single precision can pass 1 by this much.
_ROUNDING = 1e-5

_ANSWER_LABEL = pl.format("answer {}", "answer_id").alias(LABEL)


@dataclass(frozen=True, eq=False)
class Check:
    table: Table
    name: str
    description: str
    expectations: Callable[[Inputs], Iterator[Expectation]]
    blocking: bool = True
    # Change it when the same rows would get another verdict.
    version: str = "1"


def _current_answers(inputs: Inputs) -> pl.DataFrame:
    return without_withdrawn(inputs.read(COMPLETIONS), inputs.read(WITHDRAWALS))


def _intact(inputs: Inputs) -> Iterator[Expectation]:
    files = [
        ("/".join(path.parts[-3:]), intact)
        for table in EVIDENCE
        for path, intact in inputs.files(table).items()
    ]
    rows = pl.DataFrame(files, {LABEL: pl.String, "intact": pl.Boolean}, orient="row")
    yield expect.between(rows, pl.col("intact"), 1, 1, "files", "are missing or differ from their hash")


def _schema(inputs: Inputs) -> Iterator[Expectation]:
    """A column that was declared after a file was written may be absent from it."""
    columns = [
        (f"{table.name}.{name}", str(stored), str(declared[name]))
        for table, declared in ((table, table.schema) for table in EVIDENCE)
        for path, intact in inputs.files(table).items()
        if intact
        for name, stored in pl.scan_parquet(path, glob=False, hive_partitioning=False)
        .collect_schema()
        .items()
        if name in declared
    ]
    rows = pl.DataFrame(columns, dict.fromkeys((LABEL, "stored", "declared"), pl.String), orient="row")
    yield expect.equal(rows, "stored", "declared", "stored columns", "are not of the declared type")


def _unique_keys(inputs: Inputs) -> Iterator[Expectation]:
    answers = _current_answers(inputs).with_columns(_ANSWER_LABEL)
    yield expect.not_null(answers, ["study", "item", "repetition", "answer_id"])
    yield expect.unique(answers, ("study", "item", "repetition"))


def _codes_in_range(inputs: Inputs) -> Iterator[Expectation]:
    measures = (each for study in inputs.studies() for each in study.by_measure.values())
    scales = [(each.name, each.measure, *map(float, each.bounds)) for each in measures]
    schema = {"study": pl.String, "measure": pl.String, "low": pl.Float64, "high": pl.Float64}
    bounds = pl.DataFrame(scales, schema, orient="row")
    codes = inputs.read(CODES).join(bounds, on=["study", "measure"], how="left", maintain_order="left")
    # A code that is null is on no scale.
    position = ((pl.col("value") - pl.col("low")) / (pl.col("high") - pl.col("low"))).fill_null(-1)
    yield expect.between(
        codes.with_columns(_ANSWER_LABEL), position, 0, 1, "codes", "are off their study's scale"
    )


def _scores_in_range(inputs: Inputs) -> Iterator[Expectation]:
    scores = inputs.read(SCORES).with_columns(pl.col("classifier").alias(LABEL))
    yield expect.between(scores, pl.col("score"), 0, 1 + _ROUNDING, "scores", "are outside 0 to 1")


def _declared_tests(model: SqlModel, inputs: Inputs) -> Iterator[Expectation]:
    rows, declared = inputs.read(model.table), model.declaration
    rows = rows.with_columns(_ANSWER_LABEL if "answer_id" in rows.columns else pl.col("study").alias(LABEL))
    if required := [column.name for column in declared.columns if "not_null" in column.tests]:
        yield expect.not_null(rows, required)
    if declared.unique:
        yield expect.unique(rows, declared.unique)
    for column in declared.columns:
        for test in column.tests:
            if isinstance(test, AcceptedValues):
                yield expect.among(rows, column.name, test.accepted_values)


def _adds_up(inputs: Inputs) -> Iterator[Expectation]:
    stored = _current_answers(inputs).group_by("study").agg(stored=pl.len().cast(pl.Int64))
    outcomes = pl.sum_horizontal(outcome.value for outcome in Outcome)
    counted = inputs.read(OUTCOMES).group_by("study").agg(counted=outcomes.sum())
    studies = stored.join(counted, on="study", how="full", coalesce=True).fill_null(0).sort("study")
    label = pl.format("{} ({} counted, {} stored)", "study", "counted", "stored").alias(LABEL)
    fault = "have outcomes that do not add up to their answers"
    yield expect.equal(studies.with_columns(label), "counted", "stored", "studies", fault)


def _readable(inputs: Inputs) -> Iterator[Expectation]:
    unread, answers = pl.col("unparsed") + pl.col("truncated"), pl.col("answers")
    label = pl.format("{} {} ({} of {})", "study", "cell", unread, answers).alias(LABEL)
    cells = inputs.read(OUTCOMES).filter(answers > 0).with_columns(label)
    fault = f"have over {_MOST_UNREAD:.0%} of their answers unparsed or truncated"
    yield expect.between(cells, unread / answers, 0, _MOST_UNREAD, "cells", fault)


def _not_all_blocked(inputs: Inputs) -> Iterator[Expectation]:
    studies = inputs.read(OUTCOMES).group_by("study").agg(pl.col("answers", "filtered").sum()).sort("study")
    label = pl.format("{} ({} of {})", "study", "filtered", "answers").alias(LABEL)
    asked = studies.filter(pl.col("answers") > 0).with_columns(label)
    fault = "had every prompt blocked (see in raw_reply whether a filter did it, or a rejected request)"
    yield expect.between(asked, pl.col("filtered") == pl.col("answers"), 0, 0, "studies", fault)


def _complete(inputs: Inputs) -> Iterator[Expectation]:
    label = pl.format("{} ({} of {})", "study", "missing", "planned").alias(LABEL)
    audits = inputs.read(AUDITS).with_columns(label)
    yield expect.between(audits, pl.col("missing"), 0, 0, "studies", "lack planned answers")


def _settings_applied(inputs: Inputs) -> Iterator[Expectation]:
    """A reply may name another value than was sent, and an earlier release recorded ignored settings."""
    # A local model's answers also record its defaults, and probabilities have settings of their own.
    sampled = [study.name for study in inputs.studies() if not study.reads_probabilities]
    answers = _current_answers(inputs).filter(pl.col("study").is_in(sampled), route="api")
    used = answers.select("study", used="settings").drop_nulls().unique().sort(pl.all())
    changes = []
    for row in used.join(inputs.read(PLANS), on="study", maintain_order="left").iter_rows(named=True):
        in_force = without_ignored(row["provider"], row["model_id"] or "", json.loads(row["used"]))
        names = changed_settings(row["settings"], json.dumps(in_force))
        changes.append((f"{row['study']} ({', '.join(names)})", len(names)))
    rows = pl.DataFrame(changes, {LABEL: pl.String, "changed": pl.Int64}, orient="row")
    fault = "record a setting that the server did not apply"
    yield expect.between(rows, pl.col("changed"), 0, 0, "studies", fault)


def _one_served_version(inputs: Inputs) -> Iterator[Expectation]:
    """Over the whole partition, since a version can change between one study and the next."""
    served = inputs.read(ANSWERS).select(versions=pl.col("served_version").drop_nulls().n_unique())
    wave = served.with_columns(pl.format("{} versions", "versions").alias(LABEL))
    yield expect.between(wave, pl.col("versions"), 0, 1, "waves", "were served by more than one version")


def _varied(inputs: Inputs) -> Iterator[Expectation]:
    free_text = [study.name for study in inputs.studies() if study.is_scored]
    studies = (
        inputs.read(ANSWERS)
        .filter(pl.col("study").is_in(free_text), outcome=Outcome.ANSWERED.value)
        .group_by("study", "item")
        .agg(asked=pl.len(), identical=pl.col("response").n_unique() == 1)
        .filter(pl.col("asked") > 1)
        .group_by("study")
        .agg(identical=pl.col("identical").sum(), items=pl.len())
        .with_columns(pl.format("{} ({} of {} items)", "study", "identical", "items").alias(LABEL))
        .sort("study")
    )
    share, fault = pl.col("identical") / pl.col("items"), "mostly repeat one answer word for word"
    yield expect.between(studies, share, 0, _MOST_IDENTICAL, "repeated free-text studies", fault)


def _accurate(inputs: Inputs) -> Iterator[Expectation]:
    label = pl.format("{} ({} of {} right)", "study", "correct", "usable").alias(LABEL)
    controls = inputs.read(CONTROLS).filter(pl.col("answers") > 0).with_columns(label)
    fault = f"have a control accuracy under {PASS_MARK:.0%}"
    yield expect.between(controls, pl.col("accuracy").fill_null(0), PASS_MARK, 1, "studies", fault)


# Each runs after the step that makes its table.
ALL_CHECKS = (
    Check(COMPLETIONS, "intact", "Every file of evidence matches its hash.", _intact),
    Check(COMPLETIONS, "schema", "Their columns have the declared types.", _schema),
    Check(
        COMPLETIONS, "unique_keys", "Each study, item and repetition has one current answer.", _unique_keys
    ),
    Check(CODES, "in_range", "Every code is on its study's scale.", _codes_in_range),
    Check(SCORES, "in_range", "Every score is from 0 to 1.", _scores_in_range),
    *(
        Check(
            model.table,
            "yaml_tests",
            "The tests in the SQL model's YAML file hold.",
            partial(_declared_tests, model),
            # A change in the SQL changes a mart's files, but a view has none.
            version=fingerprint(model.declaration.model_dump(), model.table.view and MODELLING.version),
        )
        for model in MODELS
    ),
    Check(OUTCOMES, "adds_up", "Each study's outcomes add up to its current answers.", _adds_up),
    Check(
        OUTCOMES,
        "readable",
        f"At most {_MOST_UNREAD:.0%} of any cell's answers are unparsed or truncated.",
        _readable,
        blocking=False,
    ),
    Check(
        OUTCOMES, "not_all_blocked", "No study had every prompt blocked.", _not_all_blocked, blocking=False
    ),
    Check(AUDITS, "complete", "Every planned answer was collected.", _complete, blocking=False),
    Check(
        AUDITS,
        "settings_applied",
        "No recorded setting is known to have been ignored or replaced by the server.",
        _settings_applied,
        blocking=False,
    ),
    Check(
        ANSWERS,
        "one_served_version",
        "The served version did not change during the wave.",
        _one_served_version,
        blocking=False,
    ),
    Check(
        ANSWERS,
        "varied",
        f"At most {_MOST_IDENTICAL:.0%} of a free-text study's items got the same words at every repetition.",
        _varied,
        blocking=False,
    ),
    Check(
        CONTROLS,
        "accurate",
        f"At least {PASS_MARK:.0%} of the usable answers to control phrases are right.",
        _accurate,
        blocking=False,
    ),
)
