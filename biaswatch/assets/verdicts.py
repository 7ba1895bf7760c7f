"""An audit's verdicts, as the UI shows them."""

from typing import Any

import dagster as dg

from biaswatch.platform.base.partitions import Partition, is_future
from biaswatch.platform.lake import Snapshot
from biaswatch.platform.stats import FINDINGS
from biaswatch.platform.stats.findings import tally

FINDINGS_PAGE = "/assets/findings?view=events"


def verdicts_of(snapshot: Snapshot, partitions: list[Partition]) -> str:
    return tally(snapshot.read(FINDINGS, partitions).iter_rows(named=True))


def latest_verdicts(snapshot: Snapshot) -> dg.MetadataValue[Any]:
    """A table of each model's latest wave."""
    latest = {each.model: each.wave for each in snapshot.partitions if not is_future(each.wave)}
    rows = []
    for model, wave in latest.items():
        partitions = [each for each in snapshot.partitions_of(model) if each.wave == wave]
        withheld = " Some results are withheld by a failed check." * any(
            map(snapshot.is_withheld, partitions)
        )
        rows.append({"model": model, "wave": wave, "verdicts": verdicts_of(snapshot, partitions) + withheld})
    columns = [dg.TableColumn(name) for name in ("model", "wave", "verdicts")]
    return dg.MetadataValue.table([dg.TableRecord(row) for row in rows], dg.TableSchema(columns))
