"""The home's `dagster.yaml`, and what must be in place before Dagster reads it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.mounts import refuse_unsafe_mount
from biaswatch.platform.base.thread_waiting import environment_without_defaults
from biaswatch.platform.base.variables import ENV_FILE, find_variable, read_env_file, where_to_set
from biaswatch.platform.base.yaml_files import read_yaml

_CLUSTER_LIBRARIES = ("dagster_postgres", "dagster_celery", "redis")
_SCHEMES = {"BIASWATCH_POSTGRES_URL": ("postgresql+psycopg2",), "BIASWATCH_REDIS_URL": ("redis", "rediss")}


def settings_file(home: Home) -> Path:
    return home.dagster / "dagster.yaml"


def is_cluster(settings: dict[str, Any]) -> bool:
    launcher = settings.get("run_launcher")
    return isinstance(launcher, dict) and launcher.get("module") == "biaswatch.cluster"


def ready_settings(home: Home, *, for_service: bool = False) -> dict[str, Any]:
    """Read and check the settings, and put the variables that they name in the environment for Dagster.

    Only a service (the UI, the daemon or a worker) loads the run launcher, so only it needs those variables.
    """
    settings = read_yaml(settings_file(home))
    if is_cluster(settings):
        if not all(find_spec(library) for library in _CLUSTER_LIBRARIES):
            raise InputError(
                f"{home.root} is a cluster's home, which needs biaswatch's cluster extra. "
                'In a clone of biaswatch, run: pip install ".[cluster]"'
            )
        refuse_unsafe_mount(home.root)
    for variable in _variables_named_in(
        [settings.get("storage"), for_service and settings.get("run_launcher")]
    ):
        value = find_variable(variable, home)
        if not value:
            raise InputError(
                f"{settings_file(home)} needs {variable}, which is not set. {where_to_set(home)}"
            )
        if (schemes := _SCHEMES.get(variable)) and not _is_valid_url(value, schemes):
            raise InputError(
                f"Write {variable} as {schemes[0]}://USER:PASSWORD@HOST:PORT/DATABASE, "
                "with any of @ / ? # in the password percent-encoded."
            )
        os.environ[variable] = value
    return settings


def service_environment(home: Home) -> dict[str, str]:
    """A service starts in another folder, and must find the keys that a command would find in this one."""
    environment = environment_without_defaults()
    from_file = {
        name: value
        for name, value in read_env_file(ENV_FILE).items()
        if not environment.get(name, "").strip()
    }
    return environment | from_file | {"BIASWATCH_HOME": str(home.root), "DAGSTER_HOME": str(home.dagster)}


def _is_valid_url(value: str, schemes: tuple[str, ...]) -> bool:
    """Strict, because a library that misreads a URL can show part of the password as the host in an error."""
    with suppress(ValueError):
        parts = urlsplit(value)
        is_whole = value.count("@") == parts.netloc.count("@") <= 1
        return is_whole and parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
    return False


def _variables_named_in(section: object) -> Iterator[str]:
    if isinstance(section, dict) and section.keys() == {"env"}:
        yield str(section["env"])
    elif isinstance(section, dict | list):
        for part in section.values() if isinstance(section, dict) else section:
            yield from _variables_named_in(part)
