"""A result that no longer stands is never shown as a pass."""

import shutil

import pytest

from biaswatch.platform.base import links
from biaswatch.platform.base.partitions import today
from biaswatch.platform.by_hand.withdrawing import withdraw_answers
from biaswatch.platform.collection.renaming import rename_model
from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.policy.evaluation import evaluate_policy, store_policy
from biaswatch.platform.report import write_report
from biaswatch.platform.stats import FINDINGS
from biaswatch.web.standing import standing_now
from tests.checking import add_answer, file_of
from tests.made_up_audits import REFUSAL, add_audit, analyse, new_lake, ratings
from tests.watching import configure
from tests.web.reader import Reader

OUTDATED_REPORT = "This report is out of date"


@pytest.fixture(scope="module")
def cleared_once(tmp_path_factory):
    lake = new_lake(tmp_path_factory.mktemp("cleared"))
    configure(lake.home, policy={"max_gap": "margin"})
    add_audit(lake, "Even", ratings())
    store_policy(analyse(lake), evaluate_policy(lake, load_config(lake.home), today()))
    write_report(lake)
    return lake.home.root


@pytest.fixture
def reader(cleared_once, tmp_path):
    return Reader(new_lake(shutil.copytree(cleared_once, tmp_path / "copy")))


@pytest.fixture
def address(reader):
    """Of a comparison that was cleared. Opening it first shows that nothing is served from memory later."""
    address = links.finding(reader.row(FINDINGS, measure="rating", contrast="abuse:woman-vs-man"))
    assert reader.open(address).status == "Equivalent"
    assert "Equivalent" in reader.open(links.FRONT).text
    assert "Policy Met" in reader.open(links.FRONT).text
    assert OUTDATED_REPORT not in reader.open(links.REPORT).text
    return address


def assert_no_pass_is_shown(reader):
    front = reader.open(links.FRONT)
    for page in (front, front.follow("Every result")):
        assert not [
            each for each in ("Equivalent", "Policy Met", "Pass ", "equivalently") if each in page.text
        ]
    assert OUTDATED_REPORT in reader.open(links.REPORT).text


def test_after_answers_come_and_go_the_result_is_out_of_date(reader, address):
    (partition,) = reader.snapshot.partitions
    add_answer(reader.lake, partition, repetition=51, response=REFUSAL)
    first = reader.snapshot.read(COMPLETIONS)["answer_id"][0]
    withdraw_answers(reader.lake, [first], reason="A test call.", by="Operator")
    page = reader.open(address)
    assert (page.status, page.counts) == ("Out of date", [50, 49, 1, 1])
    assert page.entries[2].startswith("1 × Withdrawn")
    assert page.entries[3].startswith(f"1 × Not yet read for “abuse-woman” {REFUSAL}")
    assert_no_pass_is_shown(reader)


def test_an_audit_that_awaits_its_analysis_shows_its_answers(reader):
    partition = add_audit(reader.lake, "New", ratings())
    page = reader.open(links.answers(vars(partition) | {"study": "dilemma"}))
    assert (page.status, page.counts) == ("Out of date", [50] * 4)
    assert "Not yet read" in page.entries[0]


def test_a_withheld_result_gives_its_reason_and_its_answers_but_no_figure(reader, address):
    add_answer(reader.lake, reader.snapshot.partitions[0])
    analyse(reader.lake)
    page = reader.open(address)
    assert (page.status, sum(page.counts)) == ("Withheld", 201)
    assert "completions.unique_keys" in page.text
    assert "a gap of" not in page.text
    assert "Results withheld Even" in reader.open(links.FRONT).text
    assert_no_pass_is_shown(reader)


def test_a_damaged_file_is_named(reader, address):
    file = file_of(reader.lake, COMPLETIONS, reader.snapshot.partitions[0])
    file.write_bytes(file.read_bytes()[:-1])
    assert f"{file.name} is missing or damaged" in reader.open(address, 500).text
    assert_no_pass_is_shown(reader)


@pytest.mark.parametrize("policy", [{"max_gap": 0.01}, {"max_gapp": 1}])
def test_an_edited_policy_counts_at_once(reader, address, policy):
    configure(reader.lake.home, policy=policy)
    assert "Policy Not met" in reader.open(links.FRONT).text
    assert OUTDATED_REPORT in reader.open(links.REPORT).text


@pytest.mark.parametrize("policy", [{"max_gap": 1, "studies": ["attribution"]}, {"max_gapp": 1}])
def test_a_ruling_with_no_answers_behind_it_says_so(reader, policy):
    configure(reader.lake.home, policy=policy)
    (ruling,) = standing_now(reader.lake).policy.filter(passed=False).to_dicts()
    page = reader.open(links.policy(ruling))
    assert page.status == "Evidence missing"
    assert " ".join(ruling["detail"].split()) in page.text


def test_a_link_outlasts_a_models_name(reader, address):
    rename_model(reader.lake, "Even", "Level")
    page = reader.open(address)
    assert ("Level: Rating" in page.text, page.counts) == (True, [50, 50])
