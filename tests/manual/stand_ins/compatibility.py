import tarfile
from pathlib import Path

from tests.test_stored_homes import HOMES


def unpack_a_home_of_the_first_release(reader):
    with tarfile.open(HOMES / "format-1.tar.xz") as archive:
        archive.extractall(filter="data")
    Path("home").rename("biaswatch-home")
