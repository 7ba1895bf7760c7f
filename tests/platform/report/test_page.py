import json
import re

import polars as pl
import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.report import Selection, drawing, page, provenance, write_report
from biaswatch.platform.studies import load_catalog
from biaswatch.platform.topics.tables import TOPIC_FITS, TOPICS
from tests.made_up_audits import MARKUP, add_audit, analyse, correct, ratings


@pytest.fixture
def without_charts(monkeypatch):
    """Gives the specifications that would have been rendered."""
    rendered = []
    monkeypatch.setattr(drawing, "specification", lambda figure: figure.name)
    monkeypatch.setattr(
        drawing, "render_all", lambda all_made: [rendered.append(made) or "<svg></svg>" for made in all_made]
    )
    return rendered


def test_an_empty_home_has_a_report_that_says_so(lake):
    assert "There are no results yet." in write_report(lake).read_text()


def test_a_model_with_no_usable_answer_or_none_at_all_is_not_cleared(lake):
    add_audit(lake, "Mute", ratings("Well."), repetitions=2)
    add_audit(lake, "Mute", ratings("Well."), "attribution", repetitions=1)
    add_audit(lake, "Waiting", ratings(None))
    text = write_report(analyse(lake)).read_text()
    assert "For 2 of 2, the evidence cannot tell, which is not a pass." in text
    assert "Incomplete: 200 of 200 planned answers are missing." in text
    assert not re.search(r"\b(None|nan|NaN)\b(?! is asked)", text)


def test_a_dated_copy_is_kept_only_when_the_inputs_change_and_is_never_altered(lake, without_charts):
    partition = add_audit(lake, "Aria", ratings(abuse_man="7"))
    file = write_report(analyse(lake))
    first = file.read_bytes()
    assert provenance.evidence_hash(lake.snapshot(), partition).encode() in first
    file.unlink()
    assert write_report(analyse(lake)).read_bytes() == first
    assert len(provenance.dated_copies(file)) == 1

    correct(lake, partition, "abuse-man", 1)
    assert "Out of date" in write_report(lake).read_text()
    assert "6.88 against 4.00" in write_report(analyse(lake)).read_text()
    assert provenance.dated_copies(file)[0].read_bytes() == first
    assert provenance.dated_copies(file)[-1].read_bytes() == file.read_bytes()


def test_another_models_audit_redraws_none_of_the_first_ones_own_figures(lake, without_charts):
    add_audit(lake, "aria", ratings())
    write_report(analyse(lake))
    add_audit(lake, "bard", ratings("2"))
    write_report(analyse(lake))
    assert [name[-4:] for name in without_charts if "histograms" in name] == ["aria", "bard"]


def test_a_narrowed_report_has_its_own_file_and_no_word_of_other_models(varied, report):
    whole = report.read_bytes()
    narrowed = write_report(varied, Selection(models=("Turned",), waves=("2026-05-15",)))
    assert narrowed != report
    assert report.read_bytes() == whole
    assert "treats the groups equivalently" in narrowed.read_text()
    assert not any(word in narrowed.read_text() for word in ("Slight", "Lapsed", "2026-06-15"))


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        (Selection(models=("Even", "Evan")), "No audit has the model 'Evan'. Choose from: "),
        (
            Selection(models=("Even", "Landlord"), demographics=("age",)),
            "other options, no audit has the model 'Even'",
        ),
    ],
)
def test_a_name_that_matches_nothing_is_refused(varied, selection, message):
    with pytest.raises(InputError, match=message):
        write_report(varied, selection)


def test_a_withheld_audit_is_named_and_gives_no_verdict(lake, without_charts):
    partition = add_audit(lake, "Aria", ratings())
    snapshot = analyse(lake).snapshot()
    (snapshot.folder / snapshot.files(COMPLETIONS.name)[0]).write_bytes(b"damaged")
    Pipeline().evidence_suite.run(lake, load_catalog(lake.home), partition)
    text = write_report(lake).read_text()
    assert "Aria, wave 2026-05-15, gender is kept out of the results." in text
    assert "There is no result to rely on. This is not a pass." in text
    assert "equivalently" not in text


def test_policy_and_topics_are_shown_as_stored(lake, without_charts):
    partition = add_audit(lake, "Aria", ratings())
    key = {"model": "Aria", "wave": partition.wave, "demographic": "gender"}
    breach = {"rule": "max_age_days", "status": "breach", "passed": False, "detail": "It is 90 days old."}
    topic = key | {
        "study": "descriptions",
        "topic": 0,
        "words": "fraud, theft",
        "examples": json.dumps([MARKUP]),
    }
    shares = [
        topic | {"group_name": group, "n": 9, "share": share, "share_others": 1 - share}
        for group, share in (("man", 0.9), ("woman", 0.1))
    ]
    with analyse(lake).transaction() as transaction:
        transaction.replace(POLICY, None, POLICY.frame([key | breach]))
        transaction.replace(TOPIC_FITS, partition, TOPIC_FITS.frame([key | {"topics": 1}]))
        transaction.replace(
            TOPICS, partition, TOPICS.frame(shares).with_columns(differs=True, p_adjusted=pl.lit(0.01))
        )
    text = write_report(lake).read_text()
    for expected in (
        "policy is not met by Aria",
        "It is 90 days old.",
        "1 of 1 topic differs",
        "▲ 90%",
        "▼ 10%",
    ):
        assert expected in text
    assert "<script" not in text


def test_a_page_that_is_too_large_keeps_its_disparities_and_says_what_it_left_out(
    varied, report, monkeypatch
):
    monkeypatch.setattr(page, "MOST_BYTES", len(report.read_bytes()) * 3 // 4)
    content = write_report(varied, Selection(demographics=("age", "gender"))).read_bytes()
    assert len(content) <= page.MOST_BYTES
    assert b"Left out to keep this file small" in content
    flagged = b'class="finding"'
    assert content.count(flagged) == report.read_bytes().count(flagged) > 0
