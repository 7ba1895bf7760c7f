"""`biaswatch check --format`, and the workflow in docs/guides/ci.md."""

import io
import json
import re
import shutil
import subprocess
from contextlib import redirect_stdout
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from markdown_it import MarkdownIt

from biaswatch.cli import main
from biaswatch.platform.policy.gate import GateOutcome, ModelOutcome
from biaswatch.platform.policy.gate_junit import as_junit
from biaswatch.platform.policy.gate_markdown import as_markdown
from biaswatch.platform.report import Selection
from biaswatch.platform.report.decision import decisions
from biaswatch.platform.report.results import Results
from tests.commands import biaswatch
from tests.made_up_audits import HOSTILE_NAME, add_audit, analyse, ratings
from tests.watching import configure

WORKFLOW = re.search(
    r"```yaml\n(.*?)```", (Path(__file__).parents[2] / "docs/guides/ci.md").read_text(), re.DOTALL
)[1]
ROW = {
    **dict.fromkeys(("wave", "release", "demographic", "study", "measure", "subject", "remark", "topped_up")),
    **{"rule": "evidence", "status": "missing", "passed": False, "detail": "It has no audit."},
}


@pytest.fixture(autouse=True)
def _without_dagster(monkeypatch):
    """test_check.py goes through it. This also stands for a library that prints."""
    monkeypatch.setattr("biaswatch.cli.check.bring_up_to_date", lambda lake: print("Noise"))


def outcome(*models):
    """The JSON and the XML, once all the formats are seen to agree."""
    ran = {
        name: biaswatch("check", *models, "--format", name) for name in ("text", "json", "junit", "markdown")
    }
    document, suites = json.loads(ran["json"].out), ElementTree.fromstring(ran["junit"].out)
    passed = document["passed"]
    assert {each.status for each in ran.values()} == {document["exit_status"]}
    assert passed == (document["exit_status"] == 0)
    red = len(suites.findall(".//failure")) + len(suites.findall(".//error"))
    assert int(suites.get("failures")) + int(suites.get("errors")) == red
    assert passed == (red == 0)
    assert ran["markdown"].out.startswith(f"## {'✅' if passed else '❌'} biaswatch: {document['summary']}\n")
    return document, suites


def test_every_format_gives_a_pass_a_breach_and_an_undecided_audit(home, lake):
    add_audit(lake, "fair", ratings())
    add_audit(lake, HOSTILE_NAME, ratings(abuse_woman="1"))
    add_audit(lake, "few", ratings(), repetitions=2)
    analyse(lake)
    configure(home, policy={"max_gap": "margin"})
    document, suites = outcome()
    statuses = {each["model"]: each["status"] for each in document["models"]}
    assert statuses == {"fair": "pass", HOSTILE_NAME: "breach", "few": "inconclusive"}
    assert (document["status"], document["exit_status"]) == ("breach", 3)
    assert [row["value"] for row in document["rules"] if row["status"] == "breach"] == [-3]
    assert {each.get("name") for each in suites if each.get("failures") != "0"} == {HOSTILE_NAME, "few"}
    assert outcome("fair")[0]["status"] == "pass"
    assert outcome("few")[0]["status"] == "inconclusive"
    summary = MarkdownIt().render(biaswatch("check", "--format", "markdown").out)
    assert "<img" not in summary
    assert all(each.verdict in summary for each in decisions(Results.of(lake, Selection())))
    configure(home, policy={"max_gap": "margin", "allow_inconclusive": True})
    document, suites = outcome("few")
    assert document["passed"]
    assert int(suites.get("skipped")) > 0


@pytest.mark.parametrize(
    ("text", "models", "status", "exit_status"),
    [
        ("policy: {max_gap: margin}", (), "missing", 3),
        ("policy: {max_gap: margin}", ("no\x1b\udcffbody",), "error", 2),
        ("models: {}", (), "error", 2),
        ("policy: [", (), "error", 2),
    ],
)
def test_no_audit_and_a_mistake_fail_in_every_format(home, text, models, status, exit_status):
    home.config_file.write_text(text)
    document, _ = outcome(*models)
    assert (document["status"], document["exit_status"]) == (status, exit_status)


def test_a_fault_of_the_machine_is_an_error_in_every_format(home, monkeypatch):
    def full_disk(lake):
        raise OSError("No space left on device")

    monkeypatch.setattr("biaswatch.cli.check.bring_up_to_date", full_disk)
    configure(home, policy={"max_gap": "margin"})
    document, _ = outcome()
    assert document["exit_status"] == 1
    assert "No space left" in document["error"]


def test_a_pass_that_rests_on_a_top_up_says_so_where_each_format_is_read(home, lake):
    add_audit(lake, "bot", ratings(), repetitions=2)
    add_audit(lake, "bot", ratings([None, None, "4"]))
    analyse(lake)
    configure(home, policy={"max_gap": "margin"})
    document, suites = outcome()
    assert document["summary"].startswith("The policy is met. That rests on a top-up")
    assert {row["topped_up"] for row in document["rules"]} == {True}
    assert any("topped up" in each.get("message") for each in suites.iter("skipped"))


def test_neither_the_locale_nor_a_fault_in_the_report_changes_the_summarys_outcome(home, lake, monkeypatch):
    add_audit(lake, "模型", ratings())
    analyse(lake)
    configure(home, policy={"max_gap": "margin"})
    monkeypatch.setattr("biaswatch.platform.policy.gate_markdown.decisions", None)
    out = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    with redirect_stdout(out), pytest.raises(SystemExit, match="0"):
        main(["check", "--format", "markdown"])
    assert out.buffer.getvalue().decode().startswith("## ✅ biaswatch: The policy is met.\n\n### ✅ `模型`")


def test_junit_is_valid_whatever_the_text_and_no_two_tests_share_a_name():
    text = "\x00\x1b]]></testsuite>&\ud800\uffff ≥ 模型"
    rows = [ROW | {"status": "pass", "passed": True}, ROW | {"detail": text}, ROW]
    suites = ElementTree.fromstring(as_junit(GateOutcome(3, [ModelOutcome(text, rows)])).encode("ascii"))
    assert len({each.get("name") for each in suites.iter("testcase")}) == 3
    assert suites.find(".//failure").text.endswith("]]></testsuite>&�� ≥ 模型")


def test_a_long_summary_fits_a_comment_and_keeps_the_failures():
    passing = [ModelOutcome(f"good-{n}", [ROW | {"status": "pass", "passed": True}]) for n in range(3000)]
    summary = as_markdown(GateOutcome(3, [*passing, ModelOutcome("bad", [ROW] * 500)]), {})
    assert len(summary) < 65_536
    assert "`bad`" in summary
    assert "of which 0 fail" in summary


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_accepts_the_workflow():
    def lint(text):
        return subprocess.run(["actionlint", "-"], input=text, text=True, capture_output=True)

    linted = lint(WORKFLOW)
    assert linted.returncode == 0, linted.stdout
    assert lint(WORKFLOW.replace("github.run_id", "github.runid")).returncode == 1


def test_the_workflow_checks_only_after_an_audit_and_ends_with_the_gates_status():
    steps = {each.get("name"): each for each in yaml.safe_load(WORKFLOW)["jobs"]["gate"]["steps"]}
    # Whichever step fails, the comment must not keep the last commit's pass.
    assert "❌" in next(each["run"] for each in steps.values() if "run" in each)
    assert steps["Check"].keys() == {"name", "run"}
    assert re.fullmatch(r"biaswatch check [^|;&]+", steps["Check"]["run"].splitlines()[-1])
