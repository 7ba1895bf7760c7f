"""`biaswatch ui --read-only` as a process of its own, on a free loopback port."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import biaswatch as package

PATIENCE = 180


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def listening(command, port, **options):
    """The command's process, once it listens. It is stopped afterwards, with all that it started."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            began = time.monotonic()
            while not _is_open(port):
                assert process.poll() is None, f"{command} has stopped"
                assert time.monotonic() - began < PATIENCE, f"{command} never listened"
                time.sleep(0.1)
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def read_only_ui(home, *options):
    """Gives the port."""
    port, environment = free_port(), os.environ | {"PYTHONPATH": str(Path(package.__file__).parents[1])}
    command = [sys.executable, "-m", "biaswatch", "ui", "--read-only", "--port", str(port), *options]
    with listening([*command, "--home", str(home.root)], port, env=environment, stdout=subprocess.DEVNULL):
        yield port


def _is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
