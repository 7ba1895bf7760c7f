from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.mounts import refuse_unsafe_mount


def mount(monkeypatch, options):
    table = [("/", "ext4", "rw"), ("/mnt/shared", "autofs", "rw"), ("/mnt/shared", "nfs4", options)]
    listed = [SimpleNamespace(mountpoint=at, fstype=kind, opts=opts) for at, kind, opts in table]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: listed)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("rw,hard,local_lock=none", "with lookupcache=none."),
        ("rw,lookupcache=none,local_lock=flock", "without local_lock=flock."),
        ("rw,lookupcache=pos,nolock", "without nolock and with lookupcache=none."),
    ],
)
def test_nfs_that_would_lose_writes_is_refused_with_the_remedy(monkeypatch, options, advice):
    mount(monkeypatch, options)
    refuse_unsafe_mount(Path("/mnt/shared-not/home"))
    with pytest.raises(InputError) as refused:
        refuse_unsafe_mount(Path("/mnt/shared/home"))
    assert str(refused.value).endswith(f"Mount /mnt/shared {advice}")


def test_nfs_as_documented_is_accepted(monkeypatch):
    mount(monkeypatch, "rw,vers=4.2,hard,lookupcache=none,local_lock=none")
    assert refuse_unsafe_mount(Path("/mnt/shared/home")) is None
