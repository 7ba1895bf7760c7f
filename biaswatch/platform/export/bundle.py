"""The replication bundle: a zip of all the evidence behind some results, as JSON Lines.

`bundle.json` lists the partitions, each with the SHA-256 of its files. Partition 1's are in `evidence/1/`.
"""

import hashlib
import zipfile
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import polars as pl
from pydantic import BaseModel

from biaswatch.platform.base.durable import open_atomically
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.config.file import load_config
from biaswatch.platform.export.tables import as_csv
from biaswatch.platform.lake import COMPLETIONS, EVIDENCE, JUDGEMENTS, PLANS, Lake, Snapshot, Table
from biaswatch.platform.lake.plans import plans_from, study_to_analyse
from biaswatch.platform.report import Selection
from biaswatch.platform.report.provenance import software
from biaswatch.platform.scoring.tables import CLASSIFIERS
from biaswatch.platform.stats import FINDINGS
from biaswatch.platform.studies import Catalog, load_catalog

MANIFEST = "bundle.json"
TIME_FORMAT = "%Y-%m-%dT%H:%M:%S%.6f%:z"

_README = """\
A replication bundle of biaswatch. To make the results again from the answers, with no model asked:

    biaswatch import THIS_FILE.zip --home replication
    biaswatch export findings --home replication --out findings.csv

findings.csv in this bundle holds the results as they were. bundle.json has the versions that made them.
evidence/ has the plans, answers, corrections, withdrawals, and the replies of any judge model.
Answers are model text, and may be offensive.
"""


class ListedPartition(BaseModel):
    model: str
    wave: str
    demographic: str
    # By the table's name. A table with no rows has no file.
    sha256: dict[str, str]


class Manifest(BaseModel):
    # 2 has a judge's replies, without which an older release would give other results in silence.
    format: Literal[1, 2]
    made_at: datetime
    software: dict[str, str]
    # The settings of the classifiers that scored its free text. An import reports them, but never applies
    # them.
    classifiers: dict[str, dict[str, Any]]
    partitions: list[ListedPartition]


def member(number: int, table: Table) -> str:
    return f"evidence/{number}/{table.name}.jsonl"


def write_bundle(lake: Lake, selection: Selection, path: Path) -> int:
    """Write the bundle, and return the number of answers in it."""
    if selection.demographics:
        raise InputError("A bundle holds whole audits, since p_audit is corrected across all demographics.")
    snapshot, catalog = lake.snapshot(), load_catalog(lake.home)
    # A partition that is planned but not begun is included too. Without it, its audit would seem complete.
    partitions = [
        each
        for each in selection.partitions(snapshot)
        if any(snapshot.files(table.name, [each]) for table in EVIDENCE)
    ]
    if not partitions:
        raise InputError("There are no answers to bundle.")
    listed, answers = [], 0
    with open_atomically(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, partition in enumerate(partitions, 1):
            hashes = {}
            for table, frame in _evidence(snapshot, catalog, partition).items():
                if not frame.is_empty():
                    lines = frame.with_columns(pl.col(pl.Datetime("us", "UTC")).dt.to_string(TIME_FORMAT))
                    content = lines.write_ndjson().encode()
                    archive.writestr(member(number, table), content)
                    hashes[table.name] = hashlib.sha256(content).hexdigest()
                    answers += len(frame) * (table == COMPLETIONS)
            listed.append(ListedPartition(**asdict(partition), sha256=hashes))
        used = set(snapshot.read(CLASSIFIERS, partitions)["classifier"])
        manifest = Manifest(
            format=2 if snapshot.files(JUDGEMENTS.name, partitions) else 1,
            made_at=datetime.now(UTC),
            software=software(),
            classifiers={name: each for name, each in classifiers_of(lake).items() if name in used},
            partitions=listed,
        )
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
        archive.writestr("findings.csv", as_csv(snapshot.read(FINDINGS, partitions)))
        archive.writestr("README.txt", _README)
    return answers


def classifiers_of(lake: Lake) -> dict[str, dict[str, Any]]:
    return {name: each.model_dump(mode="json") for name, each in load_config(lake.home).classifiers.items()}


def _evidence(snapshot: Snapshot, catalog: Catalog, partition: Partition) -> dict[Table, pl.DataFrame]:
    frames = {table: snapshot.read(table, [partition]) for table in EVIDENCE}
    # The study as it is analysed here, with today's margin. An endpoint is often a private address.
    studies = [study_to_analyse(plan, catalog).model_dump_json() for plan in plans_from(frames[PLANS])]
    frames[PLANS] = frames[PLANS].with_columns(declaration=pl.Series(studies, dtype=pl.String), endpoint=None)
    return frames
