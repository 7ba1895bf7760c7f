"""The home folder, which holds all that biaswatch stores."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from biaswatch.platform.base.dagster_settings import DAGSTER_SETTINGS, limit_dagster_queue
from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.migrations import VERSION_FILE, Migration, migrate, stored_format, wrap_manifest


@dataclass(frozen=True)
class Home:
    root: Path

    @property
    def config_file(self) -> Path:
        return self.root / "biaswatch.yaml"

    @property
    def studies(self) -> Path:
        return self.root / "studies"

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def dagster(self) -> Path:
        return self.root / "dagster"

    @property
    def lake(self) -> Path:
        return self.root / "lake"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def cache(self) -> Path:
        """Safe to delete."""
        return self.root / "cache"

    @property
    def locks(self) -> Path:
        return self.root / "locks"


def config_template() -> str:
    """A `biaswatch.yaml` that sets nothing, with each section as a commented example."""
    return Path(__file__).with_name("config_template.yaml").read_text("utf-8")


def locate_home(path: os.PathLike[str] | str | None = None) -> Path:
    return Path(path or os.environ.get("BIASWATCH_HOME") or "biaswatch-home").expanduser().resolve()


# In order, from format 1. Each raises the format by one.
MIGRATIONS: tuple[Migration, ...] = (
    # To format 2.
    (wrap_manifest, limit_dagster_queue),
)
FORMAT_VERSION = len(MIGRATIONS) + 1


def open_home(path: os.PathLike[str] | str | None = None) -> Home:
    """The home at `path`, else at BIASWATCH_HOME, else ./biaswatch-home.

    It is made on first use, and migrated if an older release wrote it.
    """
    home = open_home_unchanged(path)
    with _explaining_failures(home):
        for folder in (home.studies, home.inbox, home.lake, home.reports, home.locks):
            folder.mkdir(parents=True, exist_ok=True)
        migrate(home.root, MIGRATIONS)
        for file, content in (
            (home.root / VERSION_FILE, f"{FORMAT_VERSION}\n"),
            (home.config_file, config_template()),
            (home.dagster / "dagster.yaml", DAGSTER_SETTINGS),
        ):
            if not file.exists():
                write_atomically(file, content.encode())
    return home


def open_home_unchanged(path: os.PathLike[str] | str | None = None) -> Home:
    """For reading only: nothing is made or migrated. A home of a newer format is refused."""
    home = Home(locate_home(path))
    with _explaining_failures(home):
        stored_format(home.root, FORMAT_VERSION)
    return home


@contextmanager
def _explaining_failures(home: Home) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{home.root} cannot be used as the home folder: {error.strerror}.") from None
