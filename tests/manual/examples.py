"""Running the examples of a page of the manual, as they are written. docs/contributing.md gives the rules."""

import doctest
import importlib
import os
import re
import shlex
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from tests.commands import biaswatch
from tests.loopback import LoopbackModel

DOCS = Path(__file__).parents[2] / "docs"

_PART = re.compile(
    r"^<!-- (?P<mark>after|file|test|not run): (?P<value>.+?) -->$"
    r"|^(?P<fence>`{3,})(?P<language>\S*)[^\n]*\n(?P<text>.*?)^(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)
_FILE = re.compile(r"(?:#|--) ([\w./-]*\.\w+)\n")
_STATUS = re.compile(r"# exits with (\d)")


def parts(page):
    return list(_PART.finditer((DOCS / page).read_text(encoding="utf-8")))


def page_before(page):
    """The page in whose folder this one's examples are run."""
    return next((part["value"] for part in parts(page) if part["mark"] == "after"), None)


@dataclass
class Reader:
    """Follows a page in the current folder. A stand-in takes it, and does what is left to a person."""

    monkeypatch: pytest.MonkeyPatch
    stack: ExitStack
    # It gets each request for a vendor.
    vendor: LoopbackModel
    # Texts to replace in every later block, such as a port.
    replacements: dict = field(default_factory=dict)
    # What each command printed.
    printed: dict = field(default_factory=dict)
    namespace: dict = field(default_factory=lambda: {"__name__": "__main__"})

    def follow(self, page):
        """Gives the number of commands and Python blocks that were run."""
        marks, count = {}, 0
        for part in parts(page):
            if part["mark"] == "test":
                module = f"tests.manual.stand_ins.{Path(page).stem.replace('-', '_')}"
                getattr(importlib.import_module(module), part["value"])(self)
            elif part["mark"]:
                marks[part["mark"]] = part["value"]
            else:
                if "not run" not in marks:
                    count += self._take(page, part["language"], part["text"], marks.get("file"))
                marks = {}
        return count

    def _take(self, page, language, text, file):
        for old, new in self.replacements.items():
            text = text.replace(old, new)
        if file := file or ((named := _FILE.match(text)) and named[1]):
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_text(text, encoding="utf-8")
            return 0
        text = text.replace("\\\n", "") if language in ("sh", "console") else text
        match language:
            case "sh":
                return len([self.run(line) for line in text.splitlines() if shlex.split(line, comments=True)])
            case "console":
                before, *sessions = re.split(r"^\$ ", text, flags=re.MULTILINE)
                assert not before, f"This output has no command:\n{before}"
                for command, _, shown in (each.partition("\n") for each in sessions):
                    assert_shown(shown, self.run(command), command)
                return len(sessions)
            case "python":
                exec(compile(text, page, "exec"), self.namespace)
                return 1
            case "pycon":
                test, faults = doctest.DocTestParser().get_doctest(text, {}, page, page, 0), []
                test.globs = self.namespace
                runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
                runner.run(test, out=faults.append, clear_globs=False)
                assert not faults, "".join(faults)
                return 1
        return 0

    def run(self, line):
        """What the line's commands print, on standard output and standard error."""
        wanted, printed = int(found[1]) if (found := _STATUS.search(line)) else 0, ""
        for command in line.split(" && "):
            status, out, err = self._run(command)
            printed += out + err
            if status:
                break
        assert status == wanted, f"`{line}` exited with {status}:\n{printed}"
        self.printed[line] = printed
        return printed

    def _run(self, command):
        match shlex.split(os.path.expandvars(command), comments=True):
            case ["export", setting]:
                self.monkeypatch.setenv(*setting.split("=", 1))
                return 0, "", ""
            case ["cd", folder]:
                self.monkeypatch.chdir(folder)
                return 0, "", ""
            case ["biaswatch", *arguments, ">", file]:
                status, out, err = biaswatch(*arguments)
                Path(file).write_text(out, encoding="utf-8")
                return status, "", err
            case ["biaswatch", *arguments]:
                return biaswatch(*arguments)
        ran = subprocess.run(["bash", "-c", command], capture_output=True, text=True, timeout=300)
        return ran.returncode, ran.stdout, ran.stderr


def assert_shown(shown, printed, command):
    """Each line that the page shows was printed. Spacing and line breaks are free, and `...` is any text."""
    whole = f" {' '.join(printed.split())} ".replace(f"{Path.cwd()}/", "")
    for line in filter(str.strip, shown.splitlines()):
        pattern = ".{0,400}?".join(map(re.escape, " ".join(line.split()).split("...")))
        assert re.search(f" {pattern} ", whole), f"`{command}` did not print\n{line}\nIt printed\n{printed}"
