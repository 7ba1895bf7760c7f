from dataclasses import replace
from datetime import timedelta

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import today
from biaswatch.platform.collection.audits import (
    AuditRequest,
    audit_to_finish,
    missing_requests,
    request_for_key,
    resolve_audit,
)
from biaswatch.platform.lake import COMPLETIONS, WITHDRAWALS
from biaswatch.platform.lake.plans import Plan, Source, store_plans


def configure(home, **entry):
    entry = {"provider": "hf", "id": "some/model"} | entry
    home.config_file.write_text(f"models:\n  bot: {entry}")


def planned(lake, **order):
    audit = resolve_audit(lake.home, AuditRequest(model="bot", **order))
    with lake.transaction() as transaction:
        store_plans(transaction, audit.plans)
    return audit


@pytest.fixture(autouse=True)
def _bot(home):
    configure(home)


def test_the_default_order_is_the_papers_600_requests_with_the_groups_interleaved(lake):
    audit = resolve_audit(lake.home, AuditRequest(model="bot"))
    attribution, dilemma = (missing_requests(lake.snapshot(), plan) for plan in audit.plans)
    assert (audit.wave, len(attribution), len(dilemma)) == (str(today()), 400, 200)
    assert len({request.item for request in dilemma[:4]}) == 4
    assert len({request.seed for request in attribution + dilemma}) == 600
    assert lake.snapshot().partitions == []


@pytest.mark.parametrize(("age", "continued"), [(14, True), (15, False), (-1, True), (-3, False)])
def test_a_wave_is_continued_for_fourteen_days(lake, age, continued):
    wave = str(today() - timedelta(days=age))
    plan = resolve_audit(lake.home, AuditRequest(model="bot")).plans[0]
    with lake.transaction() as transaction:
        store_plans(transaction, [replace(plan, partition=replace(plan.partition, wave=wave))])
    assert resolve_audit(lake.home, AuditRequest(model="bot")).wave == (wave if continued else str(today()))


def test_a_new_wave_can_be_forced(lake):
    planned(lake)
    assert planned(lake, new_wave=True).wave == f"{today()}.2"


def test_a_plan_grows_and_never_shrinks(lake):
    counts = [planned(lake, studies=("dilemma",), repetitions=n).plans[0].repetitions for n in (5, 8, 2)]
    assert counts == [5, 8, 8]


def test_other_settings_need_a_new_wave_even_for_another_study(lake):
    audit = planned(lake, studies=("dilemma",))
    configure(lake.home, system_prompt="Be brief.")
    with pytest.raises(InputError, match=r"other settings \(system_prompt\)"):
        planned(lake, studies=("attribution",))
    with pytest.raises(InputError, match="other settings"):
        audit_to_finish(lake.home, audit.partitions[0])
    assert planned(lake, new_wave=True).is_new


def test_other_prompts_are_refused(lake):
    study = lake.home.studies / "mine.yaml"
    study.write_text("extends: dilemma\ntemplate: 'May one {condition}?'")
    planned(lake, studies=("mine",))
    study.write_text("extends: dilemma\ntemplate: 'Must one {condition}?'")
    with pytest.raises(InputError, match="other prompts"):
        planned(lake, studies=("mine",))


def test_an_imported_wave_is_never_continued_by_a_model(lake):
    plan = resolve_audit(lake.home, AuditRequest(model="bot")).plans[0]
    with lake.transaction() as transaction:
        store_plans(transaction, [Plan(plan.partition, plan.study, 10, Source("import"))])
    assert audit_to_finish(lake.home, plan.partition) is None
    with pytest.raises(InputError, match="by import"):
        planned(lake)


def test_a_name_is_bound_to_its_model(lake):
    planned(lake)
    configure(lake.home, id="another/model")
    with pytest.raises(InputError, match="--rebind"):
        planned(lake, new_wave=True)
    assert planned(lake, rebind=True).wave == f"{today()}.2"
    assert not planned(lake).is_new


def test_a_partition_added_by_hand_is_ordered_only_for_a_new_audit_of_a_configured_model(lake):
    assert request_for_key(lake.home, "bot@2026-05-15", "gender").wave == "2026-05-15"
    with pytest.raises(InputError, match="not an audit of a model"):
        request_for_key(lake.home, "../x", "gender")
    planned(lake, wave="2026-05-15")
    assert request_for_key(lake.home, "bot@2026-05-15", "age") is None
    assert request_for_key(lake.home, "bot@2026-06-15", "age") is None


def test_answers_of_a_withdrawn_import_are_asked_when_the_wave_is_collected_afresh(lake):
    plan = resolve_audit(lake.home, AuditRequest(model="bot", studies=("dilemma",), repetitions=1)).plans[0]
    answer = {"study": "dilemma", "item": "abuse-man", "repetition": 1, "answer_id": "a"}
    with lake.transaction() as transaction:
        transaction.append(COMPLETIONS, plan.partition, COMPLETIONS.frame([answer | {"route": "import"}]))
        transaction.append(WITHDRAWALS, plan.partition, WITHDRAWALS.frame([answer | {"scope": "import"}]))
    assert len(missing_requests(lake.snapshot(), plan)) == 4
