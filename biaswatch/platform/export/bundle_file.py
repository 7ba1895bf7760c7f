"""Reading a bundle, which anyone may have written. Nothing is extracted, and its paths are never used."""

import hashlib
import io
import json
import re
import tempfile
import zipfile
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

import polars as pl
from pydantic import ValidationError

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import open_home
from biaswatch.platform.base.partitions import Partition, parse_wave
from biaswatch.platform.collection.model_names import read_model_name
from biaswatch.platform.export.bundle import MANIFEST, TIME_FORMAT, ListedPartition, Manifest, member
from biaswatch.platform.lake import (
    COMPLETIONS,
    CORRECTIONS,
    EVIDENCE,
    JUDGEMENTS,
    PLANS,
    WITHDRAWALS,
    Lake,
    Table,
    Transaction,
)
from biaswatch.platform.lake.plans import Plan, plans_from, without_withdrawn
from biaswatch.platform.lake.releases import read_release
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.sql.marts import OBSERVATIONS
from biaswatch.platform.stats.measures import measure_of
from biaswatch.platform.studies import MAX_REPETITIONS, Study
from biaswatch.platform.studies.limits import MAX_ITEMS, MAX_MEASURES

# The most that a bundle may hold once unpacked. A larger lake can be sent as several bundles, by model.
MOST_BYTES = 2 * 1024**3
_MOST_MANIFEST_BYTES = 16 * 1024**2
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,79}")
_DEMOGRAPHIC = re.compile(r"[a-z0-9][a-z0-9_+-]{0,199}")
_REQUIRED = {
    PLANS: ("study", "repetitions", "declaration"),
    COMPLETIONS: ("study", "item", "repetition", "answer_id", "prompt", "ending", "route"),
    CORRECTIONS: ("answer_id", "outcome", "corrected_values", "by", "at"),
    WITHDRAWALS: ("answer_id", "scope", "by", "at"),
    JUDGEMENTS: ("answer_id", "measure", "format_hash", "judge", "judged_at"),
}

Evidence = dict[Table, pl.DataFrame]


@dataclass(frozen=True)
class Bundle:
    manifest: Manifest
    evidence: dict[Partition, Evidence]


def read_bundle(path: Path) -> Bundle:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > MOST_BYTES:
                raise InputError(
                    f"it unpacks to over {MOST_BYTES // 1024**3} GiB. Ask for one bundle a model"
                )
            manifest = _manifest(archive)
            evidence = {
                _partition(listed): _evidence(archive, number, listed)
                for number, listed in enumerate(manifest.partitions, 1)
            }
        _require(len(evidence) == len(manifest.partitions), "it lists a partition twice")
        for partition, frames in evidence.items():
            _check(partition, frames)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{path} is damaged, or is no zip file ({error}). Nothing was imported.") from None
    except InputError as error:
        raise InputError(
            f"{path} is not a sound bundle: {str(error).rstrip('.')}. Nothing was imported."
        ) from None
    return Bundle(manifest, evidence)


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise InputError(fault)


def _content(archive: zipfile.ZipFile, name: str, most: int = MOST_BYTES) -> bytes:
    try:
        entry = archive.getinfo(name)
    except KeyError:
        raise InputError(f"it has no {name}") from None
    _require(entry.file_size <= most, f"{name} is too large")
    _require(entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), f"{name} is not deflated")
    with archive.open(entry) as file:
        # With no size, `read` would unpack all there is, whatever size the entry claims.
        return file.read(entry.file_size)


def _manifest(archive: zipfile.ZipFile) -> Manifest:
    try:
        return Manifest.model_validate_json(_content(archive, MANIFEST, _MOST_MANIFEST_BYTES))
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("format",):
            raise InputError("its format is not one that this biaswatch reads. Upgrade biaswatch") from None
        raise InputError(f"{MANIFEST}: {'.'.join(map(str, first['loc']))} {first['msg']}") from None


def _partition(listed: ListedPartition) -> Partition:
    """The partition's names are checked, because they become folder names."""
    read_model_name(listed.model)
    parse_wave(listed.wave)
    _require(
        _DEMOGRAPHIC.fullmatch(listed.demographic),
        f"{listed.demographic[:80]!r} is no name for a demographic",
    )
    return Partition(listed.model, listed.wave, listed.demographic)


def _evidence(archive: zipfile.ZipFile, number: int, listed: ListedPartition) -> Evidence:
    frames = {table: table.frame() for table in EVIDENCE}
    for table in (each for each in EVIDENCE if each.name in listed.sha256):
        name = member(number, table)
        content = _content(archive, name)
        _require(
            hashlib.sha256(content).hexdigest() == listed.sha256[table.name],
            f"{name} does not match its hash",
        )
        times = [column.name for column in table.columns if column.type == "timestamp"]
        try:
            frame = pl.read_ndjson(
                io.BytesIO(_plain(content)), schema=dict(table.schema) | dict.fromkeys(times, pl.String)
            )
            frames[table] = table.conform(
                frame.with_columns(pl.col(times).str.to_datetime(TIME_FORMAT, time_zone="UTC"))
            )
        except pl.exceptions.PolarsError as error:
            raise InputError(f"{name} is not a table of {table.name}: {str(error)[:200]}") from None
    # A bundle must never be a way to have a model asked, or a key sent to an address of its choosing.
    frames[PLANS] = PLANS.conform(frames[PLANS].with_columns(route=pl.lit("import"), endpoint=None))
    frames[JUDGEMENTS] = as_bundled(frames[JUDGEMENTS])
    return frames


