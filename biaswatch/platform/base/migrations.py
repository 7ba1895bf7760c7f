"""Bringing a home that an older release wrote up to the present format.

`home.MIGRATIONS` lists what is done. Its actions work on plain files and use nothing from the layers above,
so that they go on doing the same however the code that reads those files changes.
"""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.locks import held_if_free

VERSION_FILE = "format-version"

# The actions that take a home from one format to the next. Each is given the home's folder. After a kill
# they all run again, so each must write atomically and do nothing if its work is already done.
Migration = Sequence[Callable[[Path], None]]


def stored_format(root: Path, newest: int) -> int:
    """The home's format. One that is later than `newest` is refused."""
    try:
        version = (root / VERSION_FILE).read_text(errors="replace").strip()
    except FileNotFoundError:
        # A lake that was restored from a backup on its own can be of any format.
        return 1 if (root / "lake" / "manifest.json").exists() else newest
    if not version.isdecimal() or not 1 <= int(version) <= newest:
        raise InputError(
            f"{root} has format version {version!r}, and this biaswatch reads up to {newest}. "
            "Upgrade biaswatch to open it."
        )
    return int(version)


def migrate(root: Path, migrations: Sequence[Migration]) -> None:
    """Run the migrations that the home still needs. The first in the list starts from format 1.

    For someone who may not write to the lake, the home stays as it is and is read in its old format.
    """
    newest = len(migrations) + 1
    if stored_format(root, newest) == newest or not os.access(root / "lake", os.W_OK):
        return
    # Every release commits under this lock, so no commit can fall in the middle of a migration.
    with FileLock(root / "locks" / "lake.lock"):
        # Read again, since another process may have migrated the home while this one waited.
        for version in range(stored_format(root, newest), newest):
            _refuse_while_collecting(root)
            for action in migrations[version - 1]:
                action(root)
            write_atomically(root / VERSION_FILE, f"{version + 1}\n".encode())


def _refuse_while_collecting(root: Path) -> None:
    """After the migration, an older process could no longer store the answers that it is paying for."""
    for lock in sorted((root / "locks").glob("*@*.lock")):
        with held_if_free(lock) as free:
            if not free:
                raise BiaswatchError(
                    f"{root} must be upgraded to a new format, but an older biaswatch is collecting "
                    f"{lock.stem} in it. Let that finish or stop it, and try again."
                )


def wrap_manifest(root: Path) -> None:
    """Format 2's manifest is format 1's inside an object that states the format.

    An older process that is still running cannot read that, so it stops before it commits anything. The
    wrapped bytes are unchanged, so the lake still finds any damage in them.
    """
    path = root / "lake" / "manifest.json"
    # A manifest that is missing or is not JSON is left for the lake to report.
    with suppress(FileNotFoundError, ValueError):
        content = path.read_bytes()
        if isinstance(stored := json.loads(content), dict) and "slots" in stored:
            write_atomically(path, b'{"format":2,"manifest":%b}' % content)
