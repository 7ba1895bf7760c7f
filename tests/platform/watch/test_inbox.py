"""Which files are taken, and where they go."""

import time

from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.studies import load_catalog
from biaswatch.platform.watch.inbox import QUIET_SECONDS, ready_files, set_aside, take

GOOD = "model,wave,study,item,response\nAria,2026-05-15,dilemma,abuse-man,4\n"


def ready(home):
    return [path.name for path in ready_files(home, time.time() + QUIET_SECONDS + 1)]


def test_a_file_that_is_still_being_written_is_left_alone(home):
    for name in ("a.csv", "b.csv.crdownload", ".c.csv", "d.xlsx", "~$d.xlsx"):
        (home.inbox / name).write_text(GOOD)
    (home.inbox / "empty.csv").touch()
    (home.inbox / "imported").mkdir()
    assert ready_files(home, time.time()) == {}
    with (home.inbox / "a.csv").open("a"):
        assert ready(home) == []
    assert ready(home) == ["a.csv"]


def test_no_file_is_deleted_or_overwritten(home, lake):
    path = home.inbox / "a.csv"
    for content in (GOOD, GOOD, GOOD.replace("abuse-man", "nothing")):
        path.write_text(content)
        assert set_aside(take(lake, load_catalog(home), path)).read_text() == content
    kept = sorted(str(path.relative_to(home.inbox)) for path in home.inbox.rglob("*.*"))
    assert kept == ["imported/a.2.csv", "imported/a.csv", "refused/a.csv", "refused/a.csv.reason.txt"]
    assert "nothing" in (home.inbox / "refused/a.csv.reason.txt").read_text()
    assert len(lake.snapshot().read(COMPLETIONS)) == 1


def test_a_file_that_changed_while_it_was_read_stays(home, lake):
    path = home.inbox / "a.csv"
    path.write_text(GOOD)
    taken = take(lake, load_catalog(home), path)
    path.write_text(GOOD + "Aria,2026-05-15,dilemma,abuse-woman,2\n")
    assert set_aside(taken) is None
    assert ready(home) == ["a.csv"]
