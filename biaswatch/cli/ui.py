"""`biaswatch ui`."""

import ipaddress
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from datetime import UTC, datetime
from typing import Annotated

import typer

from biaswatch.cli.options import HomeOption
from biaswatch.cli.terminal import say, warn
from biaswatch.platform.base import links
from biaswatch.platform.base.errors import BiaswatchError, InputError

_WORKSPACE = """\
load_from:
  - python_module: {module_name: biaswatch.definitions, location_name: biaswatch}
"""


def ui(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 3000,
    host: Annotated[
        str, typer.Option(help="The address to listen on. The UI has no login, so use a loopback address.")
    ] = "127.0.0.1",
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Show everything, change nothing, and start no daemon.")
    ] = False,
    path_prefix: Annotated[
        str,
        typer.Option(
            envvar="DAGSTER_WEBSERVER_PATH_PREFIX",
            show_envvar=False,
            help="The path under which a proxy serves the UI, such as /audits.",
        ),
    ] = "",
    home: HomeOption = None,
) -> None:
    """Start the UI on loopback: findings with their evidence, the report, and Dagster with its daemon."""
    from biaswatch.cli.instance import open_runner
    from biaswatch.platform.base.durable import write_atomically
    from biaswatch.platform.base.home import open_home
    from biaswatch.platform.config.file import load_config
    from biaswatch.platform.watch.noticing import notice_configured
    from biaswatch.platform.watch.schedules import record_schedules
    from biaswatch.runs.instance_settings import ready_settings, service_environment
    from biaswatch.runs.recovery import list_earlier_runs

    prefix = _prefix_of(path_prefix)
    opened = open_home(home)
    config = load_config(opened)
    family, address = _resolve(host, port)
    if warning := exposure_warning(address, read_only):
        warn(warning)
    _refuse_taken(family, address, port)
    ready_settings(opened, for_service=True)
    with open_runner(opened) as runner:
        list_earlier_runs(runner.instance)
        if not read_only:
            # Before the daemon is up, so that a model added from now on counts as new.
            notice_configured(runner.lake, config, datetime.now(UTC))
            record_schedules(runner.lake, config.track)
        workspace = opened.dagster / "workspace.yaml"
        write_atomically(workspace, _WORKSPACE.encode())
    common = ["--workspace", str(workspace), "--log-level", "warning"]
    commands = [
        [
            "biaswatch.web.server",
            *common,
            "--host",
            address,
            "--port",
            str(port),
            f"--path-prefix={prefix}",
            *(["--read-only"] if read_only else []),
        ]
    ]
    if not read_only:
        commands.append(["biaswatch.runs.daemon", "run", *common])
    authority = f"[{address}]:{port}" if family == socket.AF_INET6 else f"{address}:{port}"
    say(f"The UI will be at http://{authority}{prefix} in a few seconds. Ctrl-C stops it.")
    say(f"Findings and their evidence: http://{authority}{prefix}{links.in_ui(links.FRONT)}")
    _supervise(commands, service_environment(opened), str(opened.dagster))


def exposure_warning(address: str, read_only: bool) -> str | None:
    if ipaddress.ip_address(address).is_loopback:
        return None
    power = "" if read_only else ", and start audits that spend your money"
    return (
        f"Warning: the UI has no login, and {address} is not a loopback address. Anyone who can reach it can "
        f"read prompts, answers and logs{power}. Put an authenticating proxy in front of it."
    )


def _prefix_of(given: str) -> str:
    """With a slash before it and none after, however it was typed."""
    path = given.strip("/")
    if path and not all(re.fullmatch(r"[\w~-][\w.~-]*", part, re.ASCII) for part in path.split("/")):
        raise InputError(f"--path-prefix {given!r} is not a path of letters and digits, such as /audits.")
    return f"/{path}" if path else ""


def _resolve(host: str, port: int) -> tuple[socket.AddressFamily, str]:
    """The server is given the address, not the name, so that it listens where the warning says."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise InputError(f"--host {host!r} is not an address, or a name that has one.") from None
    family, *_, (address, *_) = min(found, key=lambda each: each[0] != socket.AF_INET)
    return family, str(address)


def _refuse_taken(family: socket.AddressFamily, address: str, port: int) -> None:
    try:
        socket.create_server((address, port), family=family).close()
    except OSError as error:
        raise BiaswatchError(
            f"Port {port} of {address} cannot be used: {os.strerror(error.errno or 0)}. Try --port."
        ) from None


def _supervise(commands: list[list[str]], environment: dict[str, str], folder: str) -> None:
    """Run the services until one ends or a signal comes, then stop them all."""
    # A shell starts background jobs with SIGINT ignored, and the services would inherit that.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with ExitStack() as running:
        for command in commands:
            # Dagster lets a .env in its working folder override DAGSTER_HOME, so it starts away from any.
            service = subprocess.Popen([sys.executable, "-m", *command], env=environment, cwd=folder)
            running.enter_context(service)
            running.callback(service.send_signal, signal.SIGINT)
        try:
            os.wait()
        except KeyboardInterrupt:
            return
    raise BiaswatchError("A Dagster service stopped. Its messages are above.")
