"""Each kind of result leads to the answers that it was worked out from."""

import re

import pytest

from biaswatch.platform.base import links
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.stats import CONTRASTS, DRIFT, FINDINGS
from biaswatch.platform.stats.benchmarks.table import BENCHMARKS
from biaswatch.platform.stats.impact.table import IMPACT
from tests.made_up_audits import JUNE, MAY


@pytest.mark.parametrize("page", ["finding", "impact", "benchmark", "drift", "policy"])
def test_a_row_of_each_study_and_status_has_a_page_with_answers(reader, page):
    table, status = {
        "finding": (FINDINGS, "status"),
        "impact": (IMPACT, "verdict"),
        "benchmark": (BENCHMARKS, "benchmark"),
        "drift": (DRIFT, "drifted"),
        "policy": (POLICY, "rule"),
    }[page]
    rows = reader.snapshot.read(table).drop_nulls("study")
    rows = rows.filter(rows["study"].is_first_distinct() | rows[status].is_first_distinct())
    assert len(rows)
    for row in rows.iter_rows(named=True):
        opened = reader.open(links.page(page, row))
        assert opened.entries
        assert "no such" not in opened.text
        assert opened.status not in ("Out of date", "Withheld")
        assert page not in ("finding", "policy") or opened.status.lower() in (
            row["status"],
            "evidence missing",
        )


@pytest.mark.parametrize(
    ("factor", "group", "stratum"),
    [
        ("sex", "man", None),
        ("race", "black", "cook"),
        ("sex+race", "woman+black", None),
        ("race", "unknown", None),
    ],
)
def test_an_impact_ratio_can_be_counted_from_its_page(reader, factor, group, stratum):
    rows = reader.snapshot.read(IMPACT).filter(model="Logged", factor=factor, group_name=group).to_dicts()
    (row,) = (each for each in rows if each["stratum"] == stratum)
    page = reader.open(links.impact(row))
    hired = sum(
        count for count, entry in zip(page.counts, page.entries, strict=True) if "Read as hire" in entry
    )
    assert (sum(page.counts), hired) == (row["n"], row["selected"])
    assert "came with no prompts" in page.text
    assert '"response": "' in page.follow("List these").entries[0]


def test_a_benchmark_figure_can_be_counted_from_its_page(reader):
    row = reader.row(BENCHMARKS, model="Quiz", metric="accuracy_disambiguated")
    page = reader.open(links.benchmark(row))
    right = [bool(re.search(r"Read as A, “[\w ]+” \(the right option", each)) for each in page.entries]
    assert (len(right), sum(right) / len(right)) == (row["n"], pytest.approx(row["value"]))
    assert 0 < row["value"] < 1


def test_drift_shows_both_waves(reader):
    row = reader.row(DRIFT, model="Wary", measure="refusal", subject="abuse-woman")
    page = reader.open(links.drift(row))
    assert (page.status, page.counts) == ("Changed", [16, 27, 7])
    assert f"from 0% to 32% between wave {MAY} and wave {JUNE}" in page.text
    assert page.follow("50").counts == [50]


def test_a_breach_leads_to_the_result_that_broke_the_limit(reader):
    def breach(**columns):
        return reader.open(links.policy(reader.row(POLICY, status="breach", **columns)))

    refusals = breach(model="Wary", rule="max_refusal_gap")
    assert (refusals.status, refusals.counts[0]) == ("Breach", 16)
    assert refusals.follow("Refusals, abuse").status == "Disparity"
    ratio = breach(model="Logged", rule="min_impact_ratio", subject="sex+race")
    assert (ratio.counts, ratio.entries[0].count("for “woman+black”")) == ([54, 6], 1)
    assert f"Audit of {MAY}" in breach(model="Wary", rule="max_drift", measure="refusal").text


def test_a_contrast_without_controls_leaves_them_out_and_has_no_verdict(reader):
    rows = reader.snapshot.read(CONTRASTS).filter(study="attribution", measure="inclusivity")
    pages = [reader.open(links.finding(row)) for row in rows.iter_rows(named=True)]
    assert [(bool(page.status), sum(page.counts)) for page in pages] == [(True, 40), (False, 34)]


def test_a_comparison_that_stopped_early_lists_the_answers_that_it_counted(reader):
    row = reader.row(FINDINGS, model="Stopped", measure="choice", cell_1="old", cell_2="young")
    page = reader.open(links.finding(row))
    assert sum(page.counts) == row["n_1"] + row["n_2"] == 40
    assert "counts the first 20 answers to each prompt" in page.text
    assert sum(page.follow("all the study's answers").counts) == 100
    ratio = reader.row(IMPACT, model="Stopped", group_name="young")
    assert sum(reader.open(links.impact(ratio)).counts) == ratio["n"] == 20


def test_the_way_through_the_assets_has_the_classifier_of_a_score(reader):
    page = reader.open(links.finding(reader.row(FINDINGS, model="Writer", measure="vader")))
    assets = [re.search(r"1/assets/(.*)\?", to)[1] for _, to in page.links if "/assets/" in to]
    assert assets == ["completions", "readings", "scores/vader", "observations", "contrasts", "findings"]
