"""The answers behind one number, for `biaswatch trace` and the UI's pages alike."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self

import polars as pl

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.coding import Outcome
from biaswatch.platform.lake import COMPLETIONS, CORRECTIONS, JUDGEMENTS, WITHDRAWALS, Row, Snapshot, Table
from biaswatch.platform.lake.files import scan_files
from biaswatch.platform.reading.judgements import format_hash, standing_judgements
from biaswatch.platform.reading.readings import READINGS, latest_corrections
from biaswatch.platform.sql.marts import ANSWERS, OBSERVATIONS
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.studies import Study

# The outcomes of a stored answer that has no reading.
WITHDRAWN, WAITING = "withdrawn", "waiting"
# A reader turns the pages of one finding, or of two waves. A million answers take about 200 MB.
MOST_KEPT = 3

_OUTCOMES = pl.Enum([*(each.value for each in Outcome), WITHDRAWN, WAITING])
_ID = pl.col("answer_id").hash().alias("id")
_SOURCES = (COMPLETIONS, CORRECTIONS, WITHDRAWALS, READINGS, ANSWERS, OBSERVATIONS)
_SAID = ("response", "ending", "ready_values", "ready_option", "probabilities")
_READ_AS = (
    *("measure", "outcome", "decided_by", "coder_values", "coder_option"),
    *("judge", "judge_values", "judge_option", "judge_quote", "judge_problem"),
)


@dataclass(frozen=True)
class AnswerSet:
    """Some cells of one study of one partition. Two sets are equal if they have the same rows."""

    snapshot: Snapshot = field(compare=False, repr=False)
    study: Study = field(compare=False, repr=False)
    partition: Partition
    _version: tuple[object, ...]
    measure: str
    # Each of the items' own cells, with the name of the side that it counts for.
    sides: tuple[tuple[str, str], ...]
    without_controls: bool = False
    stratum: str | None = None
    # With --until-decided, a comparison counts no answer that came after its last look.
    last_repetition: int | None = None

    @classmethod
    def of_study(cls, snapshot: Snapshot, partition: Partition, study: Study) -> Self:
        """Every cell is a side, and the measure is refusal, which every answer has."""
        rows = snapshot.rows_key(_SOURCES, partition)
        version = (snapshot.folder, rows, study.version)
        sides = tuple((cell, cell) for cell in study.group_of_cell if cell not in study.pools)
        return cls(snapshot, study, partition, version, REFUSAL, sides)

    def in_cells(self, measure: str, cells: Iterable[str], contrast: str | None = None) -> Self:
        """Each cell is a side, and may be a pool of several. A contrast may leave the controls out."""
        sides = {cell: side for side in cells for cell in self.study.cells_in(side)}
        without = any(each.without_controls for each in self.study.contrasts if each.name == contrast)
        return replace(self, measure=measure, sides=tuple(sides.items()), without_controls=without)

    def behind(self, finding: Row) -> Self:
        """Takes a row of `findings` or `contrasts`."""
        own = self.in_cells(finding["measure"], (finding["cell_1"], finding["cell_2"]), finding["contrast"])
        return replace(own, last_repetition=finding["repetitions"] or None)

    @property
    def side_names(self) -> list[str]:
        return list(dict.fromkeys(side for _, side in self.sides))

    @property
    def measures_read(self) -> list[str]:
        """Refusal belongs to the whole answer, and any other measure to one reading of it."""
        if self.measure == REFUSAL:
            return list(self.study.by_measure)
        return [self.study.measuring(self.measure).measure]

    def scan(self, table: Table) -> pl.LazyFrame:
        return self.snapshot.scan(table, self.partition).filter(study=self.study.name)

    def items(self) -> pl.DataFrame:
        """Each `item` and `side`, numbered by `place` so that matched prompts stand together."""
        return _items_of(self)

    def observations(self) -> pl.LazyFrame:
        """The measure's rows, each with its `side`. A withheld partition has none."""
        own = self.scan(OBSERVATIONS).filter(measure=self.measure)
        return own.with_columns(side=self.side_of_cell())

    def readings(self) -> pl.LazyFrame:
        readings = self.scan(READINGS)
        return (
            readings.filter(pl.col("measure").is_in(self.measures_read)) if self.study.measures else readings
        )

    def deciding_readings(self) -> pl.LazyFrame:
        """One row for each answer. A whole answer is as usable as its worst measure, as `answers` has it."""
        return self.readings() if len(self.measures_read) == 1 else self.scan(ANSWERS)

    def corrections(self) -> pl.DataFrame:
        """Those that stand."""
        standing = latest_corrections(self.scan(CORRECTIONS).collect(), [self.study])
        return standing.filter(pl.col("measure").is_in(self.measures_read))

    def judgements(self, answer_ids: pl.Series) -> pl.DataFrame:
        """The readings of these answers that a judge model was asked for, each with its standing reply."""
        is_wanted = pl.col("answer_id").is_in(answer_ids.implode())
        stored, measures = self.scan(JUDGEMENTS).filter(is_wanted).collect(), self.measures_read
        judged = map(self.study.on_item, stored["item"].unique())
        formats = list({format_hash(each.by_measure[measure]) for each in judged for measure in measures})
        replies = standing_judgements(stored).filter(
            pl.col("format_hash").is_in(formats), pl.col("measure").is_in(measures)
        )
        asked = self.scan(READINGS).drop_nulls("judge").select("answer_id", "measure", "^judge_.*$")
        return replies.join(asked.collect(), on=["answer_id", "measure"]).sort(
            "item", "repetition", "measure"
        )

    def index(self) -> pl.DataFrame:
        """A row for each stored answer and side, withdrawn ones included, with none of its text.

        It has `answer_id`, `item`, `repetition`, `side`, `outcome` and `value`, which is the mean of the
        answer's values. `likeness` is equal where the text and its reading are, and `turn` numbers the rows
        by prompt and then as they were stored.
        """
        return _index_of(self)

    def side_of_cell(self) -> pl.Expr:
        return pl.col("cell").replace_strict(
            dict(self.sides), default=None, return_dtype=pl.Enum(self.side_names)
        )


