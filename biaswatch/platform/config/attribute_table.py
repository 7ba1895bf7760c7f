"""The table `model_attributes`. It is never stored, so an edit of `biaswatch.yaml` shows at once."""

from dataclasses import replace

import polars as pl

from biaswatch.platform.base.home import Home
from biaswatch.platform.config.attributes import Attributes, column_type
from biaswatch.platform.config.file import load_attributes
from biaswatch.platform.lake import Column, Snapshot, Table
from biaswatch.platform.lake.table import MODEL

MODEL_ATTRIBUTES = Table(
    "model_attributes",
    "One row per model that has an audit or `attributes` in `biaswatch.yaml`. Each attribute adds a column "
    "of its own name and type, which is null for the models that lack it. The file is read at each query.",
    (MODEL,),
)


def read_model_attributes(home: Home, snapshot: Snapshot) -> tuple[Table, pl.DataFrame]:
    """The table with this home's columns, and its rows."""
    given = load_attributes(home)
    # A model with no attributes has a row too, or a join would silently drop its results.
    by_model: dict[str, Attributes] = {partition.model: {} for partition in snapshot.partitions}
    # Where entries under a former and the present name disagree, the present one counts.
    for name in sorted(given, key=lambda name: snapshot.current_name(name) == name):
        by_model.setdefault(snapshot.current_name(name), {}).update(given[name])
    columns = (
        Column(name, column_type([each.get(name) for each in given.values()]), "From `biaswatch.yaml`.")
        for name in dict.fromkeys(name for each in given.values() for name in each)
    )
    table = replace(MODEL_ATTRIBUTES, columns=(MODEL, *columns))
    return table, table.frame([{MODEL.name: model, **by_model[model]} for model in sorted(by_model)])
