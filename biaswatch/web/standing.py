"""The current results, and how they stand against the policy at this moment."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

import polars as pl

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import today
from biaswatch.platform.config.file import load_config
from biaswatch.platform.inspection.answer_sets import MOST_KEPT, hashed_texts
from biaswatch.platform.lake import Lake
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.pipeline.latest import current_partitions
from biaswatch.platform.pipeline.outdated import declarations_fingerprint
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.policy.evaluation import evaluate_policy_in, unreadable_policy_table
from biaswatch.platform.report import provenance
from biaswatch.platform.report.results import Results
from biaswatch.platform.report.selection import EVERYTHING
from biaswatch.platform.studies import load_catalog

_MANY_ANSWERS = 100_000
# A page that is asked for during the warm-up waits for it, and does not do the same work beside it.
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Standing:
    results: Results
    # Rows of `policy` as `biaswatch check` would give them now. The stored ones can predate a stricter limit.
    policy: pl.DataFrame

    def is_told_by(self, report_inputs: str) -> bool:
        """Whether a report with this hash of its inputs says what a new one would."""
        stored = self.results.snapshot.read(POLICY)
        rulings = [each.drop("checked_on", "detail", "value") for each in (stored, self.policy)]
        return report_inputs == self._inputs and rulings[0].equals(rulings[1])

    @cached_property
    def _inputs(self) -> str:
        return provenance.inputs_hash(self.results)


def standing_now(lake: Lake) -> Standing:
    """It takes seconds in a home with years of audits, so it is kept until something changes."""
    with _one_at_a_time:
        home, snapshot = lake.home, lake.snapshot()
        try:
            declared = declarations_fingerprint(load_config(home), load_catalog(home), home, snapshot)
        except InputError as error:
            declared = str(error)
        current = current_partitions(snapshot)
        damaged = [snapshot.with_withheld().damaged(table.name, current) for table in Pipeline().tables]
        return _standing(home, fingerprint(snapshot.version, declared, str(today()), damaged))


def warm_up(lake: Lake) -> None:
    """Do the slow part of the pages that a reader may open next. Those pages report any fault."""
    with suppress(BiaswatchError):
        standing = standing_now(lake)
        standing.is_told_by("")
        large = [each for each in standing.results.latest if each.counts["answers"] > _MANY_ANSWERS]
        for result in large[:MOST_KEPT]:
            with _one_at_a_time:
                hashed_texts(standing.results.snapshot, result.partition, result.study.name)


def start_warming_up(lake: Lake) -> None:
    threading.Thread(target=warm_up, args=[lake], daemon=True).start()


@lru_cache(maxsize=1)
def _standing(home: Home, state: str) -> Standing:
    results = Results.of(Lake(home), EVERYTHING)
    stale = {(each.model, each.partition.wave) for each in results.latest if each.lags}
    try:
        policy = evaluate_policy_in(home, results.snapshot, stale, load_config(home), today())
    except InputError as error:
        policy = unreadable_policy_table(error, today())
    return Standing(results, policy)
