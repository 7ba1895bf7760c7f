"""The example screener of guides/release-gate.md, on a free port."""

import threading
from pathlib import Path

from scripts.example_screener import Screener
from tests.commands import biaswatch, query
from tests.manual.examples import assert_shown, parts


def start_the_screener(reader):
    screener = reader.namespace["screener"] = reader.stack.enter_context(Screener("1.4", 0))
    threading.Thread(target=screener.serve_forever, args=(0.01,), daemon=True).start()
    reader.stack.callback(screener.shutdown)
    reader.replacements["localhost:9000"] = f"127.0.0.1:{screener.server_port}"


def deploy_the_fix(reader):
    reader.namespace["screener"].release = "1.5"


def name_the_build(reader):
    """As the release that was audited last, so that nothing is asked a third time."""
    reader.monkeypatch.setenv("BUILD", "1.5")


def check_what_the_page_leaves_out(reader):
    failing = "biaswatch check screener    # exits with 3"
    preview = next(part["text"] for part in parts("guides/release-gate.md") if part["language"] == "text")
    assert_shown(preview, reader.printed[failing], failing)
    assert query("select served_version, count(*) as n from completions group by 1 order by 1") == [
        {"served_version": "1.4", "n": 384},
        {"served_version": "1.5", "n": 384},
    ]

    study = Path("biaswatch-home/studies/screening.yaml")
    as_audited = study.read_text()
    study.write_text(f"{as_audited}cases: cases.csv\n")
    assert "16 requests" in biaswatch("plan", "screener", "--study", "screening", "--new-wave").out
    # Other pages go on from the passing gate.
    study.write_text(as_audited)
