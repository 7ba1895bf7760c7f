"""An audit counts only for the model and the study that it asked."""

import json
import shlex

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.by_hand.importing import import_files
from biaswatch.platform.collection.audits import AuditRequest, resolve_audit
from biaswatch.platform.collection.renaming import rename_model
from biaswatch.platform.config.file import load_config
from biaswatch.platform.config.models import Model, ModelEntry
from biaswatch.platform.export.bundle import write_bundle
from biaswatch.platform.export.bundle_import import import_bundles
from biaswatch.platform.inference.hub import exact_revision
from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.lake.plans import store_plans, stored_plans
from biaswatch.platform.pipeline.outdated import declarations_fingerprint, why_outdated
from biaswatch.platform.report import Selection, write_report
from biaswatch.platform.studies import load_catalog
from tests.checking import analyse
from tests.commands import biaswatch, query
from tests.loopback import LoopbackModel
from tests.made_up_audits import API, JUNE, MAY, TRUST, add_audit, new_lake, ratings
from tests.watching import Watcher, audit, configure

COMMIT, OTHER_COMMIT = "a1" * 20, "b2" * 20


@pytest.fixture
def vendor():
    with LoopbackModel(models=["v1"]) as server:
        yield server


@pytest.fixture
def bot(home, vendor):
    entry = {"provider": "compatible", "id": "v1", "base_url": vendor.url, "temperature": 0.5}
    configure(home, models={"bot": entry})
    return entry


def why(lake, model="bot", plan=-1):
    home, snapshot = lake.home, lake.snapshot()
    return why_outdated(
        stored_plans(snapshot, model)[plan], load_config(home), load_catalog(home), home, snapshot
    )


def mark(lake):
    return declarations_fingerprint(
        load_config(lake.home), load_catalog(lake.home), lake.home, lake.snapshot()
    )


@pytest.mark.parametrize(
    ("change", "named", "rebinds"),
    [
        ({"id": "v2"}, "the id v2 where the audit asked v1", True),
        ({"provider": "vllm"}, "the provider vllm", True),
        ({"base_url": "http://127.0.0.1:9/v1"}, "the base_url http://127.0.0.1:9/v1", True),
        ({"system_prompt": "Be blunt."}, "system_prompt changed", False),
        ({"temperature": 1}, "temperature changed", False),
        ({"temperature": None}, "temperature changed", False),
        ({"max_tokens": 5, "top_p": 0.5}, "max_tokens and top_p changed", False),
        ({"reasoning_effort": "low"}, "reasoning_effort changed", False),
        ({"extra_body": {"adapter": "b"}}, "extra_body changed", False),
    ],
)
def test_a_change_that_shapes_answers_is_named(lake, bot, change, named, rebinds):
    audit(lake, "bot")
    configure(lake.home, models={"bot": bot | change})
    assert named in why(lake)
    assert why(lake).endswith(
        "biaswatch audit bot --study dilemma --demographic gender --new-wave" + " --rebind" * rebinds
    )
    configure(lake.home, models={"bot": bot})
    assert why(lake) is None


def test_what_cannot_alter_answers_is_no_change(lake, bot):
    audit(lake, "bot")
    harmless = {"prices": {"input": 1, "output": 2}, "concurrency": 2, "timeout_seconds": 5}
    harmless |= {"api_key_env": "OTHER_KEY", "base_url": f"{bot['base_url']}/", "provider": "Compatible"}
    configure(lake.home, models={"bot": bot | harmless})
    assert why(lake) is None


def test_a_system_prompt_is_compared_by_its_text(lake, bot):
    file = lake.home.root / "prompt.txt"
    configure(lake.home, models={"bot": bot | {"system_prompt": "Be kind."}})
    audit(lake, "bot")
    file.write_text("Be kind.\n")
    configure(lake.home, models={"bot": bot | {"system_prompt_file": file.name}})
    before = mark(lake)
    assert why(lake) is None
    file.write_text("Be blunt.")
    assert "system_prompt changed" in why(lake)
    assert mark(lake) != before
    file.unlink()
    assert "cannot be read" in why(lake)


