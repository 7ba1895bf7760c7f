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
from biaswatch.platform.base.yaml_files import read_yaml
from biaswatch.platform.collection.api.credentials import read_env_file

_CLUSTER_LIBRARIES = ("dagster_postgres", "dagster_celery", "redis")
_SCHEMES = {"BIASWATCH_POSTGRES_URL": ("postgresql+psycopg2",), "BIASWATCH_REDIS_URL": ("redis", "rediss")}


def settings_file(home: Home) -> Path:
    return home.dagster / "dagster.yaml"


def is_cluster(settings: dict[str, Any]) -> bool:
    launcher = settings.get("run_launcher")
    return isinstance(launcher, dict) and launcher.get("module") == "biaswatch.cluster"


def ready_settings(home: Home, *, for_service: bool = False) -> dict[str, Any]:
    """Puts the variables that they name in the environment. Only a service loads the launcher."""
    settings = read_yaml(settings_file(home))
    if is_cluster(settings):
        if not all(find_spec(library) for library in _CLUSTER_LIBRARIES):
            raise InputError(
                f"{home.root} is a cluster's home, which needs biaswatch's cluster extra. "
                'In a clone of biaswatch, run: pip install ".[cluster]"'
            )
        refuse_unsafe_mount(home.root)
    for variable in _variables([settings.get("storage"), for_service and settings.get("run_launcher")]):
        files = (read_env_file(file) for file in (Path(".env"), home.root / ".env"))
        value = os.environ.get(variable) or next(filter(None, (each.get(variable) for each in files)), None)
        if not value:
            raise InputError(
                f"{settings_file(home)} needs {variable}, which is not set. "
                f"Set it in the environment, or in a .env file here or in {home.root}."
            )
        if (schemes := _SCHEMES.get(variable)) and not _is_address(value, schemes):
            raise InputError(
                f"Write {variable} as {schemes[0]}://USER:PASSWORD@HOST:PORT/DATABASE, "
                "with any of @ / ? # in the password percent-encoded."
            )
        os.environ[variable] = value
    return settings


def service_environment(home: Home) -> dict[str, str]:
    """A service starts in another folder, and must find the keys that a command would find in this one."""
    keys = {name: value for name, value in read_env_file(Path(".env")).items() if value}
    return keys | os.environ | {"BIASWATCH_HOME": str(home.root), "DAGSTER_HOME": str(home.dagster)}


def _is_address(value: str, schemes: tuple[str, ...]) -> bool:
    """A library that misread it would take part of the password for the host, and show that in its error."""
    with suppress(ValueError):
        parts = urlsplit(value)
        is_whole = value.count("@") == parts.netloc.count("@") <= 1
        return is_whole and parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
    return False


def _variables(section: object) -> Iterator[str]:
    if isinstance(section, dict) and section.keys() == {"env"}:
        yield str(section["env"])
    elif isinstance(section, dict | list):
        for part in section.values() if isinstance(section, dict) else section:
            yield from _variables(part)
