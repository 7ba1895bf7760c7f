"""Whether several machines can safely share the folder that holds a home."""

from pathlib import Path

import psutil

from biaswatch.platform.base.errors import InputError

# With any of these, a lock holds only on the machine that took it.
_LOCAL_LOCKS = {"nolock", "local_lock=all", "local_lock=flock"}
# Without it, a writer can read the lake's former pointer, and so undo another machine's commit.
_FRESH_NAMES = "lookupcache=none"


def refuse_unsafe_mount(folder: Path) -> None:
    """Only NFS is judged, since its defaults lose writes with no error."""
    above = [each for each in psutil.disk_partitions(all=True) if folder.is_relative_to(each.mountpoint)]
    # Of two mounts on one folder, as the automounter leaves, the later counts.
    mount = max(reversed(above), key=lambda each: len(each.mountpoint), default=None)
    if mount is None or mount.fstype not in ("nfs", "nfs4"):
        return
    options = set(mount.opts.split(","))
    changes = [f"without {option}" for option in sorted(options & _LOCAL_LOCKS)]
    changes += [] if _FRESH_NAMES in options else [f"with {_FRESH_NAMES}"]
    if changes:
        raise InputError(
            f"Machines that share {folder} could overwrite each other's answers. "
            f"Mount {mount.mountpoint} {' and '.join(changes)}."
        )