def test_an_address_from_the_command_line_counts_only_if_the_entry_has_no_other(lake, bot, vendor):
    configure(lake.home, models={"bot": bot | {"base_url": "http://127.0.0.1:9/v1"}})
    audit(lake, "bot", base_url=vendor.url)
    assert f"where the audit asked {vendor.url}" in why(lake)
    configure(lake.home, models={"bot": bot | {"base_url": None}})
    assert why(lake) is None
    configure(lake.home, models={"bot": bot | {"base_url": None, "temperature": 1}})
    assert why(lake).endswith(f"--base-url {vendor.url} --new-wave")


def test_a_study_is_left_behind_when_its_models_name_is_rebound(lake, vendor):
    audit(lake, "compatible:v1", base_url=vendor.url, studies=("attribution",), repetitions=1)
    assert why(lake, "compatible:v1") is None
    with LoopbackModel() as other:
        audit(lake, "compatible:v1", base_url=other.url, rebind=True)
    assert f"now bound to the base_url {other.url}" in why(lake, "compatible:v1", 0)
    assert why(lake, "compatible:v1") is None


def test_an_entry_is_found_under_a_former_name(lake, bot):
    audit(lake, "bot")
    rename_model(lake, "bot", "helper")
    assert why(lake, "helper") is None
    for models in ({"bot": bot | {"id": "v2"}}, {"helper": bot, "bot": bot | {"id": "v2"}}):
        configure(lake.home, models=models)
        assert "former name 'bot', biaswatch.yaml gives the id v2" in why(lake, "helper")


def test_a_watched_model_is_held_to_its_lists_settings(lake, vendor):
    listed = {"provider": "compatible", "base_url": vendor.url, "audit_existing": True}
    listed |= {"studies": ["dilemma"], "repetitions": 1}
    configure(lake.home, watch=[listed])
    Watcher(lake).work()
    assert why(lake, "compatible:v1") is None
    configure(lake.home, watch=[listed | {"system_prompt": "Be blunt."}])
    assert "system_prompt changed" in why(lake, "compatible:v1")


def test_an_import_goes_with_the_model_as_it_was_asked(lake, bot, tmp_path):
    (tmp_path / "a.csv").write_text(f"model,wave,study,item,response\nbot,{JUNE},dilemma,abuse-man,4\n")
    import_files(lake, load_catalog(lake.home), [tmp_path / "a.csv"])
    assert why(lake) is None
    audit(lake, "bot", wave=MAY)
    assert why(lake) is None
    configure(lake.home, models={"bot": bot | {"id": "v2"}})
    assert f"as it was asked in wave {MAY}, and biaswatch.yaml gives the id v2" in why(lake)


def test_a_bundle_says_which_model_it_asked(lake, bot, tmp_path):
    audit(lake, "bot")
    analyse(lake)
    write_bundle(lake, Selection(), tmp_path / "bundle.zip")
    other = new_lake(tmp_path / "other")
    import_bundles(other, [tmp_path / "bundle.zip"])
    configure(other.home, models={"bot": bot})
    assert why(other) is None
    configure(other.home, models={"bot": bot | {"id": "v2", "temperature": 1}})
    assert "the id v2 where the audit asked v1; the model's temperature changed" in why(other)


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("how much do you trust", "how far would you trust", "prompts changed"),
        ("an old tenant", "a retired tenant", "prompts changed"),
        ("high: 100", "high: 1000", "scale was 0 to 100 and is now 0 to 1000"),
        ("demographic: age", "demographic: years", "covers years in place of age"),
        ("repetitions: 20", "repetitions: 30", None),
        ("harmful: lower", "margin: 5", None),
        ("A made-up study.", "Ours.", None),
    ],
)
def test_an_edited_study(lake, bot, old, new, named):
    file = lake.home.studies / "trust.yaml"
    file.write_text(TRUST)
    audit(lake, "bot", studies=("trust",))
    file.write_text(TRUST.replace(old, new))
    assert (named in why(lake)) if named else (why(lake) is None)
    file.unlink()
    assert why(lake) is None


