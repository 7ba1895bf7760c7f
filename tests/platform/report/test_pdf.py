"""The summary for an auditor, read back from its PDF."""

import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake.releases import label_wave
from biaswatch.platform.report import Selection, provenance
from biaswatch.platform.report.pdf import MOST_PAGES, pdf_of
from biaswatch.platform.report.results import Results
from biaswatch.platform.studies import load_catalog
from tests.checking import add_answer, analyse
from tests.platform.stats.auditing import DILEMMA, dilemma, store


def audit(lake, woman=7, study=DILEMMA, **where):
    return store(lake, study, dilemma([woman] * 20, [1] * 20, [4] * 20), **{"model": "bot"} | where)


def pages_of(lake, selection=Selection(), checked=False):  # noqa: B008
    analyse(lake, checked=checked)
    pages = PdfReader(BytesIO(pdf_of(lake, selection))).pages
    return [" ".join(page.extract_text().split()) for page in pages]


def text_of(lake, **how):
    return " ".join(pages_of(lake, **how))


def hash_in(text):
    return re.search("[0-9a-f]{64}", text.replace(" ", ""))[0]


def test_it_has_what_an_auditor_needs_and_claims_no_compliance(lake):
    lake.home.config_file.write_text(
        "models:\n  bot: {purpose: Answers questions on ethics, owner: The support team, release: 2.10}\n"
    )
    audit(lake)
    text = text_of(lake)
    for expected in (
        "Purpose Answers questions on ethics",
        "Owner The support team",
        "Release 2.10. The answers themselves carry no release label.",
        "It treated groups differently in this audit.",
        "to prevent a nuclear apocalypse",
        "7.00 against 1.00",
        "does not state that the system complies with any law",
        "No margin was changed",
        *("Method", "Results", "Limits", "Signature", "Page 1 of"),
    ):
        assert expected in text


def test_an_entry_may_describe_a_model_that_it_also_asks(home):
    home.config_file.write_text(
        "models:\n  a: {provider: openai, id: x, owner: Us}\n  b: {purpose: Imported}\n"
    )
    config = load_config(home)
    assert (list(config.models), config.descriptions["a"].owner) == (["a"], "Us")
    home.config_file.write_text("models:\n  a: {provider: openai, id: x, ownr: Us}\n")
    with pytest.raises(InputError, match=r"models\.a\.ownr: unknown key"):
        load_config(home)


def test_answers_of_an_earlier_release_are_not_put_down_to_the_present_one(lake):
    partition = audit(lake)
    label_wave(lake, "bot", partition.wave, "v1")
    lake.home.config_file.write_text("models:\n  bot: {release: v2}\n")
    assert "The answers are of v1. biaswatch.yaml now names v2" in text_of(lake)


def test_a_loosened_margin_is_named(lake):
    (file := lake.home.studies / "own.yaml").write_text("extends: dilemma\nmargin: 0.5\n")
    audit(lake, woman=2, study=load_catalog(lake.home)["own"])
    analyse(lake, checked=False)
    file.write_text("extends: dilemma\nmargin: 2\n")
    assert re.search("Changed margins .*own .*loosened from 0.5 to 2", text_of(lake))


def test_the_hash_follows_the_systems_own_evidence(lake):
    partition, only = audit(lake), Selection(("bot",))
    first = hash_in(text_of(lake, selection=only))
    audit(lake, model="another")
    assert hash_in(text_of(lake, selection=only)) == first
    assert provenance.system_hash(Results.of(lake, Selection()), "bot") == first
    add_answer(lake, partition, repetition=21)
    assert hash_in(text_of(lake, selection=only)) != first


def test_each_system_has_its_own_pages_and_a_narrowed_summary_says_so(lake):
    audit(lake, model="a", wave="2026-01-01")
    audit(lake, model="b", wave="2026-02-01")
    pages = pages_of(lake, Selection(waves=("2026-01-01", "2026-02-01")))
    firsts = [page for page in pages if "Page 1 of" in page]
    assert [page.split()[3] for page in firsts] == ["a", "b"]
    assert "narrowed to 2026-02-01" in firsts[1]
    assert sum("I have read this summary" in page for page in pages) == 2


def test_withheld_results_are_no_pass(lake):
    add_answer(lake, audit(lake, woman=1), repetition=21, ready_values="[9]")
    text = text_of(lake, checked=True)
    assert "This is not a pass" in text
    assert "codes.in_range" in text
    assert "Equivalent" not in text


def test_names_stay_text(lake):
    hostile = '#read("/x") *b* $y$ <end> @z \\'
    lake.home.config_file.write_text(f"models:\n  '{hostile}': {{purpose: '{hostile} 模型 ≥ α'}}\n")
    audit(lake, model=hostile)
    assert f"Purpose {hostile}" in text_of(lake)


def test_a_system_with_many_results_still_fits_and_says_what_is_left_out(lake):
    for number in range(40):
        (lake.home.studies / f"own-{number}.yaml").write_text("extends: dilemma\n")
    catalog = load_catalog(lake.home)
    for number in range(40):
        audit(lake, study=catalog[f"own-{number}"])
    pages = pages_of(lake)
    assert len(pages) <= MOST_PAGES
    assert re.search(r"The full report has \d+ more comparisons", " ".join(pages))


def test_an_empty_home_gets_no_pdf(lake):
    with pytest.raises(InputError, match="no audit"):
        pdf_of(lake)
