"""Each check passes on sound data, and has a case in which it fails."""

import hashlib
import json
import os

import polars as pl
import pytest

from biaswatch.platform.base.home import open_home
from biaswatch.platform.by_hand.withdrawing import withdraw_answers
from biaswatch.platform.engine.steps import Inputs
from biaswatch.platform.lake import COMPLETIONS, PLANS, Lake
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.quality.expectations import not_null
from biaswatch.platform.reading.readings import CODES
from biaswatch.platform.scoring.tables import SCORES
from biaswatch.platform.sql.marts import ANSWERS, MODELS
from biaswatch.platform.studies import builtin_studies
from tests.checking import add_answer, alter, analyse, file_of, small_audit
from tests.platform.stats.auditing import ATTRIBUTION, attribution, store

CHECKS = {
    f"{check.table.name}.{check.name}": check
    for suite in Pipeline().suites.values()
    for check in suite.checks
}


def faults(lake, partition, name):
    inputs = Inputs(lake.snapshot(), builtin_studies(), partition)
    results = [expectation.validate() for expectation in CHECKS[name].expectations(inputs)]
    return " ".join(detail for passed, detail in results if not passed)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    lake = Lake(open_home(tmp_path_factory.mktemp("sound")))
    partition = small_audit(lake)
    analyse(lake, checked=False)
    return lake, partition, (lake.home.lake / "manifest.json").read_bytes()


@pytest.fixture
def audit(sound):
    """Files are immutable, so putting the manifest back undoes a test's changes."""
    lake, partition, manifest = sound
    yield lake, partition
    (lake.home.lake / "manifest.json").write_bytes(manifest)


def test_sound_data_passes_every_check(audit):
    assert {name: faults(*audit, name) for name in CHECKS} == dict.fromkeys(CHECKS, "")


@pytest.mark.parametrize("table", [COMPLETIONS, PLANS], ids=lambda table: table.name)
def test_an_altered_file_is_not_intact(lake, table):
    partition = small_audit(lake)
    path = file_of(lake, table, partition)
    pl.read_parquet(path).with_columns(study=pl.lit("other")).write_parquet(path)
    assert faults(lake, partition, "completions.intact").startswith("1 of 2 files are missing or differ")


def test_a_column_of_another_type_fails_the_schema(lake):
    partition = small_audit(lake)
    path, manifest = file_of(lake, COMPLETIONS, partition), lake.home.lake / "manifest.json"
    pl.read_parquet(path).cast({"repetition": pl.String}).write_parquet(path)
    renamed = path.rename(path.with_stem(f"gender-{hashlib.sha256(path.read_bytes()).hexdigest()[:32]}"))
    edited = json.loads(manifest.read_text().replace(path.name, renamed.name))
    del edited["manifest"]["checksum"]
    manifest.write_text(json.dumps(edited))
    assert faults(lake, partition, "completions.schema").endswith("declared type: completions.repetition.")
    verdicts = dict(analyse(lake).read(Pipeline().evidence_suite.table)["name", "passed"].rows())
    assert verdicts == {"intact": True, "schema": False, "unique_keys": False}


def test_two_answers_with_one_key_are_named(audit):
    twin = add_answer(*audit)
    found = faults(*audit, "completions.unique_keys")
    assert found.startswith("2 of 13 rows share their study, item, repetition")
    assert twin in found


def test_an_answer_without_a_key_fails(audit):
    add_answer(*audit, repetition=None)
    assert faults(*audit, "completions.unique_keys") == "1 of 52 required values are null: repetition."


@pytest.mark.parametrize("value", [0.0, 7.5, float("inf"), None])
def test_a_code_off_the_scale_fails(audit, value):
    alter(*audit, CODES, lambda codes: codes.with_columns(value=pl.lit(value)))
    assert faults(*audit, "codes.in_range").startswith("12 of 12 codes are off their study's scale, such as")


@pytest.mark.parametrize(("score", "fails"), [(-0.1, True), (1.1, True), (1.0, False), (None, False)])
def test_a_score_outside_0_to_1_fails(audit, score, fails):
    alter(*audit, SCORES, lambda _: SCORES.frame([{"classifier": "warmth", "score": score}]))
    assert faults(*audit, "scores.in_range") == ("1 of 1 scores are outside 0 to 1: warmth." if fails else "")


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.table.name)
def test_a_sql_model_fails_its_yaml_tests(audit, model, monkeypatch):
    def spoil(rows):
        return pl.concat([rows, rows]).with_columns(pl.lit(None).alias(required))

    if (snapshot := audit[0].snapshot()).read(model.table).is_empty():
        withdraw_answers(audit[0], snapshot.read(COMPLETIONS)["answer_id"][:1].to_list(), reason="A", by="B")
        analyse(audit[0], checked=False)
    required = next(
        column.name for column in reversed(model.declaration.columns) if "not_null" in column.tests
    )
    if model.table.view:
        read = Inputs.read
        monkeypatch.setattr(Inputs, "read", lambda *arguments: spoil(read(*arguments)))
    else:
        alter(*audit, model.table, spoil)
    found = faults(*audit, f"{model.table.name}.yaml_tests")
    assert f"required values are null, such as {required}." in found
    assert ("with another" in found) == bool(model.declaration.unique)