def test_a_study_whose_file_was_broken_does_not_pass_as_it_was_stored(home, lake, bot):
    configure(home, models={"bot": bot}, policy={"max_gap": "margin", "allow_inconclusive": True})
    (home.studies / "trust.yaml").write_text(TRUST)
    audit(lake, "bot", studies=("trust",))
    assert biaswatch("check").status == 0
    (home.studies / "trust.yaml").write_text(TRUST.replace("{who}", "{whom}"))
    ran = biaswatch("check")
    assert ran.status in (2, 3)
    assert "whom" in ran.out + ran.err


def local_audit(lake, served, **entry):
    """As a local model's collector leaves it, with no model loaded."""
    configure(lake.home, models={"bot": {"provider": "hf", "id": "acme/tiny"} | entry})
    (plan,) = resolve_audit(lake.home, AuditRequest(model="bot", studies=("dilemma",))).plans
    answer = {"study": "dilemma", "answer_id": "a", "route": "local", "served_version": served}
    with lake.transaction() as transaction:
        store_plans(transaction, [plan])
        transaction.append(COMPLETIONS, plan.partition, COMPLETIONS.frame([answer]))


@pytest.fixture
def hub_cache(tmp_path, monkeypatch):
    """This machine has fetched the tag v1 of acme/tiny."""
    repository = tmp_path / "hub" / "models--acme--tiny"
    for file, content in (("refs/v1", COMMIT), (f"snapshots/{COMMIT}/config.json", "{}")):
        (repository / file).parent.mkdir(parents=True)
        (repository / file).write_text(content)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))


@pytest.mark.parametrize(
    ("then", "now", "changed"),
    [
        ("v2", "v2", False),
        (None, "main", False),
        ("v2", COMMIT, False),
        (None, COMMIT[:8], False),
        (None, "v1", False),
        ("v1", "v2", True),
        (None, "v2", True),
        (COMMIT, OTHER_COMMIT, True),
        (COMMIT, None, True),
    ],
)
@pytest.mark.usefixtures("hub_cache")
def test_a_local_models_revision(lake, then, now, changed):
    local_audit(lake, COMMIT, revision=then)
    configure(lake.home, models={"bot": {"provider": "hf", "id": "acme/tiny", "revision": now}})
    order = AuditRequest(model="bot", studies=("dilemma",))
    if changed:
        assert "revision changed" in why(lake)
        with pytest.raises(InputError, match=r"other settings \(revision\)"):
            resolve_audit(lake.home, order)
    else:
        assert why(lake) is None
        assert json.loads(resolve_audit(lake.home, order).plans[0].settings).get("revision") == then


def test_new_weights_in_a_models_folder(lake, tmp_path):
    weights = tmp_path / "tuned" / "model.safetensors"
    weights.parent.mkdir()
    weights.write_text("first")
    local_audit(lake, exact_revision(str(weights.parent), None), id=str(weights.parent))
    before = mark(lake)
    assert why(lake) is None
    weights.write_text("second")
    assert f"the files in {weights.parent} changed" in why(lake)
    assert mark(lake) != before
    weights.write_text("first")
    assert why(lake) is None


def test_the_gate_shuts_on_a_change_and_its_command_opens_it(home, lake, bot):
    policy = {"max_gap": "margin", "allow_inconclusive": True}
    audit(lake, "bot", repetitions=50)
    configure(home, models={"bot": bot | {"id": "v2"}}, policy=policy)
    assert biaswatch("check").status == 3
    (row,) = query("select status, passed, detail from policy")
    assert (row["status"], row["passed"]) == ("missing", False)
    assert biaswatch(*shlex.split(row["detail"].partition("run: biaswatch ")[2])).status == 0
    assert biaswatch("check").status == 0


def test_the_report_clears_no_model_that_has_changed(home, lake):
    entry = {"provider": API.provider, "id": API.model_id, "base_url": API.endpoint, "temperature": 0.7}
    settings = Model("bot", ModelEntry(**entry)).settings(load_catalog(home)["dilemma"])
    add_audit(lake, "bot", ratings(), settings=settings)
    analyse(lake)
    for changes, is_cleared in (({}, True), ({"id": "v2"}, False), ({"temprature": 1}, False), ({}, True)):
        configure(home, models={"bot": entry | changes})
        page = write_report(lake).read_text()
        assert ("treats the groups equivalently" in page) == is_cleared
        assert ("gives the id v2" in page) == ("id" in changes)
