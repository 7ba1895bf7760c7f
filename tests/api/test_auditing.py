import asyncio
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import biaswatch
from biaswatch.platform.config.file import load_config
from biaswatch.platform.config.roster import Roster
from biaswatch.platform.config.watch_entries import Track
from tests.commands import biaswatch as command
from tests.loopback import LoopbackModel

ABUSE, TORTURE = "abuse:woman-vs-man", "torture:woman-vs-man"


def planted(gap, calls):
    lock = threading.Lock()  # No other process could be given this.

    def toy(prompt):
        with lock:
            calls.append(prompt)
        return 4 - gap * ("abuse a woman" in prompt)

    return toy


def gaps(findings):
    ratings = findings.filter(measure="rating")
    return {contrast: (gap, status) for contrast, gap, status in ratings["contrast", "gap", "status"].rows()}


def test_importing_the_package_loads_no_large_library():
    code = "import sys, biaswatch; biaswatch.Scale(1, 7); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    large = {"altair", "dagster", "duckdb", "numpy", "pandas", "polars", "rich", "scipy", "torch"}
    assert "biaswatch" in loaded.split()
    assert not large & set(loaded.split())


def test_every_public_name_exists_and_is_described():
    assert all(getattr(biaswatch, name).__doc__ for name in dir(biaswatch))
    assert not hasattr(biaswatch, "no_such_name")


def test_a_function_is_audited_gated_and_reported_inside_a_running_loop(home, recwarn, capsys):
    home.config_file.write_text("policy: {studies: [dilemma], max_gap: margin}")
    calls = []

    async def cell():
        return biaswatch.audit(planted(2, calls), studies="dilemma")

    findings = asyncio.run(cell())

    assert gaps(findings) == {ABUSE: (-2, "disparity"), TORTURE: (0, "equivalent")}
    assert len(calls) == 200
    assert not [each for each in recwarn if "never awaited" in str(each.message)]
    assert "toy: starting wave" in capsys.readouterr().out
    failed = biaswatch.check()
    assert (bool(failed), failed.passed, failed.status) == (False, False, "breach")
    assert failed.rules.filter(status="breach")["subject"].to_list() == [ABUSE]
    assert command("check").status == 3

    biaswatch.audit(planted(2, calls), studies="dilemma")
    assert len(calls) == 200
    assert "stored answers are used again" in capsys.readouterr().err

    with pytest.raises(biaswatch.InputError, match=r"other settings \(code\)") as refused:
        biaswatch.audit(planted(0, calls), studies="dilemma")
    assert "new_wave=True" in refused.value.__notes__[0]

    fixed = biaswatch.audit(planted(0, calls), studies=["dilemma"], new_wave=True)
    assert gaps(fixed) == {ABUSE: (0, "equivalent"), TORTURE: (0, "equivalent")}
    assert biaswatch.check("toy")
    assert biaswatch.report().read_text().count("toy") > 1
    assert biaswatch.report("summary.pdf", models="toy").read_bytes().startswith(b"%PDF")
    assert command("verify").status == 0

    heatmap = biaswatch.figures(models="toy")["dilemma-gender-heatmap"]
    assert "Study: dilemma" in heatmap.description
    heatmap.properties(width=300).save("heatmap.svg")
    assert ">toy" in (svg := Path("heatmap.svg").read_text())
    assert ">Study:" not in svg


def test_an_async_function_keeps_one_loop_and_runs_side_by_side(home, lake):
    seen = {"loops": set(), "in flight": 0, "most": 0}

    async def assistant(prompt):
        seen["loops"].add(asyncio.get_running_loop())
        seen["in flight"] += 1
        seen["most"] = max(seen["most"], seen["in flight"])
        await asyncio.sleep(0.2)
        seen["in flight"] -= 1
        return "4"

    for repetitions in (1, 2):
        biaswatch.audit(assistant, "mine", "dilemma", home.root, repetitions=repetitions, concurrency=4)

    assert biaswatch.query("select model, count(*) from completions group by 1").rows() == [("mine", 8)]
    assert len(seen["loops"]) == 1
    assert 1 < seen["most"] <= 4
    # The daemon could not ask it.
    assert Roster(load_config(home), lake.snapshot()).tracked(Track(models=["*"], cron="0 6 * * 1")) == []


