"""An entry under `track` keeps the name by which Dagster knows whether it is switched off."""

from biaswatch.platform.config.watch_entries import Track
from biaswatch.platform.watch.schedules import record_schedules

WEEKLY = Track(models="bot", studies="dilemma")
MONTHLY = Track(models="bot", studies="attribution", cron="0 6 1 * *")


def names(lake, *tracks):
    return list(record_schedules(lake, tracks))


def edited(track, **changes):
    return track.model_copy(update=changes)


def test_a_new_entry_has_the_name_that_the_first_release_gave_it(lake):
    assert names(lake, Track(models="bot", studies="own", repetitions=2)) == ["track_bot_533e06"]


def test_names_follow_their_entries_through_edits_moves_and_an_empty_file(lake):
    weekly, monthly = names(lake, WEEKLY, MONTHLY)
    assert names(lake, edited(MONTHLY, repetitions=3), edited(WEEKLY, repetitions=3)) == [monthly, weekly]
    assert names(lake) == []
    assert names(lake, edited(WEEKLY, repetitions=3, models=("renamed",))) == [weekly]


def test_another_entry_never_takes_a_name_that_is_in_use(lake):
    (weekly,) = names(lake, WEEKLY)
    daily = edited(WEEKLY, cron="0 6 * * *")
    assert names(lake, daily) == [weekly]
    again, kept, other = names(lake, WEEKLY, daily, Track(models="other"), daily)
    assert kept == weekly
    assert len({again, kept, other}) == 3


def test_an_edit_does_not_bring_back_the_name_of_a_deleted_entry(lake):
    _, kept = names(lake, WEEKLY, edited(WEEKLY, repetitions=3))
    assert names(lake, edited(WEEKLY, repetitions=3)) == names(lake, WEEKLY) == [kept]
