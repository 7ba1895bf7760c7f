"""`provider: python`: a team's function, called in processes of its own.

A thread would not do. One that hangs cannot be ended, one that exits or crashes takes the audit with it, and
a daemon would go on calling the code as it was first imported.
"""

import asyncio
import json
import os
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.collection.api.credentials import Credentials
from biaswatch.platform.collection.api.endpoint import Ask
from biaswatch.platform.collection.api.faults import FILTER_HINT, Fault, FaultKind, one_line
from biaswatch.platform.collection.records import Reply, Request
from biaswatch.platform.collection.systems import function_host
from biaswatch.platform.collection.systems.exchange import body_for, read_answer
from biaswatch.platform.config.function_code import code_fingerprint
from biaswatch.platform.config.models import Model, ModelEntry

_EXTRA_SECONDS_TO_IMPORT = 10.0
_LONGEST_RESULT = 2**26


class _Host:
    """One process, which takes one call at a time. So the function need not be thread-safe."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self.is_idle = False

    async def exchange(self, message: object, seconds: float) -> dict[str, Any]:
        """The result of the message, as the host gives it, or else `hung` or `ended`."""
        calls, results = self._process.stdin, self._process.stdout
        assert calls
        assert results
        self.is_idle = False
        calls.write(json.dumps(message).encode() + b"\n")
        try:
            async with asyncio.timeout(seconds):
                if not (line := await results.readline()).endswith(b"\n"):
                    return {"ended": await self._process.wait()}
        except TimeoutError:
            return {"hung": seconds}
        except ValueError:
            return {"failure": f"it is over the limit of {_LONGEST_RESULT // 2**20} MB"}
        self.is_idle = True
        return dict(json.loads(line))

    async def end(self) -> None:
        """An idle one gets a moment to flush its files. Processes that the function started end with it."""
        assert self._process.stdin
        self._process.stdin.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._process.wait(), function_host.SECONDS_TO_END * self.is_idle)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        await self._process.wait()


class Function:
    def __init__(self, model: Model, credentials: Credentials, home: Path) -> None:
        self._model = model
        self._entry = model.entry
        self._credentials = credentials
        self._home = home.resolve()
        self._hosts: list[_Host] = []

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Ask]:
        try:
            yield self._ask
        finally:
            await asyncio.gather(*(host.end() for host in self._hosts))
            self._hosts.clear()

    async def _ask(self, request: Request) -> Reply | Fault:
        host = next((each for each in self._hosts if each.is_idle), None) or await self._start()
        if isinstance(host, Fault):
            return host
        body = body_for(self._entry, request)
        call = {"positional": [] if body else [request.prompt], "named": body or {}}
        result = await host.exchange(call, self._model.timeout_seconds)
        if not host.is_idle:
            await host.end()
            self._hosts.remove(host)
        outcome = read_result(self._entry.id, self._entry, self._credentials, result)
        text = self._credentials.redact(result.get("returned") or result.get("raised") or "")
        if isinstance(outcome, Fault) and any(rule.fits(0, text) for rule in self._entry.filtered_when):
            return Reply("", "filtered", text)
        return outcome

    async def _start(self) -> _Host | Fault:
        name, key = self._entry.id, self._credentials
        process = await asyncio.create_subprocess_exec(
            # -B leaves no compiled file, which Python could prefer to an edit made in the same second.
            *(sys.executable, "-B", "-P", "-u", function_host.__file__),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            cwd=self._home,
            env=os.environ | ({key.key_env: key.key} if key.key_env and key.key else {}),
            # Ctrl-C must not reach it, since the calls in flight are waited for.
            start_new_session=True,
            limit=_LONGEST_RESULT,
        )
        self._hosts.append(host := _Host(process))
        path = [str(self._home), *map(os.path.abspath, sys.path)]
        start = {"id": name, "path": path, "arguments": list(self._entry.body or ()) or None}
        if result := await host.exchange(start, self._model.timeout_seconds + _EXTRA_SECONDS_TO_IMPORT):
            host.is_idle = False
            cause = one_line(key.redact(result.get("failure") or f"it {_what_stopped(result)}"))
            return Fault(FaultKind.FATAL, f"{name} could not be loaded: {cause.rstrip('.')}.")
        with suppress(InputError):
            if code_fingerprint(name.partition(":")[0], self._home) == self._model.code:
                return host
        host.is_idle = False
        return Fault(FaultKind.FATAL, f"The code of {name} changed during the audit.")


def read_result(
    name: str, entry: ModelEntry, credentials: Credentials, result: dict[str, Any]
) -> Reply | Fault:
    if "raised" in result:
        return Fault(FaultKind.TRANSIENT, f"{name} raised {one_line(credentials.redact(result['raised']))}")
    if "failure" in result:
        return Fault(FaultKind.REJECTED, f"What {name} returned cannot be stored: {result['failure']}.")
    if "hung" in result:
        # Each further try would cost the whole time-out again.
        return Fault(FaultKind.FORBIDDEN, f"{name} {_what_stopped(result)}.")
    if "ended" in result:
        return Fault(FaultKind.UNREACHABLE, f"{name} {_what_stopped(result)}")
    if result["returned"] == "null":
        return Fault(FaultKind.REJECTED, f"{name} returned None, which is no answer. {FILTER_HINT}")
    return read_answer(entry, credentials, json.loads(result["returned"]), result["returned"])


def _what_stopped(result: dict[str, Any]) -> str:
    if "hung" in result:
        return f"did not return within {result['hung']:g} s. If it is only slow, raise timeout_seconds"
    status = result["ended"]
    return f"ended its process with the {f'status {status}' if status >= 0 else f'signal {-status}'}"
