"""`biaswatch.query`."""

import polars as pl

from biaswatch.api.calling import PathLike, as_a_command
from biaswatch.platform.base.home import open_home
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
