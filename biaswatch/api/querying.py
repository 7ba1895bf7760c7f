"""`biaswatch.query`."""

from collections.abc import Collection

import polars as pl

from biaswatch.api.calling import PathLike, as_a_command
from biaswatch.platform.base.home import Home, open_home
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.inspection.query import query_as_frame


def query(sql: str, home: PathLike | None = None) -> pl.DataFrame:
    """Query the answers and the results, as `biaswatch sql` does. Nothing can be changed through it.

    :param sql: One query in DuckDB's SQL. `show tables` lists the tables.
    :param home: The home folder. By default it is `BIASWATCH_HOME`, or else `./biaswatch-home`.
    :returns: The rows. `.to_pandas()` turns them into a pandas frame.
    :raises InputError: If the query is wrong.
    """
    with as_a_command():
        return query_as_frame(open_home(home), sql)


def findings_of(home: Home, partitions: Collection[Partition], studies: Collection[str] = ()) -> pl.DataFrame:
    findings = query_as_frame(home, "select * from findings")
    place = ["model", "wave", "demographic"]
    rows = [(each.model, each.wave, each.demographic) for each in partitions]
    own = pl.DataFrame(rows, dict.fromkeys(place, pl.String), orient="row")
    findings = findings.join(own, on=place, how="semi", maintain_order="left")
    return findings.filter(pl.col("study").is_in(list(studies))) if studies else findings
