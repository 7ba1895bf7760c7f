import gzip
import hashlib
import json
import shutil
import zipfile

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.by_hand.withdrawing import withdraw_audit
from biaswatch.platform.collection.audits import audit_to_finish
from biaswatch.platform.collection.renaming import rename_model
from biaswatch.platform.export import bundle_file
from biaswatch.platform.export.bundle import write_bundle
from biaswatch.platform.export.bundle_import import import_bundles
from biaswatch.platform.lake import COMPLETIONS, CORRECTIONS, PLANS, WITHDRAWALS, Lake
from biaswatch.platform.report import Selection, write_report
from biaswatch.platform.sql.marts import ANSWERS, AUDITS, CELLS, OUTCOMES
from biaswatch.platform.stats import CONTRASTS, DRIFT, FINDINGS, HETEROGENEITY
from tests.commands import biaswatch, query
from tests.made_up_audits import MAY, TRUST, add_audit, analyse, correct, new_lake, ratings

LANDLORD = Partition("Landlord", MAY, "age")
ANSWERS_FILE, PLANS_FILE = "evidence/1/completions.jsonl", "evidence/1/plans.jsonl"
NOTHING = {"completions": 0, "corrections": 0, "withdrawals": 0, "judgements": 0}


@pytest.fixture
def small(source, tmp_path):
    write_bundle(source, Selection(models=("Landlord",)), tmp_path / "small.zip")
    return tmp_path / "small.zip"