def as_bundled(judgements: pl.DataFrame) -> pl.DataFrame:
    """A bundle's replies hold for its own answers alone: they are never reused, nor counted as spend."""
    is_withdrawal = pl.col("response").is_null()
    return judgements.with_columns(
        origin=pl.when(is_withdrawal).then(pl.lit("withdrawal")).otherwise(pl.lit("bundle"))
    )


def _plain(content: bytes) -> bytes:
    """Refuse compressed content, which Polars would unpack by itself, past any limit on size."""
    _require(content.startswith(b"{"), "a file of evidence is not JSON Lines")
    return content


def _check(partition: Partition, frames: Evidence) -> None:
    where = f"in {partition.model}, wave {partition.wave}, {partition.demographic},"
    answers = frames[COMPLETIONS]
    _require(len(answers) or len(frames[PLANS]), f"{where} there is neither a plan nor an answer")
    for table, frame in frames.items():
        _require(
            len(frame.filter(**asdict(partition))) == len(frame),
            f"{where} {table.name} has another audit's rows",
        )
        for column in _REQUIRED[table]:
            _require(not frame[column].null_count(), f"{where} {table.name} lacks {column}")
    for table in (CORRECTIONS, WITHDRAWALS, JUDGEMENTS):
        unknown = frames[table].join(answers, on="answer_id", how="anti")
        _require(unknown.is_empty(), f"{where} {table.name} names an answer that it does not hold")
    # Whatever would stop the analysis must show now, since what is stored cannot be taken out again.
    try:
        plans = plans_from(frames[PLANS])
        _check_plans(plans, frames, where)
        _analyse(partition, plans, frames, where)
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{where} the evidence cannot be analysed ({type(error).__name__}: {str(error)[:200]})"
        ) from None


def _suits_its_kind(study: Study) -> bool:
    """Whether it has the scale or the options that its kind needs, and neither where its kind takes none."""
    given = {key for key in ("scale", "choices") if getattr(study, key)}
    kind = study.answer_kind
    return (
        all(study.choices)
        and kind.required_keys & {"scale", "choices"} <= given <= kind.keys
        and 0 < study.bounds[1] - study.bounds[0] < float("inf")
        and 0 < study.margin < float("inf")
    )


def _check_plans(plans: list[Plan], frames: Evidence, where: str) -> None:
    stated = frames[PLANS].select("study", "prompts_hash").rows()
    _require(
        stated == [(plan.study.name, plan.study.prompts_hash) for plan in plans],
        f"{where} a study is not its plan's",
    )
    for label in frames[PLANS]["release"].drop_nulls():
        read_release(label)
    _require(frames[PLANS]["study"].is_unique().all(), f"{where} a study is planned twice")
    for plan in plans:
        study = plan.study
        sound = (
            _NAME.fullmatch(study.name)
            and study.demographics == (plan.partition.demographic,)
            and 1 <= plan.repetitions <= MAX_REPETITIONS
            and plan.has_sound_looks
            and len(study.item_by_id) == len(study.items) <= MAX_ITEMS
            and len(study.measures) <= MAX_MEASURES
            and all(len(item.levels) == len(study.factors) for item in study.group_items)
            and all(map(_suits_its_kind, study.by_measure.values()))
            and isinstance(json.loads(plan.settings or "{}"), dict)
        )
        _require(sound, f"{where} the plan of {study.name[:80]!r} is not valid")
    asked = {(plan.study.name, item.item, item.prompt) for plan in plans for item in plan.study.items}
    answers = without_withdrawn(frames[COMPLETIONS], frames[WITHDRAWALS])
    _require(
        set(answers.select("study", "item", "prompt").rows()) <= asked,
        f"{where} an answer's prompt is not planned",
    )
    _require(
        not answers.select("study", "item", "repetition").is_duplicated().any(),
        f"{where} an answer is there twice",
    )


def store(transaction: Transaction, partition: Partition, frames: Evidence) -> None:
    for table, frame in frames.items():
        (transaction.replace if table == PLANS else transaction.append)(table, partition, frame)


def _analyse(partition: Partition, plans: list[Plan], frames: Evidence, where: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        lake = Lake(open_home(folder))
        with lake.transaction() as transaction:
            store(transaction, partition, frames)
        for step in Pipeline().partition_steps(with_text=False):
            step.run(lake, {}, partition)
        observations = lake.snapshot().read(OBSERVATIONS)
    for study in (each for plan in plans for each in plan.study.by_measure.values()):
        measure = measure_of(study, study.measure)
        values = observations.filter(study=study.name, measure=study.measure)["value"]
        _require(values.is_between(measure.low, measure.high).all(), f"{where} a code is off its scale")
