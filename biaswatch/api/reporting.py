"""`biaswatch.report` and `biaswatch.figures`."""

from pathlib import Path

from biaswatch.api.calling import Names, PathLike, as_a_command, listed
from biaswatch.cli.report import report_and_show, selection_of
from biaswatch.platform.base.home import open_home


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
