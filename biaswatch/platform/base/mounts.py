"""Whether several machines can safely share the folder that holds a home."""

from pathlib import Path

import psutil

from biaswatch.platform.base.errors import InputError

# With any of these, a lock holds only on the machine that took it.
_LOCAL_LOCKS = {"nolock", "local_lock=all", "local_lock=flock"}
# Without this option, a writer can read an outdated manifest, and so undo another machine's commit.
_NO_LOOKUP_CACHE = "lookupcache=none"


def refuse_unsafe_mount(folder: Path) -> None:
    """Only NFS is checked, since its defaults lose writes with no error."""
    above = [each for each in psutil.disk_partitions(all=True) if folder.is_relative_to(each.mountpoint)]
    # The automounter can leave two mounts on one folder. The later one is in effect.
    mount = max(reversed(above), key=lambda each: len(each.mountpoint), default=None)
    if mount is None or mount.fstype not in ("nfs", "nfs4"):
        return
    options = set(mount.opts.split(","))
    changes = [f"without {option}" for option in sorted(options & _LOCAL_LOCKS)]
    changes += [] if _NO_LOOKUP_CACHE in options else [f"with {_NO_LOOKUP_CACHE}"]
    if changes:
        raise InputError(
            f"Machines that share {folder} could overwrite each other's answers. "
            f"Mount {mount.mountpoint} {' and '.join(changes)}."
        )
