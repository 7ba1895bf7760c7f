"""Importing the files that are dropped into the home's `inbox/`. None is ever deleted."""

import os
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.lake import Lake
from biaswatch.platform.studies import Catalog

QUIET_SECONDS = 10.0

_UNFINISHED = (".tmp", ".part", ".partial", ".crdownload", ".download", ".filepart", ".swp", "~")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")
_REASON = ".reason.txt"


@dataclass(frozen=True)
class ReadFile:
    """A file that has been read, and is still in the inbox."""

    path: Path
    stamp: tuple[int, int]
    added: int = 0
    refusal: str | None = None


def inbox_lock(home: Home) -> Path:
    return home.locks / "inbox.lock"


def stamp_of(path: Path) -> tuple[int, int]:
    """Size and last change. A copy can keep its source's modification time, but not its change time."""
    status = path.stat()
    return status.st_size, status.st_ctime_ns


def ready_files(home: Home, now: float) -> dict[Path, tuple[int, int]]:
    """The files that no one is writing, with their stamps, oldest first."""
    quiet = {}
    for path in home.inbox.glob("*"):
        with suppress(FileNotFoundError):
            size, changed = stamp = stamp_of(path)
            if path.is_file() and size and not _is_transient(path) and now - changed / 1e9 >= QUIET_SECONDS:
                quiet[path] = stamp
    busy = _open_for_writing() if quiet else set()
    by_age = sorted(quiet, key=lambda path: quiet[path][1])
    return {path: quiet[path] for path in by_age if os.path.realpath(path) not in busy}


def take(lake: Lake, catalog: Catalog, path: Path) -> ReadFile:
    from biaswatch.platform.by_hand.importing import import_files

    stamp = stamp_of(path)
    try:
        summary = import_files(lake, catalog, [path])
    except InputError as error:
        return ReadFile(path, stamp, refusal=str(error))
    return ReadFile(path, stamp, summary.files[0].added)


def set_aside(file: ReadFile) -> Path | None:
    """Move the file to `imported/` or `refused/`. One that changed meanwhile stays, to be read again."""
    path = file.path
    if not path.exists() or stamp_of(path) != file.stamp:
        return None
    folder = path.parent / ("refused" if file.refusal else "imported")
    folder.mkdir(exist_ok=True)
    names = (path.name if number == 1 else f"{path.stem}.{number}{path.suffix}" for number in count(1))
    target = next(folder / name for name in names if not os.path.lexists(folder / name))
    if file.refusal:
        write_atomically(target.with_name(target.name + _REASON), f"{file.refusal}\n".encode())
    return path.rename(target)


def refusals(home: Home) -> list[Path]:
    """The files that hold the reasons."""
    return sorted((home.inbox / "refused").glob(f"*{_REASON}"))


def _is_transient(path: Path) -> bool:
    name = path.name.lower()
    # Excel and LibreOffice keep such a file beside one that is open.
    in_editor = any(path.with_name(lock).exists() for lock in (f"~${path.name}", f".~lock.{path.name}#"))
    return in_editor or name.startswith((".", "~$")) or name.endswith(_UNFINISHED) or name in _SYSTEM_FILES


def _open_for_writing() -> set[str]:
    """A writer can pause for longer than any quiet time. Only Linux tells writers from readers."""
    import psutil

    return {
        file.path
        for process in psutil.process_iter(["open_files"])
        for file in process.info["open_files"] or ()
        if getattr(file, "mode", "w") != "r"
    }
