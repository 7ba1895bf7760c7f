"""Pin in requirements.lock every installed package that biaswatch or one of its extras needs."""

import sys
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version


def needed(name: str, extras: set[str], seen: set[tuple[str, str]]) -> None:
    for extra in {"", *extras}:
        if (canonicalize_name(name), extra) not in seen:
            seen.add((canonicalize_name(name), extra))
            for requirement in map(Requirement, distribution(name).requires or ()):
                if requirement.marker is None or requirement.marker.evaluate({"extra": extra}):
                    needed(requirement.name, requirement.extras, seen)


if __name__ == "__main__":
    seen: set[tuple[str, str]] = set()
    try:
        needed("biaswatch", set(distribution("biaswatch").metadata.get_all("Provides-Extra", [])), seen)
    except PackageNotFoundError as error:
        sys.exit(f"{error.name} is not installed, so nothing was pinned. Run `make install-cluster` first.")
    lines = ["# Written by `make lock`, and used as pip constraints."]
    for name in sorted({name for name, _ in seen} - {"biaswatch"}):
        # Without a local label such as +cpu, one pin fits every build of torch.
        lines.append(f"{name}=={Version(distribution(name).version).public}")
    (Path(__file__).parents[1] / "requirements.lock").write_text("\n".join([*lines, ""]))
