import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_every_file_that_the_package_reads(tmp_path):
    # Built from a copy, since an earlier build's list of files would fill any gap.
    shutil.copytree(
        ROOT / "biaswatch", tmp_path / "biaswatch", ignore=shutil.ignore_patterns("__pycache__", ".*")
    )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    wanted = {
        path.relative_to(tmp_path).as_posix()
        for path in (tmp_path / "biaswatch").rglob("*")
        if path.is_file() and path.suffix != ".md"
    }

    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)

    (wheel,) = (tmp_path / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted
