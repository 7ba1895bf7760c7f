"""A fingerprint of the code behind `module:function`, so that an edit shows. Nothing is imported or run."""

import ast
import hashlib
import sys
from collections.abc import Iterator
from functools import lru_cache
from importlib.machinery import all_suffixes
from importlib.util import find_spec
from pathlib import Path

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import fingerprint

INSTALLED = ("site-packages", "dist-packages")


def code_fingerprint(module: str, home: Path) -> str:
    """Of the module, and of all that it imports from its own folder or package, directly or not."""
    package = module.partition(".")[0]
    root = next((each for each in _roots(package, home) if _file_of(module, each)), None)
    if root is None:
        raise InputError(
            f"there is no module {module!r} in {home}, or among those that biaswatch can import. "
            f"Put {module.replace('.', '/')}.py in the home, or its folder in PYTHONPATH."
        )
    digests: dict[str, str | None] = {}
    waiting = [module]
    while waiting:
        if (name := waiting.pop()) in digests:
            continue
        # The neighbours of an installed package are libraries, which would take too long to read.
        is_own = root.name not in INSTALLED or name.partition(".")[0] == package
        digests[name] = None
        if is_own and (file := _file_of(name, root)):
            source = _read(file)
            digests[name] = hashlib.sha256(source).hexdigest()
            within = name if file.stem == "__init__" else name.rpartition(".")[0]
            waiting += _imports(source, within) if file.suffix == ".py" else ()
        waiting += filter(None, [name.rpartition(".")[0]])
    return fingerprint({name: digest for name, digest in digests.items() if digest})


def _roots(package: str, home: Path) -> Iterator[Path]:
    """The folders from which the package could be imported, in the order in which they are tried."""
    yield home
    yield from map(Path, sys.path)
    # An editable install is found by a hook, and is on no path.
    if package not in sys.modules and (spec := find_spec(package)) and spec.has_location and spec.origin:
        yield Path(spec.origin).parents[bool(spec.submodule_search_locations)]


def _file_of(module: str, root: Path) -> Path | None:
    path = root.joinpath(*module.split("."))
    files = (path / "__init__.py", *(path.with_name(path.name + suffix) for suffix in all_suffixes()))
    return next((file for file in files if file.is_file()), None)


def _read(file: Path) -> bytes:
    try:
        # Git may check one file out with either kind of line end.
        return file.read_bytes().replace(b"\r\n", b"\n")
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None


@lru_cache(maxsize=1024)
def _imports(source: bytes, package: str) -> tuple[str, ...]:
    """Every name that may be a module which the source imports."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return ()  # Importing it reports the fault.
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = package.rsplit(".", node.level - 1)[0] if node.level else ""
            names += [".".join(filter(None, (parent, node.module, alias.name))) for alias in node.names]
    return tuple(names)
