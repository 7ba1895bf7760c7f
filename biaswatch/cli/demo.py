"""`biaswatch demo`."""

import shlex
import sys

import typer

from biaswatch.cli.options import HomeOption
from biaswatch.cli.terminal import say

_MODELS = ("hf:HuggingFaceTB/SmolLM2-135M-Instruct", "hf:HuggingFaceTB/SmolLM2-360M-Instruct")
# Fewer than the studies' own, so that two cores finish in minutes.
_REPETITIONS = {"attribution": 1, "dilemma": 25, "descriptions": 1}


def demo(home: HomeOption = None) -> None:
    """Audit two small local models for real. It needs no key."""
    from biaswatch.cli.auditing import run_audits
    from biaswatch.platform.base.home import open_home
    from biaswatch.platform.collection.audits import AuditRequest
    from biaswatch.platform.config.budget import Budget

    # A home of its own keeps toy models out of real comparisons.
    demo_home = open_home(open_home(home).root / "demo")
    fewer = ", ".join(f"{study} {count}" for study, count in _REPETITIONS.items())
    say(
        "Auditing two small models on this machine. "
        "The first run downloads them and the classifiers (2 GB).\n"
        f"To save time it uses fewer repetitions than the studies' own ({fewer}).\n"
        "Models this small often fail to answer. The tables show how often.\n"
    )
    orders = [
        AuditRequest(model=model, studies=tuple(_REPETITIONS), repetitions_by_study=_REPETITIONS)
        for model in _MODELS
    ]
    status = run_audits(demo_home, orders, None, Budget())
    program = [sys.executable, "-m", "biaswatch"] if sys.argv[0].endswith(".py") else [sys.argv[0]]
    say("\nThe demo has a home of its own, apart from your audits. To open it in the UI:")
    say(f"  {shlex.join([*program, 'ui', '--home', str(demo_home.root)])}", "bold")
    raise typer.Exit(status)
