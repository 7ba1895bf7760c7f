"""Bringing a benchmark's files into a home, from its makers or from a copy: all of them, or none."""

import hashlib
import json
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path, PurePosixPath

from filelock import FileLock

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.proxies import check_proxies
from biaswatch.platform.base.yaml_files import Record, read_yaml, validated
from biaswatch.platform.studies.benchmarks.shipped import RECEIPT, benchmark_of, build_shipped, data_folder
from biaswatch.platform.studies.benchmarks.suites import SUITES
from biaswatch.platform.studies.study import Study

_TIMEOUT_SECONDS = 60
# The largest published file has 13 MB.
_MOST_BYTES = 50_000_000


class Source(Record):
    credit: str
    licence: str
    address: str
    revision: str
    # About how many items each study on this data has, to show before it is fetched.
    items: dict[str, int]
    # By its path in the makers' repository, each file's SHA-256 where that is known.
    files: dict[str, str | None]


@dataclass(frozen=True)
class Fetched:
    study: Study
    folder: Path
    # False if the home had every file already.
    is_new: bool


@cache
def sources() -> dict[str, Source]:
    path = Path(__file__).with_name("sources.yaml")
    return {name: validated(Source, content, path) for name, content in read_yaml(path).items()}


def benchmarks_named(names: Iterable[str]) -> list[str]:
    """Those whose data these studies or suites need."""
    found = []
    for name in names:
        if not (own := list(filter(None, map(benchmark_of, SUITES.get(name, (name,)))))):
            raise InputError(
                f"There is nothing to fetch by the name {name!r}. The benchmarks are {', '.join(sources())}, "
                f"and the suites are {', '.join(SUITES)}."
            )
        found += own
    return list(dict.fromkeys(found))


def fetch_benchmark(home: Home, name: str, copy: str | None = None) -> Fetched:
    """`copy` is a folder that has the files, or the address of a mirror of the makers' repository."""
    source, folder = sources()[name], data_folder(home, name)
    folder.parent.mkdir(exist_ok=True)
    with FileLock(home.locks / f"fetch-{name}.lock"):
        if _is_whole(folder, source):
            return Fetched(build_shipped(name, folder), folder, is_new=False)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
            draft, hashes = Path(scratch, name), {}
            for file, expected in source.files.items():
                content = _checked(name, *_read(name, source, file, copy), expected)
                write_atomically(draft / PurePosixPath(file).name, content)
                hashes[PurePosixPath(file).name] = _sha256(content)
            try:
                study = build_shipped(name, draft)
            except InputError as error:
                raise InputError(f"{str(error).replace(str(draft), name)} Nothing was stored.") from None
            receipt = {"revision": source.revision, "files": hashes, "at": datetime.now(UTC).isoformat()}
            write_atomically(draft / RECEIPT, json.dumps(receipt, indent=1).encode())
            if folder.exists():
                _move_out(folder, Path(scratch, "replaced"), kept_in=draft)
            draft.rename(folder)
    return Fetched(study, folder, is_new=True)


def _move_out(folder: Path, to: Path, kept_in: Path) -> None:
    """Any file that the user has put there stays."""
    for path in list(folder.iterdir()):
        if not (kept_in / path.name).exists():
            path.rename(kept_in / path.name)
    folder.rename(to)


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _is_whole(folder: Path, source: Source) -> bool:
    try:
        receipt = json.loads((folder / RECEIPT).read_bytes())
        names = {PurePosixPath(file).name: expected for file, expected in source.files.items()}
        return receipt["revision"] == source.revision and all(
            _sha256((folder / name).read_bytes()) == (expected or receipt["files"][name])
            for name, expected in names.items()
        )
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _read(name: str, source: Source, file: str, copy: str | None) -> tuple[str, bytes]:
    """Where the file was found, and its content."""
    if copy is None or copy.lower().startswith(("http://", "https://")):
        url = f"{copy.rstrip('/') if copy else f'{source.address}/{source.revision}'}/{file}"
        return url, _download(name, url)
    root, base = Path(copy).expanduser(), PurePosixPath(file).name
    if not root.is_dir():
        raise InputError(f"--from: {root} is not a folder. Name the folder that holds the files of {name}.")
    places = [folder / each for folder in (root, root / name) for each in (file, base)]
    if (path := next(filter(Path.is_file, places), None)) is None:
        raise InputError(f"{root} has no {file}, so nothing was stored. {_run_it_as_it_is(name)}")
    with path.open("rb") as opened:
        return str(path), opened.read(_MOST_BYTES + 1)


def _download(name: str, url: str) -> bytes:
    import httpx2

    check_proxies()
    content = bytearray()
    try:
        with httpx2.stream("GET", url, timeout=_TIMEOUT_SECONDS, follow_redirects=True) as response:
            problem = f"HTTP {response.status_code}"
            if response.is_success:
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > _MOST_BYTES:
                        break
                return bytes(content)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        problem = type(error).__name__
    raise BiaswatchError(
        f"{url} could not be fetched ({problem}), so nothing was stored. Try again, or use a copy that you "
        f"have: `biaswatch fetch {name} --from FOLDER`."
    )


def _checked(name: str, place: str, content: bytes, expected: str | None) -> bytes:
    if len(content) > _MOST_BYTES:
        raise InputError(f"{place} is over {_MOST_BYTES // 10**6} MB, and no file of {name} is.")
    # Git on Windows changes the line ends of what it checks out.
    for each in (content, content.replace(b"\r\n", b"\n")):
        if expected in (None, _sha256(each)):
            return each
    raise InputError(
        f"{place} is not the published file: its SHA-256 is {_sha256(content)}, not {expected}. Nothing was "
        f"stored. {_run_it_as_it_is(name)}"
    )


def _run_it_as_it_is(name: str) -> str:
    return f"To run other or fewer files, write a study with `extends: {name}` and `items:` their path."
