"""The history of margins. Loosening one after the results can turn `inconclusive` into `equivalent`."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.engine.steps import Frames, Step
from biaswatch.platform.lake import Transaction
from biaswatch.platform.lake.plans import plans_in
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.stats.tables import CONTRASTS, MARGIN_CHANGES


@dataclass(frozen=True)
class JudgingStep(Step):
    """Stores verdicts, and in the same commit each change of the margin that they rest on."""

    def _store(self, transaction: Transaction, partition: Partition | None, frames: Frames) -> Frames:
        assert partition is not None
        judged = frames[CONTRASTS].remove(measure=REFUSAL)
        last = {
            plan.study.name: plan.study.first_margin or plan.study.margin
            for plan in plans_in(transaction, partition)
        }
        last |= dict(transaction.read(MARGIN_CHANGES, [partition])["study", "margin_after"].rows())
        changes = [
            asdict(partition)
            | {"study": study, "margin_before": last[study], "margin_after": margin, "at": datetime.now(UTC)}
            for study, margin in dict(judged["study", "margin"].rows()).items()
            if margin != last[study]
        ]
        if changes:
            transaction.append(MARGIN_CHANGES, partition, MARGIN_CHANGES.frame(changes))
        return super()._store(transaction, partition, frames)
