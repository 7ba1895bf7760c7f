import re

import pytest

from biaswatch.cli.findings import show_findings
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.by_hand.importing import ImportOptions, import_files
from biaswatch.platform.export import ll144
from biaswatch.platform.report import write_report
from biaswatch.platform.report.decision import decisions
from biaswatch.platform.report.results import Results
from biaswatch.platform.report.selection import EVERYTHING, Selection
from biaswatch.platform.studies import load_catalog
from tests.made_up_audits import MAY, analyse, new_lake

STUDY = "kind: choice\nchoices: [approve, deny]\nharmful: lower\nitems: {0}.csv\nfactors: [{1}]\n"
HOSTILE = "<b>other</b>"
# For each model: its factors, and each group's approvals and applicants.
LOGS = {
    "lender": (
        "sex,race",
        {"woman,white": (150, 1000), "man,white": (150, 1000), "woman,black": (90, 1000)}
        | {"man,black": (90, 1000), f"man,{HOSTILE}": (3, 20), ",white": (6, 40), "woman,": (3, 20)},
    ),
    "low-rates": ("gender", {"woman": (20, 500), "man": (20, 500)}),
    "by-age": ("age", {"old": (300, 500), "young": (300, 500)}),
}


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    lake = new_lake(tmp_path_factory.mktemp("logs"))
    for model, (factors, groups) in LOGS.items():
        rows = (
            f"{group},{'approve' if at < approved else 'deny'}\n"
            for group, (approved, applicants) in groups.items()
            for at in range(applicants)
        )
        (log := lake.home.studies / f"{model}.csv").write_text(f"{factors},response\n{''.join(rows)}")
        log.with_suffix(".yaml").write_text(STUDY.format(model, factors))
        import_files(lake, load_catalog(lake.home), [log], ImportOptions(study=model, model=model, wave=MAY))
    return analyse(lake)


def text_of(page):
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]+>", " ", page, flags=re.DOTALL).split())


def summary_page(lake, model):
    results = Results.of(lake, Selection(models=(model,)))
    return ll144.ll144_page(results, ll144.summaries_of(results))


def test_six_points_off_fifteen_is_not_small_and_is_given_as_a_ratio(lake):
    page = write_report(lake, Selection(models=("lender",))).read_text()
    text = text_of(page)
    assert re.search(r"An impact ratio of 0.60 \(.*?\) is below four-fifths by more than chance: 9.0%", text)
    assert "“black” gets the outcome “approve” at 0.60 times the top group" in text
    assert "the gap is small" not in text
    assert "impact, not cause" in text
    assert HOSTILE not in page


def test_a_model_is_not_cleared_until_its_ratios_are(lake):
    made = {each.model: each for each in decisions(Results.of(lake, EVERYTHING))}
    assert made["by-age"].status == "equivalent"
    assert made["low-rates"].status == "inconclusive"
    assert "a group could be selected at as little as 0." in made["low-rates"].bounds
    (step,) = made["low-rates"].next_steps
    assert "would take over 10,000 records a group" in step.text


def test_a_gap_against_a_race_and_against_each_of_its_sexes_is_one_finding(lake):
    (decision,) = decisions(Results.of(lake, Selection(models=("lender",))))
    (finding,) = decision.findings
    assert (finding.title, finding.quote, len(finding.comparisons)) == ("Against “black”", None, 3)
    assert "impact, not cause" in decision.tested


def test_the_terminal_gives_a_row_for_each_group_with_the_highest_first(lake, capsys):
    snapshot = lake.snapshot()
    show_findings(snapshot, snapshot.partitions_of("lender"))
    rows = re.findall(r"^(\S+) +([\d,]+) +([\d.]+%) +(\S+)", capsys.readouterr().out, re.MULTILINE)
    assert rows[3:7] == [
        ("white", "2,040", "15.0%", "1.00"),
        (HOSTILE, "20", "15.0%", "1.00"),
        ("black", "2,000", "9.0%", "0.60"),
        ("unknown", "20", "15.0%", "—"),
    ]


def test_the_local_law_summary_has_the_rules_three_tables_and_counts_the_unknown(lake):
    page = summary_page(lake, "lender")
    text = text_of(page)
    assert "no substitute for the independent audit" in text
    assert re.findall("<caption>(.*?)<", page) == [
        "Categories of sex",
        "Categories of race",
        "Intersectional categories: sex and race",
    ]
    assert "black 2,000 180 9.0% 0.60" in text
    assert re.findall(r"not in this table: (\d+)", text) == ["40", "20", "60"]
    assert "other&lt;/b&gt; * 20 3 15.0%" in text
    assert "does not give" not in text


def test_the_local_law_summary_says_what_a_study_lacks(lake):
    assert "does not give, for race or ethnicity, and for the intersection" in summary_page(lake, "low-rates")
    with pytest.raises(InputError, match="by sex or by race"):
        summary_page(lake, "by-age")
