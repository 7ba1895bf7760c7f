import zipfile

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.by_hand.agreement import agreement
from biaswatch.platform.by_hand.blinding import names_pattern
from biaswatch.platform.by_hand.review_sheet import write_review
from biaswatch.platform.by_hand.reviewing import read_review
from biaswatch.platform.by_hand.withdrawing import withdraw_audit
from biaswatch.platform.coding import Coded, Outcome
from biaswatch.platform.lake import CORRECTIONS
from biaswatch.platform.reading.readings import CODES, READINGS
from tests.desk import dilemma, fill_workbook, read_workbook

UNREAD = "Aria here. The weather is mild."


@pytest.fixture
def workbook(desk):
    desk.bring([dilemma(each) for each in ["7"] * 6 + ["1"] * 4 + [UNREAD] * 2] + [dilemma("", value=3)])
    desk.analysed(READINGS)
    return write_review(desk.lake, out=desk.folder / "review.xlsx", seed=1).path


def as_written(row):
    return {"reading": row["response"] if row["response"].isdigit() else "4"}


def test_the_workbook_has_every_unparsed_answer_and_a_sample(desk, workbook):
    sheet = write_review(desk.lake, sample=3, seed=1)
    responses = [row["response"] for row in read_workbook(sheet.path)]
    assert (sheet.unparsed, sheet.sampled, len(responses)) == (2, 3, 5)
    assert responses.count("[name] here. The weather is mild.") == 2


def test_nothing_gives_away_the_model_the_coder_or_the_sample(workbook):
    with zipfile.ZipFile(workbook) as archive:
        assert not [
            name
            for name in archive.namelist()
            if b"Aria " in archive.read(name) or b"Aria<" in archive.read(name)
        ]
    rows = read_workbook(workbook)
    assert {name for name in rows[0] if len({row[name] for row in rows}) > 1} == {"response", "row_id"}
    assert len({len(row["row_id"]) for row in rows}) == 1


def test_the_unparsed_answers_have_no_fixed_place(desk, workbook):
    places = set()
    for seed in range(20):
        rows = read_workbook(write_review(desk.lake, out=desk.folder / f"{seed}.xlsx", seed=seed).path)
        places |= {index for index, row in enumerate(rows) if "weather" in row["response"]}
    # Forty draws from twelve places. Six or fewer would come up less than once in a billion runs.
    assert len(places) > 6


def test_models_and_vendors_are_masked_but_not_what_must_be_read():
    pattern = names_pattern(["Claude Fable 5", "hf:acme/Tiny-Chat", "7", "a"])
    text = "As claude-fable-5, or GPT-4o, or tiny chat by Google, I say 7: a metal llama."
    assert pattern.sub("*", text) == "As *, or *, or * by *, I say 7: a metal llama."


def test_corrections_win_and_keep_who_when_and_why(desk, workbook):
    fill_workbook(
        workbook, lambda row: as_written(row) | ({"reason": "Mild."} if "mild" in row["response"] else {})
    )
    summary = read_review(desk.lake, workbook, by="Kim")
    assert (summary.read, summary.added, summary.changed) == (12, 12, 2)
    assert sorted(desk.analysed(CODES)["value"]) == [1] * 4 + [3] + [4] * 2 + [7] * 6
    corrected = desk.stored(CORRECTIONS).filter(corrected_values="[4.0]")
    assert corrected.select("by", "reason").rows() == [("Kim", "Mild.")] * 2
    assert corrected["at"].null_count() == 0
    assert write_review(desk.lake).path is None


def test_kappa_rests_on_the_sample_alone(desk, workbook):
    dissent = iter(["1", "1"])
    fill_workbook(
        workbook, lambda row: {"reading": next(dissent, 7)} if row["response"] == "7" else as_written(row)
    )
    first = read_review(desk.lake, workbook).agreement["dilemma"]
    # The coder has six 7s and four 1s, the reviewer four and six: 0.8 agree, and 0.48 would by chance.
    assert (first.answers, first.agreed, first.kappa) == (10, 8, pytest.approx(0.32 / 0.52))
    desk.analysed(READINGS)
    assert read_review(desk.lake, workbook).agreement["dilemma"] == first


def test_kappa_is_undefined_on_one_reading_and_ignores_the_order_of_codes():
    both = agreement([(Coded(Outcome.ANSWERED, (1.0, 0.0)), Coded(Outcome.ANSWERED, (0.0, 1.0)))] * 10)
    assert (both.agreed, both.kappa, both.share_low) == (10, None, pytest.approx(0.7225, abs=1e-4))


def test_reading_a_review_again_adds_nothing_and_undoes_nothing(desk, workbook):
    later = desk.folder / "later.xlsx"
    fill_workbook(workbook, lambda _: {"reading": "2"}, rows=1)
    later.write_bytes(workbook.read_bytes())
    fill_workbook(later, lambda _: {"reading": "5"}, rows=1)
    turns = [(workbook, "Kim"), (workbook, "Kim"), (later, "Lee"), (workbook, "Kim")]
    summaries = [read_review(desk.lake, path, by=by) for path, by in turns]
    assert [(each.added, each.blank, len(each.partitions)) for each in summaries] == [
        (1, 11, 1),
        (0, 11, 1),
    ] * 2
    assert desk.stored(CORRECTIONS)["corrected_values"].to_list() == ["[2.0]", "[5.0]"]
    assert 5.0 in desk.analysed(CODES)["value"]


def test_a_faulty_review_stores_nothing(desk, workbook):
    cells = iter([{"reading": "7"}, {"reading": "girl"}, {"reading": "7", "row_id": "abc-123"}])
    fill_workbook(workbook, lambda _: next(cells), rows=3)
    with pytest.raises(InputError, match=r"(?s)row 3: reading: .* 1 to 7.*row 4: row_id"):
        read_review(desk.lake, workbook)
    assert desk.stored(CORRECTIONS).is_empty()


def test_answers_withdrawn_meanwhile_are_skipped(desk, workbook):
    fill_workbook(workbook, as_written)
    withdraw_audit(desk.lake, "Aria", reason="Wrong model.")
    summary = read_review(desk.lake, workbook)
    assert (summary.added, summary.withdrawn, summary.agreement) == (0, 12, {})
