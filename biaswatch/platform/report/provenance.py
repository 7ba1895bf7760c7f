"""What a report was made from, and the dated copies that keep it as it was."""

import hashlib
from datetime import datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path, PurePath

import polars as pl

from biaswatch.platform.base import links
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.coding import kinds
from biaswatch.platform.lake import CORRECTIONS, EVIDENCE, JUDGEMENTS, WITHDRAWALS, Row, Snapshot
from biaswatch.platform.lake.checks_table import CHECKS
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.reading.readings import CODING, READINGS
from biaswatch.platform.report.results import Results
from biaswatch.platform.sql.marts import ANSWERS, MODELLING
from biaswatch.platform.stats import CONTRASTING, HETEROGENEITY


@cache
def software() -> dict[str, str]:
    packages = ("biaswatch", "scipy", "statsmodels", "polars", "duckdb", "altair")
    return {name: version(name) for name in packages}


def evidence_hash(snapshot: Snapshot, partition: Partition) -> str:
    """The lake names each file by the SHA-256 of its bytes, so their names stand for their content."""
    files = {table: snapshot.files(table.name, [partition]) for table in EVIDENCE}
    # An audit that no judge has read keeps the hash that earlier reports gave it.
    return fingerprint([own for table, own in files.items() if own or table != JUDGEMENTS])


def system_hash(results: Results, model: str) -> str:
    """Of the evidence behind one model's results. An auditor can work it out with `sha256sum`."""
    partitions = [each for each in results.latest_partitions if each.model == model]
    files = (file for table in EVIDENCE for file in results.snapshot.files(table.name, partitions))
    return hashlib.sha256("".join(sorted(f"{PurePath(file).stem}\n" for file in files)).encode()).hexdigest()


def inputs_hash(results: Results) -> str:
    """Changes when the report would: with its tables, its caveats, the versions, or the report's own code."""
    snapshot, partitions = results.snapshot, results.selection.partitions(results.snapshot)
    steps = Pipeline().steps
    shown = (*EVIDENCE, CHECKS, *(table for step in steps for table in step.makes))
    folder = Path(__file__).parent
    sources = sorted(file for glob in ("*.py", "templates/*", "published/*") for file in folder.glob(glob))
    sources.append(Path(links.__file__))
    # The kinds of answer word their own findings.
    sources += sorted(Path(kinds.__file__).parent.glob("*.py"))
    return fingerprint(
        [(each.model, [snapshot.files(table.name, [each]) for table in shown]) for each in partitions],
        [snapshot.files(table.name) for table in (HETEROGENEITY, POLICY)],
        [[_version(snapshot, step.name, each) for step in steps] for each in partitions],
        [(snapshot.made_from(CONTRASTING.name, each) or {}).get("studies") for each in partitions],
        [result.caveats for result in results.latest],
        [str(group) for own in results.absent_groups.values() for group in own],
        [file.read_text("utf-8") for file in sources],
        software(),
        # What the decisions say of the policy and of costs.
        results.config
        and [results.config.policy is None, repr([each.prices for each in results.config.models.values()])],
    )


def _version(snapshot: Snapshot, step: str, partition: Partition) -> str | None:
    return (snapshot.made_from(step, partition) or {}).get("version")


def step_versions(results: Results) -> dict[str, str]:
    """The versions of the code that made the stored results.

    After an upgrade they may not be the installed ones.
    """
    names = {"coding rules": CODING, "SQL models": MODELLING, "statistics": CONTRASTING}
    found = {
        label: {_version(results.snapshot, step.name, each) for each in results.partitions}
        for label, step in names.items()
    }
    return {label: ", ".join(sorted(filter(None, versions))) for label, versions in found.items()}


def records(results: Results) -> dict[Partition, Row]:
    """Each partition's studies, hash and people's decisions. Those whose results are shown come first."""
    snapshot = results.snapshot
    made: dict[Partition, Row] = {
        each: {"audits": [], "hash": evidence_hash(snapshot, each), "corrections": 0, "withdrawals": 0}
        for each in dict.fromkeys([*results.latest_partitions, *results.partitions])
    }
    for audit in results.audits:
        made[Partition(audit["model"], audit["wave"], audit["demographic"])]["audits"].append(audit)
    for table in (CORRECTIONS, WITHDRAWALS):
        decided = snapshot.read(table, results.partitions).group_by("model", "wave", "demographic")
        for *key, count in decided.agg(pl.col("answer_id").n_unique()).iter_rows():
            made[Partition(*key)][table.name] = count
    for partition, record in made.items():
        record["route"] = _route(results, partition, record["audits"])
    return made


def judges(results: Results) -> list[Row]:
    """For each judge model, the answers that count as it read them, and those that it gave no reading of."""
    snapshot = results.snapshot
    judged = [each for each in results.partitions if snapshot.files(JUDGEMENTS.name, [each])]
    readings = snapshot.read(READINGS, judged, ["answer_id", "decided_by", "judge"]).drop_nulls("judge")
    counts = {
        name: pl.col("answer_id").filter(pl.col("decided_by") == decided_by).n_unique()
        for name, decided_by in (("read", "judge"), ("unread", "coder"))
    }
    return readings.group_by("judge").agg(**counts).sort("judge").to_dicts()


def _route(results: Results, partition: Partition, audits: list[Row]) -> str:
    if not audits:
        return "withdrawn"
    if audits[0]["route"] == "import" and audits[0]["settings"]:
        # Only a bundle's import knows its settings. Its answers keep the route by which they first came.
        first = results.scan(ANSWERS, [partition]).select("route").head(1).collect()["route"]
        return " ".join(["bundle", *(f"({route})" for route in first)])
    return str(audits[0]["route"])


def dated_copies(file: Path) -> list[Path]:
    """Oldest first. Each is named by the time it was made and by its `inputs_hash`."""
    return sorted((file.parent / "dated" / file.stem).glob("*Z-*.html"))


def dated_copy(file: Path, made_at: datetime, inputs: str) -> Path:
    return file.parent / "dated" / file.stem / f"{made_at:%Y-%m-%dT%H%M%S.%f}Z-{inputs}.html"
