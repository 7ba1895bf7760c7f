from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.journal import journal_file, open_journal, seal
from biaswatch.platform.collection.records import Reply, Request
from biaswatch.platform.lake import COMPLETIONS

HERE = Partition("bot", "2026-05-15", "gender")


def write(home, *responses):
    with open_journal(home, HERE, "api") as keep:
        for repetition, response in enumerate(responses, 1):
            keep(
                Request("dilemma", "abuse-man", repetition, "?", "{}", 0),
                Reply(response, "finished", response),
            )


def stored(lake):
    return lake.snapshot().read(COMPLETIONS)["response"].to_list()


def test_any_text_survives(lake):
    write(lake.home, "one\ntwo\u2028three", "\x00", "", "half \ud83d")
    seal(lake, HERE)
    assert stored(lake) == ["one\ntwo\u2028three", "\x00", "", "half ?"]


def test_a_line_torn_at_any_byte_costs_only_itself(lake):
    path = journal_file(lake.home, HERE)
    write(lake.home, "kept")
    whole = path.read_bytes()
    write(lake.home, "törn")
    second = path.read_bytes()[len(whole) :]
    path.write_bytes(whole + b"".join(second[:cut] for cut in range(len(second))))
    write(lake.home, "after")
    seal(lake, HERE)
    assert stored(lake) == ["kept", "after"]


def test_sealing_twice_stores_once(lake):
    path = journal_file(lake.home, HERE)
    write(lake.home, "7", "7")
    content = path.read_bytes()
    seal(lake, HERE)
    path.write_bytes(content)
    seal(lake, HERE)
    assert stored(lake) == ["7", "7"]
    assert not path.exists()