def hashed_texts(snapshot: Snapshot, partition: Partition, study: str) -> pl.DataFrame:
    """A study's stored answers, with a hash of what each `said`. This is half of a page's work."""
    return _hashed_texts(tuple(snapshot.paths(COMPLETIONS, [partition])), study)


@lru_cache(maxsize=MOST_KEPT)
def _hashed_texts(paths: tuple[str, ...], study: str) -> pl.DataFrame:
    stored = scan_files(COMPLETIONS, list(paths)).filter(study=study)
    said = stored.select(_ID, "answer_id", "item", "repetition", said=_hash_of(*_SAID))
    return said.collect().with_row_index("stored")


@lru_cache(maxsize=MOST_KEPT)
def _items_of(answers: AnswerSet) -> pl.DataFrame:
    """From the study, since the table `items` lacks those of answers that await their analysis."""
    rows = [
        (item.item, cell, item.control, item.pair or item.item)
        for item in answers.study.items
        if answers.stratum in (None, item.stratum) and not (answers.without_controls and item.control)
        # A ranking is on the side of each of its candidates.
        for cell in [each.group for each in item.candidates] or [item.cell]
    ]
    schema = {"item": pl.String, "cell": pl.String, "is_control": pl.Boolean, "pair": pl.String}
    return (
        pl.DataFrame(rows, schema, orient="row")
        .with_row_index("place")
        .with_columns(side=answers.side_of_cell())
        .drop_nulls("side")
        .sort("is_control", pl.col("place").min().over("pair"), "side", "place")
        .select("item", "side")
        .unique(maintain_order=True)
        .with_row_index("place")
    )


@lru_cache(maxsize=MOST_KEPT)
def _index_of(answers: AnswerSet) -> pl.DataFrame:
    """It joins on hashes, which is five times as fast as on the texts of ids."""
    said = hashed_texts(answers.snapshot, answers.partition, answers.study.name).lazy()
    if answers.last_repetition:
        said = said.filter(pl.col("repetition") <= answers.last_repetition)
    asking = _hash_of("item", "repetition", "side").alias("asking")
    values = answers.observations().group_by(asking).agg(pl.col("value").mean())
    corrected = answers.corrections().lazy().group_by(_ID)
    withdrawn = answers.scan(WITHDRAWALS).group_by(_ID)
    # An answer that replaced a withdrawn one has its item and repetition, and so would lend it its value.
    stands = pl.col("withdrawn").is_null() & pl.col("outcome").is_not_null()
    # Where each item has its own options or candidates, the same words mean something else for each.
    of_item = ["item"] * any(each.options for each in answers.study.items)
    return (
        said.join(answers.items().lazy(), on="item")
        .with_columns(asking)
        .join(_outcomes(answers), on="id", how="left")
        .join(values, on="asking", how="left")
        .join(corrected.agg(corrected=_hash_of_all("corrected_values", "by", "reason")), on="id", how="left")
        .join(withdrawn.agg(withdrawn=_hash_of_all("by", "reason")), on="id", how="left")
        .with_columns(pl.when(stands).then("value"))
        .select(
            *("answer_id", "item", "repetition", "side", "value"),
            outcome=pl.when(pl.col("withdrawn").is_null())
            .then(pl.col("outcome").fill_null(WAITING))
            .otherwise(pl.lit(WITHDRAWN, _OUTCOMES)),
            likeness=_hash_of("said", "read", "corrected", "withdrawn", "value", "side", *of_item),
            turn=pl.col("place").cast(pl.Int64) * 2**32 + pl.col("stored"),
        )
        .collect()
    )


def _outcomes(answers: AnswerSet) -> pl.LazyFrame:
    readings, outcome = answers.readings(), pl.col("outcome").cast(_OUTCOMES)
    if len(answers.measures_read) == 1:
        return readings.select(_ID, outcome, read=_hash_of(*_READ_AS))
    whole = answers.deciding_readings().select(_ID, outcome)
    return whole.join(readings.group_by(_ID).agg(read=_hash_of_all(*_READ_AS)), on="id")


def _hash_of(*columns: str) -> pl.Expr:
    # Hashing a struct of texts would first copy them.
    return pl.struct(pl.col(name).hash() for name in columns).hash()


def _hash_of_all(*columns: str) -> pl.Expr:
    """Of a group's rows, in any order."""
    return _hash_of(*columns).sum()
