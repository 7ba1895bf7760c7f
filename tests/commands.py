"""Running biaswatch's commands in the test's own process, on the home that BIASWATCH_HOME names."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from biaswatch.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def biaswatch(*arguments):
    out, err, status = io.StringIO(), io.StringIO(), 0
    with redirect_stdout(out), redirect_stderr(err):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as ended:
            status = ended.code
    return Ran(status, out.getvalue(), err.getvalue())


def query(sql, *arguments):
    ran = biaswatch("sql", sql, "--format", "json", *arguments)
    assert ran.status == 0, ran.err
    return json.loads(ran.out)
