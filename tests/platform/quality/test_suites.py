"""The stored verdict."""

from biaswatch.platform.by_hand.withdrawing import withdraw_answers
from biaswatch.platform.lake import COMPLETIONS, CORRECTIONS
from biaswatch.platform.lake.checks_table import CHECKS
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.pipeline.staleness import Staleness
from biaswatch.platform.reading.readings import CODING
from biaswatch.platform.sql.marts import MODELLING
from biaswatch.platform.stats import CONTRASTING
from biaswatch.platform.stats.tables import DRIFT, FINDINGS, HETEROGENEITY
from biaswatch.platform.studies import builtin_studies
from tests.checking import add_answer, analyse, file_of, small_audit
from tests.platform.stats.auditing import JUNE

CATALOG = builtin_studies()


def has_results(snapshot, partition):
    return any(len(snapshot.read(table, [partition])) for table in Pipeline().withholding.results)


def test_a_failed_partition_leaves_every_result_until_it_is_mended(lake):
    may, june = small_audit(lake), small_audit(lake, wave=JUNE)
    assert len(analyse(lake, checked=False).read(DRIFT, [june]))

    bad = add_answer(lake, may, repetition=4, ready_values="[9]")
    Pipeline().suite_after(CODING).run(lake, CATALOG, may)
    # At once, and before any result is made again.
    at_once = lake.snapshot()
    assert not has_results(at_once, may)
    assert at_once.read(DRIFT).is_empty()
    assert at_once.read(HETEROGENEITY).is_empty()
    assert len(at_once.read(FINDINGS, [june]))
    assert len(at_once.read(COMPLETIONS, [may])) == 13

    for step in (MODELLING, CONTRASTING):
        step.run(lake, CATALOG, may)
    later = analyse(lake)
    assert not has_results(later, may)
    assert later.read(DRIFT).is_empty()
    assert Staleness.of(lake).partitions() == []

    correction = {"study": "dilemma", "answer_id": bad, "outcome": "answered", "corrected_values": "[7]"}
    with lake.transaction() as transaction:
        transaction.append(CORRECTIONS, may, CORRECTIONS.frame([correction]))
    mended = analyse(lake)
    assert mended.read(FINDINGS, [may])["n_1"].max() == 4
    assert len(mended.read(DRIFT, [june]))


def test_a_verdict_survives_a_rename_and_the_loss_of_its_rows(lake):
    partition = small_audit(lake)
    twin = add_answer(lake, partition)
    analyse(lake)
    file_of(lake, CHECKS, partition).unlink()
    with lake.transaction() as transaction:
        transaction.rename("m", "n")
    (partition,) = lake.snapshot().partitions
    assert lake.snapshot().is_withheld(partition)
    assert analyse(lake).read(CHECKS).filter(passed=False)["model", "name"].rows() == [("n", "unique_keys")]

    withdraw_answers(lake, [twin], reason="Stored twice.", by="Ada")
    assert has_results(analyse(lake), partition)


def test_a_damaged_file_of_answers_withholds_until_it_is_restored(lake):
    partition = small_audit(lake)
    analyse(lake, checked=False)
    path = file_of(lake, COMPLETIONS, partition)
    content = path.read_bytes()
    path.write_bytes(content[:-9])
    assert not has_results(analyse(lake), partition)
    path.write_bytes(content)
    assert has_results(analyse(lake), partition)


def test_an_answer_that_arrives_before_the_suite_runs_is_no_failure(lake):
    partition = small_audit(lake)
    analyse(lake, checked=False)
    add_answer(lake, partition, repetition=4)
    suite = Pipeline().suite_after(MODELLING)
    assert suite.ensure(lake, CATALOG, partition, run="first")[CHECKS]["passed"].all()

    suite.ensure(lake, CATALOG, partition, run="second")
    assert lake.snapshot().made_from(suite.name, partition)["run"] == "first"