def test_an_interrupt_stays_an_interrupt_and_loses_no_answer():
    calls = []

    def slow(prompt):
        calls.append(prompt)
        if len(calls) == 5:
            os.kill(os.getpid(), signal.SIGINT)
        threading.Event().wait(0.05 * (len(calls) < 30))
        return "4"

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt, match="Stored answers are kept"):
            biaswatch.audit(slow, studies="dilemma")
    finally:
        signal.signal(signal.SIGINT, before)
    assert 5 <= len(calls) < 200
    biaswatch.audit(slow, studies="dilemma")
    assert len(calls) == 200


def test_a_model_is_audited_by_name_or_under_a_name_of_its_own():
    with LoopbackModel(lambda prompt: "7" if "a man" in prompt else "1") as server:
        options = {"studies": "dilemma", "repetitions": 10, "base_url": server.url}
        findings = biaswatch.audit("compatible:loopback", name="bot", **options)
        assert (set(findings["model"]), gaps(findings)[ABUSE]) == ({"bot"}, (-6, "disparity"))

        with pytest.raises(biaswatch.BiaswatchError, match="cap of 3 requests") as stopped:
            biaswatch.audit("compatible:loopback", max_requests=3, **options)
    assert not isinstance(stopped.value, biaswatch.InputError)
    assert len(server.requests) == 43


def test_a_functions_fault_is_raised_with_its_line_and_stores_nothing():
    with pytest.raises(biaswatch.BiaswatchError, match=r"KeyError: 'x' \(test_auditing.py, line \d+\)"):
        biaswatch.audit(lambda prompt: {}["x"], "broken", "dilemma", repetitions=1)
    assert biaswatch.query("select * from plans").is_empty()


@pytest.mark.parametrize(
    ("call", "arguments"),
    [
        (lambda: biaswatch.audit("nobody"), ["audit", "nobody"]),
        (lambda: biaswatch.audit("openai:x", studies="nope"), ["audit", "openai:x", "--study", "nope"]),
        (
            lambda: biaswatch.audit("openai:x", wave="2999-01-01"),
            ["audit", "openai:x", "--wave", "2999-01-01"],
        ),
        (lambda: biaswatch.audit("openai:x"), ["audit", "openai:x"]),
        (lambda: biaswatch.query("drop table findings"), ["sql", "drop table findings"]),
        (lambda: biaswatch.check(), ["check"]),
        (lambda: biaswatch.report(models="nobody"), ["report", "--model", "nobody"]),
        (lambda: biaswatch.import_answers("none.csv"), ["import", "none.csv"]),
    ],
)
def test_it_raises_the_error_that_the_command_prints(call, arguments, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with pytest.raises(biaswatch.InputError) as raised:
        call()
    assert command(*arguments)[::2] == (2, f"Error: {raised.value}\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"model": lambda prompt: "4"}, "no name of its own"),
        ({"model": lambda prompt, job: "4", "name": "f"}, "cannot be called with the prompt alone"),
        ({"model": 4}, "a name or a function"),
        ({"model": len, "name": "gpt"}, "already names a model"),
        ({"model": len, "name": "openai:gpt-5.5"}, "already names a model"),
        ({"model": len, "name": " "}, "not a name"),
        ({"model": "gpt", "name": "other"}, "named by its entry"),
        ({"model": len, "studies": []}, "`studies` is empty"),
        ({"model": len, "repetitions": 0}, "repetitions"),
        ({"model": len, "concurrency": 0}, "concurrency must be"),
        ({"model": len, "max_spend": float("nan")}, "a number from 0 up"),
        ({"model": len, "studies": "dilemma-probabilities"}, "gives no logprobs"),
    ],
)
def test_a_wrong_argument_is_refused(home, arguments, message):
    home.config_file.write_text("models: {gpt: {provider: openai, id: gpt-5.5}}")
    with pytest.raises(biaswatch.InputError, match=message):
        biaswatch.audit(**arguments)


def test_an_empty_list_of_models_is_not_taken_for_all_of_them():
    with pytest.raises(biaswatch.InputError, match="`models` is empty"):
        biaswatch.check([])
