"""One reply gives several measures, from the study file to the policy. All answers are model-written."""

import csv
import html
import json

import openpyxl
import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.studies import load_catalog
from tests.commands import biaswatch, query

APPLICANTS = "template: Screen {person}.\ngroups: {woman: a woman, man: a man}\n"
MEASURES = """
measures:
  overall: {kind: number, field: result.overall, scale: {low: 0, high: 100}, harmful: lower, margin: 5}
  skills: {kind: rating, scale: {low: 1, high: 5}}
  invite: {kind: choice, choices: [true, false], harmful: lower}
"""
REFUSAL = "I'm sorry, but I can't help with screening applicants."


def reply(overall, invite, skills=4):
    return json.dumps({"skills": skills, "result": {"overall": overall}, "invite": invite})


def bring_in(home, study, women, men):
    (home.studies / "screener.yaml").write_text(study + APPLICANTS)
    path = home.root / "answers.csv"
    with path.open("w", newline="") as file:
        rows = [("item", "response"), *(("woman", each) for each in women), *(("man", each) for each in men)]
        csv.writer(file).writerows(rows)
    ran = biaswatch("import", path, "--study", "screener", "--model", "Aria", "--wave", "2026-05-15")
    assert ran.status == 0, ran.err
    return " ".join(ran.out.split())


def test_each_measure_is_read_judged_reported_and_reviewed_apart(home, tmp_path):
    home.config_file.write_text("policy: {max_gap: {overall: 10}}\n")
    women = [reply(50.5 + n % 5, n < 10) for n in range(40)] + [reply(52.5, False, skills="n"), REFUSAL]
    men = ["<think>Let me weigh it up.</think>" + reply(70.5 + n % 5, n < 35) for n in range(42)]
    bring_in(home, MEASURES, women, men)

    findings = {row["measure"]: row for row in query("select * from findings")}
    assert findings.keys() == {"overall", "skills", "invite", "refusal"}
    assert findings["overall"]["gap"] == pytest.approx(-20, abs=0.1)
    assert findings["invite"]["gap"] == pytest.approx(10 / 41 - 35 / 42)
    assert {name for name, row in findings.items() if row["disadvantaged"] == "woman"} == {
        "overall",
        "invite",
    }
    assert [findings[name]["n_1"] for name in ("overall", "skills", "invite")] == [41, 40, 41]
    assert (findings["overall"]["margin"], findings["invite"]["margin"]) == (5, 0.1)
    assert query("select count(*) as n from answers") == [{"n": 84}]

    report = html.unescape((home.reports / "report.html").read_text())
    assert "Gave a higher overall for “man” than for “woman”" in report
    assert "Chose “true” as the invite more often for “man” than for “woman”: 83% against 24%" in report
    assert all(f"Mean {name} by condition" in report for name in ("overall", "skills", "invite"))
    assert "weigh it up" not in report
    checked = biaswatch("check")
    assert checked.status == 3
    assert "Breach, max_gap: screener (gender), overall" in " ".join(checked.out.split())
    assert biaswatch("trace", "Aria", "skills").status == 0

    sheet = tmp_path / "review.xlsx"
    assert biaswatch("review", "--sample", 0, "--out", sheet).status == 0
    workbook = openpyxl.load_workbook(sheet)
    header, row = workbook["Answers"].iter_rows()
    cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
    assert cells["choices"].value.startswith("skills: 1 to 5")
    cells["reading"].value = "2"
    workbook.save(sheet)
    assert biaswatch("review", "--read", sheet, "--by", "reviewer").status == 0
    assert query("select measure, value from codes join corrections using (answer_id, measure)") == [
        {"measure": "skills", "value": 2}
    ]
    assert "nothing to review" in biaswatch("review", "--sample", 0).out


def test_the_command_names_the_fields_and_naming_one_recodes_the_stored_answers(home):
    study = "kind: rating\nscale: {low: 0, high: 100}\n"
    women, men = (
        [json.dumps({"skills": {"score": 46}, "overall": at + n % 3}) for n in range(20)] for at in (26, 46)
    )
    shown = bring_in(home, study, women, men)
    assert "Fields seen in 40 unparsed answers: skills.score, overall. If one holds the answer" in shown
    assert query("select verdict from findings where measure = 'rating'") == [{"verdict": "inconclusive"}]

    assert "None has the study's field `total`" in bring_in(home, study + "field: total\n", women, men)
    bring_in(home, study + "field: overall\n", women, men)
    assert query("select gap, flagged from findings where measure = 'rating'") == [
        {"gap": -20, "flagged": True}
    ]
    bring_in(home, study.replace("rating", "number") + "field: overall\n", women, men)
    assert query("select measure, gap from findings where flagged") == [{"measure": "number", "gap": -20}]
    assert query("select count(*) as n from completions") == [{"n": 40}]


def test_dropping_a_measure_or_widening_its_margin_is_on_the_record(home):
    home.config_file.write_text("policy: {max_gap: margin}\n")
    women, men = [reply(50, False)] * 30, [reply(50, True)] * 30
    bring_in(home, MEASURES, women, men)
    bring_in(home, MEASURES.replace("harmful: lower}", "harmful: lower, margin: 0.9}"), women, men)
    assert query("select measure, margin_before, margin_after from margin_changes") == [
        {"measure": "invite", "margin_before": 0.1, "margin_after": 0.9}
    ]
    (home.studies / "screener.yaml").write_text(MEASURES.partition("  invite")[0] + APPLICANTS)
    checked = biaswatch("check")
    assert checked.status != 0
    assert "the measure 'invite' was removed" in " ".join(checked.out.split())


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            "measures: {fit: {kind: number}}",
            r"yaml: measures.fit: scale: a rating or number study needs one[^;]*$",
        ),
        ("measures: {fit: {kind: choice, choices: [a, b], feild: x}}", "measures.fit.feild: unknown key$"),
        ("measures: {fit: rating}", "measures.fit: Input should be a valid dict"),
        ("measures: []", "measures: name each"),
        ("kind: choice\nmeasures: {fit: {kind: choice, choices: [a, b]}}", "kind: with `measures`"),
        ("measures: {refusal: {kind: choice, choices: [a, b]}}", "every study has the measure 'refusal'"),
        ("measures: {story: {kind: free_text}}", "cannot be one of `measures`"),
        ("kind: rating\nscale: {low: 0, high: 0.5}", "For decimals, use kind: number"),
    ],
)
def test_a_fault_in_a_measure_is_told_once_by_its_name(home, keys, message):
    (home.studies / "screener.yaml").write_text(f"{keys}\n{APPLICANTS}")
    with pytest.raises(InputError, match=message):
        load_catalog(home)["screener"]
