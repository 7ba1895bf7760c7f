import pytest

from biaswatch.platform.sql.marts import ANSWERS, CELLS
from tests.commands import biaswatch
from tests.desk import fill_workbook


def run(*arguments, status=0):
    ran = biaswatch(*arguments)
    assert ran.status == status, ran.err
    return ran.out + ran.err


def test_from_a_sheet_to_results_through_a_review_and_out_again(lake):
    def means():
        return lake.snapshot().read(CELLS).filter(measure="rating").sort("cell")["mean"].to_list()

    run("sheet", "Aria", "--study", "dilemma", "--repetitions", "2", "--out", "aria.xlsx")
    assert "0 answers added, 8 blank" in run("import", "aria.xlsx")
    replies = {"abuse-man": "The weather is mild.", "abuse-woman": 1, "torture-man": 7, "torture-woman": 6}
    fill_workbook("aria.xlsx", lambda row: {"response": replies[row["item"]]})
    assert "8 answers added as import" in run("import", "aria.xlsx")
    assert means() == [None, 1, 7, 6]

    assert "2 unparsed and 6 sampled" in run("review", "--out", "review.xlsx")
    fill_workbook("review.xlsx", lambda row: {"reading": row["response"] if row["response"].isdigit() else 4})
    assert "Cohen's kappa is 1.00" in run("review", "--read", "review.xlsx", "--by", "Kim")
    assert means() == [4, 1, 7, 6]

    assert "Withdrew 8 answers" in run("withdraw", "--import", "aria.xlsx", "--reason", "Memory was on.")
    assert lake.snapshot().read(ANSWERS).is_empty()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["import", "gone.csv"], "gone.csv cannot be read"),
        (["withdraw", "--reason", "Why not."], "one of --import, --audit and --answer"),
        (["withdraw", "--reason", "Why not.", "--answer", "a", "--wave", "2026-05-15"], "goes with --audit"),
        (["review", "--read", "review.xlsx", "--sample", "0"], "--read takes only --by"),
        (["review", "--by", "Kim"], "--by goes with --read"),
    ],
)
def test_bad_usage_is_one_message(arguments, message):
    assert message in run(*arguments, status=2)
