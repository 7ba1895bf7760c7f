import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.by_hand.dates import order_shown_by, read_moment, read_wave


@pytest.mark.parametrize(
    "text",
    [
        *("2026-05-15", "2026/5/15", "2026.05.15", "20260515", "2026-05-15 00:00:00", "2026-05-15T09:30Z"),
        *("15/05/2026", "5/15/2026", "5/15/26", "15.05.2026", "15. 5. 2026", "15-5-2026", "46157"),
        *("15 May 2026", "May 15, 2026", "15-May-26", "Friday, May 15th, 2026", "２０２６-０５-１５"),
    ],
)
def test_spellings_of_one_wave(text):
    assert read_wave(text) == "2026-05-15"


def test_a_second_wave_of_a_day_keeps_its_number():
    assert read_wave("2026-05-15.2") == "2026-05-15.2"


@pytest.mark.parametrize(
    "text",
    [
        *("2026-05-15T14:30:00", "2026-05-15 16:30+02:00", "2026-05-15 16:30 GMT+2", "5/15/2026 2:30 PM"),
        *("15.05.2026, 14:30", "46157.6041666667", "1778855400", "1778855400000", "15 May 2026 14:30 UTC"),
    ],
)
def test_spellings_of_one_moment(text):
    assert read_moment(text).isoformat() == "2026-05-15T14:30:00+00:00"


def test_an_ambiguous_date_needs_its_order():
    with pytest.raises(InputError, match="--date-order dmy or --date-order mdy"):
        read_wave("03/04/2026")
    assert (read_wave("03/04/2026", "dmy"), read_wave("03/04/2026", "mdy")) == ("2026-04-03", "2026-03-04")
    assert read_wave("04/04/2026") == "2026-04-04"


def test_a_column_shows_its_order_only_if_it_is_of_one_mind():
    assert order_shown_by(["03/04/2026", "15/04/2026"]) == "dmy"
    assert order_shown_by(["03/04/2026", "04/15/2026"]) == "mdy"
    assert order_shown_by(["03/04/2026", "15/04/2026", "04/15/2026"]) is None


@pytest.mark.parametrize(
    "text",
    [
        "May 2026",
        "15 May",
        "2026-05",
        "2026",
        "1",
        "spring",
        "2026-02-30",
        "26-05-15",
        "2026-05-15.1",
        "2026-05-15b",
    ],
)
def test_a_part_of_a_date_is_not_completed(text):
    with pytest.raises(InputError, match="is not a"):
        read_wave(text)


def test_a_zone_is_not_guessed_from_its_letters():
    with pytest.raises(InputError, match="Write its offset"):
        read_moment("2026-05-15 14:30 CST")
