import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.install import sources

MAKEFILE = Path(__file__).parents[1] / "Makefile"


def test_uv_takes_packages_from_where_pip_would():
    config = (
        ":env:.find-links='/a /b'\nglobal.find-links='/c'\nglobal.index-url='http://localhost/simple?a=b'\n"
    )
    assert sources(config)[:-1] == [
        "--index-url=http://localhost/simple?a=b",
        "--find-links=/a",
        "--find-links=/b",
    ]


@pytest.mark.parametrize("working", ["python3", "python3.12", "python3.13", None])
def test_make_finds_a_python_that_runs(tmp_path, working):
    for name in ("python3", "python3.11", "python3.12", "python3.13"):
        # A version manager keeps a program of each name, which fails unless that version is chosen.
        (tmp_path / name).symlink_to(sys.executable if name == working else shutil.which("false"))
    for name in ("pyproject.toml", "requirements.lock"):
        (tmp_path / name).touch()
    ran = subprocess.run(
        [shutil.which("make"), "--dry-run", "--file", MAKEFILE, "install"],
        env={"PATH": f"{tmp_path}{os.pathsep}"},
        capture_output=True,
        text=True,
    )
    assert f"{working} -m venv" in ran.stdout if working else "3.13 was not found" in ran.stderr
