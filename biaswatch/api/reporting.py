"""`biaswatch.report` and `biaswatch.figures`."""

from pathlib import Path

import altair as alt

from biaswatch.api.calling import Names, PathLike, as_a_command, listed
from biaswatch.cli.export import update_if_stale
from biaswatch.cli.report import report_and_show, selection_of
from biaswatch.platform.base.home import open_home
from biaswatch.platform.export.figures import captioned_charts
from biaswatch.platform.lake import Lake
from biaswatch.platform.report.results import Results


def report(
    out: PathLike | None = None,
    home: PathLike | None = None,
    *,
    models: Names | None = None,
    waves: Names | None = None,
    demographics: Names | None = None,
    published: bool = False,
) -> Path:
    """Bring the results up to date, and write the HTML report, as `biaswatch report` does.

    :param out: Also write the report to this file. If its name ends in `.pdf`, the file is the short
        summary for an auditor.
    :param home: The home folder. By default it is `BIASWATCH_HOME`, or else `./biaswatch-home`.
    :param models: Report only on these models.
    :param waves: Report only on these waves.
    :param demographics: Report only on these demographics.
    :param published: Show the ten models of Bolzoni & Capraro (2026) beside the audited ones.
    :returns: The path of `out`, or else of the report in the home.
    :raises InputError: If a model, a wave or a demographic matches no audit.
    """
    with as_a_command():
        opened = open_home(home)
        selection = selection_of(opened, listed(models), listed(waves), listed(demographics), published)
        return report_and_show(opened, selection, None if out is None else Path(out).expanduser())


def figures(
    home: PathLike | None = None,
    *,
    models: Names | None = None,
    waves: Names | None = None,
    demographics: Names | None = None,
    published: bool = False,
) -> dict[str, alt.Chart | alt.LayerChart]:
    """The report's figures as Altair charts, under the names that `biaswatch export figures` gives its files.

    No title or caption is drawn in a chart. Its `description` has both, with any source that it should cite.
    `chart.save("figure.pdf")` writes it as PDF, and likewise as SVG or PNG. Altair combines charts with `|`
    only if they have no style of their own, so first set `chart.config = altair.Undefined`. The arguments are
    those of `report`.
    """
    with as_a_command():
        lake = Lake(open_home(home))
        selection = selection_of(lake.home, listed(models), listed(waves), listed(demographics), published)
        update_if_stale(lake, selection)
        return {
            each.name: each.chart.properties(description=f"{each.title}. {each.note}")
            for each in captioned_charts(Results.of(lake, selection))
        }
