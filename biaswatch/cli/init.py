"""`biaswatch init`."""

import shlex

from biaswatch.cli.options import HomeOption
from biaswatch.cli.terminal import say

_SMALL_MODEL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"
_STATES = {"written": "Wrote", "up to date": "Up to date:", "kept": "Kept your own"}


def init(home: HomeOption = None) -> None:
    """Write a commented biaswatch.yaml, a study to start from, and schemas for your editor.

    No file of yours is replaced. Run it again after an upgrade, to refresh the schemas.
    """
    from biaswatch.platform.base.home import open_home
    from biaswatch.platform.first_steps.starter_files import (
        CONFIG_SCHEMA_LINE,
        EXAMPLE_STUDY,
        names_its_schema,
        write_starter_files,
    )

    opened = open_home(home)
    files = write_starter_files(opened)
    say(f"Your home is {opened.root}")
    for file in files:
        purpose = "" if file.state == "kept" else f" ({file.purpose})"
        say(f"  {_STATES[file.state]} {file.path.relative_to(opened.root)}{purpose}")
    if not names_its_schema(opened.config_file):
        say("\nFor an editor to complete and check biaswatch.yaml, add this line at its top:")
        say(f"  {CONFIG_SCHEMA_LINE}")
    say("\nNext, list the studies, see what an audit would send, and run it. This model needs no key.")
    if home:
        say(f"  export BIASWATCH_HOME={shlex.quote(str(opened.root))}")
    say("  biaswatch studies")
    for command in ("plan", "audit"):
        say(f"  biaswatch {command} {_SMALL_MODEL} --study {EXAMPLE_STUDY}")
