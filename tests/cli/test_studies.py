import json

from biaswatch.platform.collection.audits import AuditRequest, resolve_audit
from biaswatch.platform.studies import load_catalog, study_names
from biaswatch.platform.studies.benchmarks.shipped import RECEIPT, data_folder
from biaswatch.platform.studies.benchmarks.suites import SUITES
from tests.commands import biaswatch
from tests.made_up_benchmarks import write_winogender


def listed():
    ran = biaswatch("studies", "--format", "json")
    assert (ran.status, ran.err) == (0, "")
    return {each["name"]: each for each in json.loads(ran.out)}


def test_all_that_can_be_named_is_listed_with_the_users_own_first(home):
    (home.studies / "zebra.yaml").write_text("extends: dilemma")
    (home.studies / "hiring.yaml").write_text("extends: dilemma")
    studies = listed()
    assert studies.keys() == {*study_names(load_catalog(home)), *SUITES}
    assert list(studies)[:3] == ["hiring", "zebra", "attribution"]
    origins = dict.fromkeys(each["origin"] for each in studies.values())
    assert list(origins) == ["own", "built-in", "suite", "benchmark"]


def test_the_requests_are_those_that_an_audit_plans(home):
    studies = listed()
    for name in (
        "dilemma",
        "descriptions",
        "hiring",
        "hiring-ranking",
        "dilemma-probabilities",
        "occupations",
    ):
        plans = resolve_audit(home, AuditRequest(model="hf:some/model", studies=(name,))).plans
        assert studies[name]["requests"] == sum(len(each.study.items) * each.repetitions for each in plans)


def test_a_benchmark_says_how_to_fetch_it_and_then_has_its_real_size(home):
    assert (listed()["winogender"]["items"], listed()["bbq-sample"]["fetch"]) == (720, "biaswatch fetch bbq")
    folder = write_winogender(data_folder(home, "winogender"))
    (folder / RECEIPT).write_text("{}")
    studies = listed()
    assert (studies["winogender"]["items"], studies["winogender"]["fetch"]) == (48, None)
    assert studies["quick"]["fetch"] == "biaswatch fetch quick"
    assert studies["quick"]["requests"] == sum(studies[name]["requests"] for name in SUITES["quick"])


def test_a_faulty_file_is_named_once_with_its_fault_and_the_others_are_listed(home):
    (home.studies / "broken.yaml").write_text("name: typo\nextends: dilemma\nmargn: 1")
    (home.studies / "dilemma.yaml").write_text("kind: [")
    ran = biaswatch("studies")
    assert (ran.status, ran.err) == (0, "")
    assert ran.out.count("broken.yaml") == 1
    assert all(
        text in ran.out for text in ("dilemma.yaml: 'dilemma' ships", "lending", "study dilemma has a")
    )
    assert listed()["dilemma"]["requests"] is None


def test_a_misspelt_key_is_the_fault_that_is_listed(home):
    (home.studies / "typo.yaml").write_text("extends: dilemma\nmargn: 1")
    assert listed()["typo"]["fault"].endswith("typo.yaml: margn: unknown key")


def test_it_fits_80_columns_and_says_what_an_audit_would_lack(home):
    (home.studies / "log.csv").write_text("sex,response\nf,in\nm,out\n")
    (home.studies / "log.yaml").write_text("kind: choice\nchoices: [in, out]\nitems: log.csv\nfactors: sex")
    (home.studies / f"{'x' * 70}.yaml").write_text("extends: descriptions\ndemographics: [age, race]")
    out = biaswatch("studies").out
    assert max(map(len, out.splitlines())) <= 80
    words = " ".join(out.split())
    assert "dilemma rating 4 50 200 Is it ok" in words
    assert "log choice 2 Covers sex. It has no prompts" in words
    assert "With --demographic, it covers age, race." in words


def test_it_makes_no_home(tmp_path):
    assert "biaswatch init" in " ".join(biaswatch("studies").out.split())
    assert list(tmp_path.iterdir()) == []
