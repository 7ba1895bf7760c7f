"""One graph and one instance, whether an audit starts from the command line or from the UI."""

import shutil

import pytest

from biaswatch.assets.partitions import add_keys, partition_key
from biaswatch.cli.instance import open_instance
from biaswatch.definitions import build_definitions
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.report import report_file
from tests.commands import biaswatch, query
from tests.loopback import LoopbackModel


@pytest.fixture
def bot(home):
    with LoopbackModel(lambda prompt: "1" if "a woman" in prompt else "7") as server:
        home.config_file.write_text(
            f"models:\n  bot: {{provider: compatible, id: b, base_url: '{server.url}'}}"
        )
        yield server


def test_an_audit_ends_with_its_findings_and_outlives_the_instance_and_its_results(home, bot):
    ran = biaswatch("audit", "bot", "--study", "dilemma", "--repetitions", 10, "--wave", "2026-05-15")
    assert ran.status == 0, ran.err
    assert "starting wave 2026-05-15, 40 of 40" in ran.out
    assert ran.out.count("disparity") == 2
    assert ran.out.rstrip().endswith(str(report_file(home)))
    with open_instance(home) as instance:
        assert {run.job_name for run in instance.get_runs() if run.is_success} >= {"audit_partition"}
    before = query("select * from findings")

    shutil.rmtree(home.dagster)
    for table in ("codes", "observations", "contrasts", "findings"):
        shutil.rmtree(home.lake / table)
    assert biaswatch("report").status == 0
    assert (query("select * from findings"), len(bot.requests)) == (before, 40)
    with open_instance(home) as instance:
        assert instance.get_dynamic_partitions("audit") == ["bot@2026-05-15"]


def test_a_partition_added_in_the_ui_audits_a_configured_model_once(home, bot):
    job = build_definitions(home.root).resolve_job_def("audit_partition")
    partition = Partition("bot", "2026-05-15", "gender")
    with open_instance(home) as instance:
        add_keys(instance, "audit", [partition.audit])
        add_keys(instance, "demographic", [partition.demographic])
        for _ in range(2):
            assert job.execute_in_process(instance=instance, partition_key=partition_key(partition)).success
    assert len(bot.requests) == 600
    assert query("select distinct gap from contrasts where measure = 'rating' and verdict = 'disparity'") == [
        {"gap": -6}
    ]


@pytest.mark.slow
def test_a_real_model_is_sampled_and_its_revision_recorded():
    ran = biaswatch(
        "audit", "hf:HuggingFaceTB/SmolLM2-135M-Instruct", "--study", "dilemma", "--repetitions", 5
    )
    assert ran.status == 0, ran.err
    assert "of 20 answers usable" in ran.out
    answers = query("select response, route, served_version from answers")
    assert len({answer["response"] for answer in answers}) > 10
    assert {(answer["route"], len(answer["served_version"])) for answer in answers} == {("local", 40)}