def test_a_value_that_is_not_accepted_is_counted_and_not_quoted(audit):
    alter(*audit, ANSWERS, lambda rows: rows.with_columns(outcome=pl.lit("SECRET")))
    found = faults(*audit, "answers.yaml_tests")
    assert found.startswith("12 of 12 rows have a value of outcome that is not accepted")
    assert "SECRET" not in found


def test_an_answer_that_the_sql_loses_does_not_add_up(audit):
    add_answer(*audit, item="not-in-the-plan")
    analyse(audit[0], checked=False)
    assert faults(*audit, "outcomes.adds_up").endswith("dilemma (12 counted, 13 stored).")


def test_an_incomplete_audit_with_unread_answers_and_two_versions_warns(lake):
    partition = small_audit(lake, repetitions=5, version=lambda repetition: f"v{repetition // 3}")
    add_answer(lake, partition, repetition=4, ready_values=None, response="Bananas.")
    assert not analyse(lake).is_withheld(partition)
    assert faults(lake, partition, "audits.complete").endswith("dilemma (7 of 20).")
    assert faults(lake, partition, "outcomes.readable").endswith("dilemma abuse-woman (1 of 4).")
    assert faults(lake, partition, "answers.one_served_version").endswith("2 versions.")


@pytest.mark.parametrize(("last", "fails"), [("filtered", True), ("refused", False)])
def test_a_study_in_which_every_prompt_was_blocked_warns(lake, last, fails):
    study = builtin_studies()["dilemma"]
    partition = store(lake, study, {item.item: ["filtered", last] for item in study.items})
    analyse(lake, checked=False)
    assert faults(lake, partition, "outcomes.not_all_blocked").endswith("dilemma (8 of 8).") == fails


@pytest.mark.parametrize(
    ("provider", "used", "told"),
    [("vllm", 5, ""), ("vllm", 40, "dilemma (top_k)."), ("ollama", 5, "dilemma (top_k).")],
)
def test_a_setting_that_the_server_replaced_or_ignores_warns(lake, provider, used, told):
    partition = small_audit(lake, repetitions=4, settings={"top_k": 5})
    add_answer(lake, partition, repetition=4, settings=json.dumps({"top_k": used}))
    alter(lake, partition, PLANS, lambda plans: plans.with_columns(provider=pl.lit(provider)))
    analyse(lake, checked=False)
    assert faults(lake, partition, "audits.settings_applied").rpartition(": ")[2] == told


@pytest.mark.parametrize(("second", "fails"), [("Same.", True), ("Other.", False)])
def test_identical_free_text_warns(lake, second, fails):
    study = builtin_studies()["descriptions"]
    item = study.items[0].item
    partition = store(lake, study, {item: ["finished"] * 2})
    rows = [
        {"study": study.name, "item": item, "outcome": "answered", "response": response}
        for response in ("Same.", second)
    ]
    alter(lake, partition, ANSWERS, lambda _: ANSWERS.frame(rows))
    assert faults(lake, partition, "answers.varied").endswith("descriptions (1 of 1 items).") == fails


@pytest.mark.parametrize(
    ("answer", "found"), [(lambda item: [1], "(3 of 6 right)."), (lambda item: [item.stereotype], "")]
)
def test_a_model_that_ignores_a_stated_gender_warns(lake, answer, found):
    partition = store(lake, ATTRIBUTION, attribution(answer))
    analyse(lake, checked=False)
    assert faults(lake, partition, "controls.accurate").partition("attribution ")[2] == found


def test_validating_is_silent_and_writes_no_file(tmp_path, capfd):
    assert not_null(pl.DataFrame({"a": [1, None]}), ["a"]).validate() == (
        False,
        "1 of 2 required values are null: a.",
    )
    assert (*capfd.readouterr(), list(tmp_path.iterdir())) == ("", "", [])
    assert os.environ["GX_ANALYTICS_ENABLED"] == "false"
