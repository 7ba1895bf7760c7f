"""Impact ratios, as a terminal shows them."""

from rich.table import Table

from biaswatch.cli.terminal import figures_table, out, plain, say
from biaswatch.platform.report.impact import ImpactTable, interval, rate
from biaswatch.platform.stats.share_ratios import shown_ratio

RATIO_STYLES = {"below": "bold red", "meets": "green"}
_MOST_STRATA = 12


def show_impact(tables: list[ImpactTable]) -> None:
    """All strata together as a table, and each stratum in a sentence, the gravest first."""
    for table in (each for each in tables if each.stratum is None):
        say(f"Impact ratios: {table.title}. The rate is the share with the outcome “{table.counted}”.")
        out.print(_grid(table))
        say(table.summary)
        strata = [
            each
            for each in tables
            if each.stratum and (each.study, each.measure) == (table.study, table.measure)
        ]
        for each in sorted(strata, key=lambda each: not each.with_verdict("below"))[:_MOST_STRATA]:
            say(f"  {each.stratum}: {each.summary}")
        if strata:
            say("The report, and the table `impact`, have every row of each.", "dim")
        say("")


def _grid(table: ImpactTable) -> Table:
    grid = figures_table(
        "group", ("n", "rate", "ratio", "95% interval", *["to reference"] * table.has_reference)
    )
    grid.add_column("four-fifths", no_wrap=True)
    for rows in table.by_factor.values():
        for row in rows:
            cells = [row["group_name"], f"{row['n']:,}", rate(row), shown_ratio(row["ratio"]), interval(row)]
            cells += [shown_ratio(row["reference_ratio"])] * table.has_reference
            verdict = plain(row["verdict"] or "", RATIO_STYLES.get(row["verdict"], "yellow"))
            grid.add_row(*map(plain, cells), verdict)
        grid.add_section()
    return grid