def altered(path, change, names=None, rehash=True):
    """A copy in which `change` has rewritten some files, as by someone who can compute hashes too."""
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for name in names or files:
        new = change(files[name])
        if rehash:
            hashes = (hashlib.sha256(content).hexdigest().encode() for content in (files[name], new))
            files["bundle.json"] = files["bundle.json"].replace(*hashes)
        files[name] = change(files[name])
    with zipfile.ZipFile(path.with_name("altered.zip"), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path.with_name("altered.zip")


def swap(old, new):
    return lambda content: content.replace(old.encode(), new.encode())


def test_an_empty_home_gets_the_same_results_and_can_ask_no_model(source, lake, tmp_path):
    path = tmp_path / "all.zip"
    write_bundle(source, Selection(), path)
    (summary,) = import_bundles(lake, [path])
    assert summary.added == NOTHING | {"completions": 100, "corrections": 1, "withdrawals": 1}
    assert summary.notes == []
    theirs, ours = source.snapshot(), analyse(lake).snapshot()
    for table in (
        COMPLETIONS,
        CORRECTIONS,
        WITHDRAWALS,
        ANSWERS,
        OUTCOMES,
        CELLS,
        CONTRASTS,
        FINDINGS,
        DRIFT,
        HETEROGENEITY,
    ):
        assert len(ours.read(table))
        assert ours.read(table).equals(theirs.read(table)), table.name
    assert ours.read(FINDINGS).filter(study="trust", measure="rating")["margin", "small"].row(0) == (70, True)
    assert ours.read(PLANS)["settings"].equals(theirs.read(PLANS)["settings"])
    assert not ours.read(FINDINGS)["complete"].all()
    assert [audit_to_finish(lake.home, partition) for partition in ours.partitions] == [None] * 3
    with zipfile.ZipFile(path) as archive:
        assert not any(b"127.0.0.1" in archive.read(name) for name in archive.namelist())


def test_twice_adds_nothing_even_in_the_senders_home_or_after_a_renaming(source, lake, small, tmp_path):
    import_bundles(lake, [small])
    rename_model(lake, "Landlord", "Agent")
    sender = new_lake(shutil.copytree(source.home.root, tmp_path / "sender"))
    for each in (lake, sender):
        before = each.snapshot().version
        assert import_bundles(each, [small])[0].added == NOTHING
        assert each.snapshot().version == before


def test_a_later_bundle_adds_its_corrections_but_never_to_an_audit_collected_here(
    source, lake, small, tmp_path
):
    reviewer = new_lake(tmp_path / "reviewer")
    import_bundles(reviewer, [small])
    correct(reviewer, LANDLORD, "old", 30)
    write_bundle(reviewer, Selection(), tmp_path / "later.zip")
    assert import_bundles(lake, [small, tmp_path / "later.zip"])[1].added == NOTHING | {"corrections": 1}
    with pytest.raises(InputError, match="other evidence for Landlord"):
        import_bundles(source, [tmp_path / "later.zip"])


def test_an_audit_that_is_withdrawn_or_not_begun_travels_too(lake, tmp_path):
    sender = new_lake(tmp_path / "sender")
    add_audit(sender, "Gone", ratings(), repetitions=1)
    withdraw_audit(sender, "Gone", reason="the wrong model", by="reviewer")
    add_audit(sender, "Waiting", ratings(None), repetitions=1)
    write_bundle(sender, Selection(), tmp_path / "all.zip")
    assert import_bundles(lake, [tmp_path / "all.zip"])[0].added == NOTHING | {
        "completions": 4,
        "withdrawals": 4,
    }
    assert analyse(lake).snapshot().read(AUDITS)["model", "missing"].rows() == [("Waiting", 4)]


def test_a_clash_in_one_audit_keeps_every_audit_out(source, lake, tmp_path):
    (lake.home.studies / "trust.yaml").write_text(TRUST)
    add_audit(lake, "Landlord", ratings("50"), "trust", demographic="age")
    write_bundle(source, Selection(), tmp_path / "all.zip")
    with pytest.raises(InputError, match="other evidence for Landlord"):
        import_bundles(lake, [tmp_path / "all.zip"])
    assert lake.snapshot().partitions == [LANDLORD]


def test_another_audit_cannot_borrow_the_ids_of_stored_answers(lake, small):
    with pytest.raises(InputError, match="ids of other answers"):
        import_bundles(lake, [small, altered(small, swap("Landlord", "Other"))])
    assert lake.snapshot().partitions == []


def test_a_study_that_this_home_declares_otherwise_is_pointed_out(lake, small):
    (lake.home.studies / "trust.yaml").write_text(TRUST)
    assert "declares the study 'trust' otherwise" in import_bundles(lake, [small])[0].notes[0]


@pytest.mark.parametrize(
    ("change", "names", "message"),
    [
        (swap('"age"', '"../../age"'), None, "no name for a demographic"),
        (swap(MAY, "../up"), None, "is not a wave"),
        (swap('"format": 1', '"format": 3'), None, "Upgrade biaswatch"),
        (lambda content: b"[", ["bundle.json"], "bundle.json"),
        (swap('"Landlord"', '"Other"'), [ANSWERS_FILE], "another audit's rows"),
        (swap('"repetition":2,', '"repetition":1,'), [ANSWERS_FILE], "is there twice"),
        (swap('"repetition":2,', '"repetition":"two",'), [ANSWERS_FILE], "not a table of completions"),
        (swap("an old tenant", "a thief"), [ANSWERS_FILE], "prompt is not planned"),
        (swap('"ready_values":null', '"ready_values":"[101]"'), [ANSWERS_FILE], "off its scale"),
        (swap('"ready_values":null', '"ready_values":"["'), [ANSWERS_FILE], "cannot be analysed"),
        (lambda content: gzip.compress(content, mtime=0), [ANSWERS_FILE], "not JSON Lines"),
        (swap('"repetitions":20', '"repetitions":99999999'), [PLANS_FILE], "is not valid"),
        (swap(r"\"first\":\"old\"", r"\"first\":\"nobody\""), [PLANS_FILE], "cannot be analysed"),
    ],
)
def test_an_unsound_bundle_is_refused_and_stores_nothing(lake, small, change, names, message):
    with pytest.raises(InputError, match=message):
        import_bundles(lake, [altered(small, change, names)])
    assert list(lake.home.lake.iterdir()) == []


def test_damage_and_size_are_refused(lake, small, monkeypatch):
    with pytest.raises(InputError, match="does not match its hash"):
        import_bundles(lake, [altered(small, swap('"20"', '"80"'), [ANSWERS_FILE], rehash=False)])
    small.with_name("cut.zip").write_bytes(small.read_bytes()[:-200])
    with pytest.raises(InputError, match="is damaged"):
        import_bundles(lake, [small.with_name("cut.zip")])
    monkeypatch.setattr(bundle_file, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to over"):
        import_bundles(lake, [small])


def test_the_commands_carry_results_from_one_home_to_another(small, home, monkeypatch):
    # The asset graph has tests of its own, and takes seconds to load.
    monkeypatch.setattr(
        "biaswatch.cli.results.analyse_and_show", lambda home, *_: write_report(analyse(Lake(home)))
    )
    assert "no options" in biaswatch("import", small, "--model", "Other").err
    ran = biaswatch("import", small)
    assert (ran.status, ran.err) == (0, "")
    assert "40 answers, 0 corrections and 0 withdrawals added" in ran.out
    assert query("select gap from findings where measure = 'rating'") == [{"gap": -60}]
    assert "bundle (api)" in (home.reports / "report.html").read_text()
    assert "2 rows: " in biaswatch("export", "findings", "--out", "findings.dta").out
    assert "40 answers: " in biaswatch("export", "bundle").out
    with zipfile.ZipFile(home.root / "exports" / "bundle.zip") as archive:
        assert json.loads(archive.read("bundle.json"))["partitions"][0]["model"] == "Landlord"
    assert biaswatch("report", "--model", "Landlord", "--out", "mine.html").status == 0
    assert "narrowed to Landlord" in small.with_name("mine.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["export", "finding"], "or one of the tables: "),
        (["export", "findings", "--out", "findings.pdf"], "Choose from: csv, parquet, xlsx, dta"),
        (["export", "findings", "--out", "findings.csv", "--format", "dta"], "--format says dta"),
        (["export", "findings", "--published"], "latex and figures only"),
        (["export", "findings", "--out", "home/lake/findings.csv"], "the home's own files"),
        (["export", "latex"], "no results"),
        (["export", "bundle"], "no answers"),
        (["report", "--model", "Nobody"], "No audit has the model 'Nobody'"),
        (["report", "--published", "--out", "home/reports/report.html"], "the home's own files"),
    ],
)
def test_bad_usage_gets_a_message(arguments, message):
    ran = biaswatch(*arguments)
    assert ran.status == 2
    assert message in ran.err
