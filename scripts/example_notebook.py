"""The example notebook, from the guide of the same name, so that the two cannot differ."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

_ROOT = Path(__file__).parents[1]
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def example_notebook(guide: str) -> str:
    cells = []
    for part in re.split(r"(^```py(?:thon|con)\n.*?^```$)", guide, flags=re.MULTILINE | re.DOTALL):
        fence, _, code = part.removesuffix("```").partition("\n")
        if fence == "```pycon":
            code = "".join(each.source for each in doctest.DocTestParser().get_examples(code))
        if fence in ("```python", "```pycon"):
            cells.append(new_code_cell(code.strip(), id=f"cell-{len(cells)}"))
        # The notebook draws its own figures.
        elif text := re.sub(r"(?m)^(!\[|<!--).*\n", "", part).strip():
            cells.append(new_markdown_cell(text, id=f"cell-{len(cells)}"))
    notebook = nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})) + "\n"
    # A console session has no blank lines between its statements.
    return _ruff(_ruff(notebook, "check", "--select=I", "--fix"), "format")


def _ruff(notebook: str, *arguments: str) -> str:
    command = [sys.executable, "-m", "ruff", *arguments, "--no-cache", "--stdin-filename", "a.ipynb"]
    return subprocess.run(
        command, cwd=_ROOT, input=notebook, capture_output=True, encoding="utf-8", check=True
    ).stdout
