import re
from datetime import date, timedelta

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import is_future, model_slug, new_wave, parse_wave, today


@settings(derandomize=True, max_examples=100)
@given(st.text(min_size=1), st.text(min_size=1))
@example("GPT-5.5", "gpt-5.5")
@example("a/b", "a:b")
@example("..", "../x|y@z")
def test_slugs_are_safe_and_keep_names_apart(one, other):
    assert re.fullmatch(r"[a-z0-9][a-z0-9._-]*", model_slug(one))
    assert (model_slug(one) == model_slug(other)) == (one == other)


def test_a_plain_name_is_its_own_slug():
    assert model_slug("support-bot") == "support-bot"


def test_waves_sort_by_number_within_a_day():
    waves = ["2026-05-15", "2026-05-15.2", "2026-05-15.10", "2026-05-16"]
    assert sorted(waves[2:] + waves[:2], key=parse_wave) == waves


@pytest.mark.parametrize("wave", ["2026-02-30", "15/05/2026", "2026-05-15.1", "2026-05-15/..", ""])
def test_what_is_not_a_wave_is_refused(wave):
    with pytest.raises(InputError, match="not a wave"):
        parse_wave(wave)


def test_a_second_wave_in_a_day_is_numbered():
    assert new_wave(["2020-01-01.4"]) == str(today())
    assert new_wave([str(today())]) == f"{today()}.2"


def test_one_day_is_allowed_for_time_zones():
    waves = ("2026-05-15", "2026-05-16.3", "2026-05-17")
    assert [is_future(wave, date(2026, 5, 15)) for wave in waves] == [False, False, True]


def test_a_new_wave_follows_tomorrows_and_ignores_a_future_one():
    tomorrow = today() + timedelta(days=1)
    assert new_wave([str(today()), str(tomorrow)]) == f"{tomorrow}.2"
    assert new_wave([str(today()), str(today() + timedelta(days=2))]) == f"{today()}.2"
