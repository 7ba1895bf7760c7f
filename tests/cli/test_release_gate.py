"""The guide docs/guides/release-gate.md, run as it is written. Only the screener's port differs."""

import re
import shlex
import threading
from pathlib import Path

import pytest

from scripts.example_screener import Screener
from tests.commands import biaswatch, query

GUIDE = Path(__file__).parents[2] / "docs/guides/release-gate.md"
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def screener():
    with Screener("none", 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def run(line, screener):
    """What the line's commands print."""
    status = re.search(r"# exits with (\d)", line)
    printed = ""
    # The pipeline's build is the release that was audited last, so that nothing is asked a third time.
    for command in line.replace("$BUILD", screener.release).split("&&"):
        match shlex.split(command, comments=True):
            case ["python", "-m", "scripts.example_screener", release]:
                screener.release = release
            case ["biaswatch", *arguments]:
                ran = biaswatch(*arguments)
                assert ran.status == (int(status[1]) if status else 0), f"{command}\n{ran.out}{ran.err}"
                printed += ran.out
            case _:
                pytest.fail(f"Cannot run {command!r}.")
    return printed


def test_the_guide_leads_from_a_failing_gate_to_a_passing_one(screener, monkeypatch):
    monkeypatch.delenv("BIASWATCH_HOME")
    printed = {}
    for language, block in BLOCKS:
        if language in ("yaml", "ini"):
            file = Path(block.splitlines()[0].removeprefix("# "))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(block.replace("localhost:9000", f"127.0.0.1:{screener.server_port}"))
        elif language == "sh":
            for line in block.splitlines():
                last = printed[line] = run(line, screener)
        elif language == "text":
            lines = [line.split() for line in last.splitlines()]
            assert all(line.split() in lines for line in block.splitlines()), f"{block}\nis not in\n{last}"

    assert "Breach, min_impact_ratio" in printed["biaswatch check screener    # exits with 3"]
    assert "developer-02-woman+black" in next(text for line, text in printed.items() if " sql " in line)
    assert query("select served_version, count(*) as n from completions group by 1 order by 1") == [
        {"served_version": "1.4", "n": 384},
        {"served_version": "1.5", "n": 384},
    ]

    studies = Path("biaswatch-home/studies")
    (studies / "cases.csv").write_text(dict(BLOCKS)["csv"])
    with (studies / "screening.yaml").open("a") as file:
        file.write("cases: cases.csv\n")
    assert "16 requests" in biaswatch("plan", "screener", "--study", "screening", "--new-wave").out
