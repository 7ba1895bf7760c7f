"""What the UI shows first of a table, and of the checks of all audits."""

import dagster as dg
import polars as pl
import pytest

from biaswatch.assets.describe import asset_key
from biaswatch.assets.previews import preview
from biaswatch.assets.verdicts import current_preview
from biaswatch.definitions import build_definitions
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.sql.marts import ANSWERS
from biaswatch.platform.stats.tables import DRIFT, FINDINGS
from biaswatch.runs.runner import Runner
from tests.checking import add_answer, analyse, small_audit
from tests.platform.stats.auditing import DILEMMA, dilemma, store

HOSTILE = "![x](http://127.0.0.1/x) <b>`|"


def rows(metadata):
    return [record.data for record in metadata["preview"].records]


def audit(lake, woman, **where):
    return store(lake, DILEMMA, dilemma([woman] * 20, [1] * 20, [4] * 20), **where)


def shown(lake, table):
    snapshot = analyse(lake, checked=False)
    return current_preview(snapshot, table, snapshot.read(table))


def test_a_few_refusals_are_all_shown_first_even_among_many_unreadable_answers():
    outcomes = ["answered"] * 500 + ["unparsed"] * 400 + ["refused"] * 16
    metadata = preview(ANSWERS, ANSWERS.frame([{"study": "dilemma", "outcome": each} for each in outcomes]))
    first = [row["outcome"] for row in rows(metadata)]
    assert first[:17] == ["refused"] * 16 + ["unparsed"]
    assert "answered" in first
    assert metadata["in short"].startswith("Of 916 rows, 416 were refused")
    assert metadata["in short"].endswith("begins with 100 of them.")


def test_breaches_come_first_with_their_status_in_the_first_column():
    statuses = ["pass"] * 200 + ["inconclusive"] * 30 + ["breach"] * 30
    frame = POLICY.frame([{"model": "m", "status": each, "passed": each == "pass"} for each in statuses])
    first = [next(iter(row.values())) for row in rows(preview(POLICY, frame))]
    assert first[:60] == ["breach"] * 30 + ["inconclusive"] * 30


def test_every_flagged_finding_of_the_latest_waves_is_shown_and_a_mended_gap_is_not(lake):
    biased = [f"biased-{number}" for number in range(14)]
    for model in ("mended", *biased):
        audit(lake, 7, model=model, wave="2026-01-01")
    audit(lake, 1, model="mended", wave="2026-02-01")
    findings = rows(shown(lake, FINDINGS))
    flagged = lake.snapshot().read(FINDINGS).filter("flagged", pl.col("model") != "mended")
    assert sorted(row["model"] for row in findings[: len(flagged)]) == sorted(flagged["model"])
    assert set(flagged["model"]) == set(biased)
    assert not [row for row in findings[len(flagged) :] if row["status"] == "disparity"]

    drift = rows(shown(lake, DRIFT))
    drifted = lake.snapshot().read(DRIFT)["drifted"].sum()
    assert 0 < drifted < len(drift)
    assert [next(iter(row.values())) for row in drift[:drifted]] == ["True"] * drifted


def test_previews_keep_text_as_text(lake):
    table = preview(ANSWERS, ANSWERS.frame([{"response": HOSTILE}]))["preview"]
    assert (type(table), table.records[0].data) == (dg.TableMetadataValue, {"response": HOSTILE})

    audit(lake, 7, model=HOSTILE)
    outside_code = "".join(shown(lake, FINDINGS)["trace a finding"].value.split("``")[::2])
    assert "/assets/answers?view=partitions" in outside_code
    assert "(/biaswatch/finding?model=" in outside_code
    assert "![x]" not in outside_code


@pytest.fixture
def instance():
    with dg.DagsterInstance.ephemeral() as instance:
        yield instance


def test_one_audits_failed_check_is_not_hidden_by_a_later_audits_pass(instance, lake):
    spoilt, sound = small_audit(lake, model="spoilt"), small_audit(lake, model="sound")
    add_answer(lake, spoilt, repetition=4, ready_values="[9]")
    runner = Runner(instance, build_definitions(lake.home.root).resolve_job_def, lake)
    assert list(runner.analyse([spoilt, sound])) == [spoilt]

    def latest(table):
        key = dg.AssetCheckKey(asset_key(table), "passed_in_every_audit")
        record = instance.get_latest_asset_check_evaluation_record(key)
        return record and record.evaluation

    assert latest("codes") is None, "It is made once, and not in each partition's run."
    runner.compare()
    assert [latest(table).passed for table in ("codes", "checks", "completions")] == [False, False, True]
    # Nothing was scored, so there is no mark.
    assert not isinstance(latest("scores"), dg.AssetCheckEvaluation)
    listed = instance.get_latest_materialization_event(asset_key("checks")).asset_materialization.metadata
    failed = [row for row in rows(listed) if row["passed"] == "False"]
    assert [(row["model"], row["name"]) for row in failed] == [("spoilt", "in_range")]
    assert "off their study's scale" in failed[0]["detail"]

    report = instance.get_latest_materialization_event(asset_key("report")).asset_materialization.metadata
    assert report["open"].value == "/biaswatch/report"
    assert (lake.home.root / report["file in the home"].value).is_file()
    assert str(lake.home.root) not in str(report)
