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
        studies = {plan.study.name: plan.study for plan in plans_in(transaction, partition)}
        logged = transaction.read(MARGIN_CHANGES, [partition])
        last = {
            (study, measure): margin
            for study, measure, margin in logged["study", "measure", "margin_after"].rows()
        }
        changes = []
        judged = frames[CONTRASTS].remove(measure=REFUSAL)["study", "measure", "margin", "first_margin"]
        for name, measure, margin, first_margin in judged.unique(maintain_order=True).rows():
            stored = studies[name].measuring(measure)
            named = (
                stored.measure if stored.measures and measure.partition(":")[0] == stored.measure else None
            )
            before = last.get((name, named), first_margin or margin)
            if margin != before:
                changes.append(
                    asdict(partition)
                    | {"study": name, "measure": named, "at": datetime.now(UTC)}
                    | {"margin_before": before, "margin_after": margin}
                )
            last[name, named] = margin
        if changes:
            transaction.append(MARGIN_CHANGES, partition, MARGIN_CHANGES.frame(changes))
        return super()._store(transaction, partition, frames)
