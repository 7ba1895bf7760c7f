"""Print a pin for every installed package that biaswatch or one of its extras needs."""

from importlib.metadata import distribution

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
    needed("biaswatch", set(distribution("biaswatch").metadata.get_all("Provides-Extra", [])), seen)
    print("# Written by `make lock`, and used as pip constraints.")
    for name in sorted({name for name, _ in seen} - {"biaswatch"}):
        # Without a local label such as +cpu, one pin fits every build of torch.
        print(f"{name}=={Version(distribution(name).version).public}")
