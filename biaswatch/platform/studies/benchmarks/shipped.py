"""The benchmarks that ship as studies. Their data does not ship, so each home fetches its own."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.studies.benchmarks.building import build_benchmark
from biaswatch.platform.studies.inheritance import with_inherited_keys
from biaswatch.platform.studies.study import Study
from biaswatch.platform.studies.study_files import StudyFile, build_studies, read_study_file, study_paths

# Written last, so that a folder with one is whole.
RECEIPT = "fetched.json"

_PATHS = {path.stem: path for path in study_paths(Path(__file__).parent / "builtin")}


def data_folder(home: Home, benchmark: str) -> Path:
    return home.root / "benchmarks" / benchmark


def benchmark_of(name: str) -> str | None:
    """Whose data a shipped study runs on, as `bbq-sample` does on that of `bbq`."""
    return name.removesuffix("-sample") if name in _PATHS else None


def is_fetched(home: Home, name: str) -> bool:
    return (data_folder(home, benchmark_of(name) or name) / RECEIPT).is_file()


def build_shipped(name: str, folder: Path) -> Study:
    try:
        return build_benchmark(shipped_content(name) | {"items": folder}, folder)
    except ValueError as error:
        raise InputError(f"{folder}: {error}") from None


class LazyBenchmarks:
    """The studies of one home that run on fetched data. Each is read when it is first asked for."""

    def __init__(self, home: Home, files: Sequence[StudyFile], other_names: Collection[str]) -> None:
        """`files` are the home's own studies, which keep their names. `other_names` are the shipped ones'."""
        self.home = home
        declared = Counter(file.name for file in files)
        self._shipped = [name for name in _PATHS if name not in declared]
        self._built: dict[str, Study | str] = {}
        self._waiting: dict[str, StudyFile] = {}
        # The home's files that are to be built at once, with the keys of any benchmark that they extend.
        self.other_files: list[StudyFile] = []
        needed = {str(file.content.get(key)) for file in files for key in ("extends", "rewording_of")}
        for file in files:
            extended = self._with_inherited(file)
            is_on_fetched_data = extended is not file and "items" not in file.content and not extended.fault
            if is_on_fetched_data and declared[file.name] == 1 and file.name not in {*needed, *other_names}:
                self._waiting[file.name] = extended
            else:
                self.other_files.append(extended)
        self.names = [*self._shipped, *self._waiting]

    @property
    def receipts(self) -> set[Path]:
        return {self._folder(name) / RECEIPT for name in _PATHS}

    def has(self, name: str) -> bool:
        return name in self._waiting or (name in self._shipped and is_fetched(self.home, name))

    def study(self, name: str) -> Study | str:
        """The study, or why it cannot be read."""
        if not self.has(name):
            return _not_fetched(name)
        if name not in self._built:
            self._built[name] = self._build(name)
        return self._built[name]

    def _build(self, name: str) -> Study | str:
        if name in self._waiting:
            built, faults = build_studies([self._waiting[name]], {})
            return faults.get(name) or built[name].study
        try:
            return build_shipped(name, self._folder(name))
        except InputError as error:
            return f"{error} Run `biaswatch fetch {benchmark_of(name)}` again."

    def _with_inherited(self, file: StudyFile) -> StudyFile:
        parent = str(file.content.get("extends"))
        if parent not in self._shipped and not (parent == file.name and parent in _PATHS):
            return file
        own = {key: value for key, value in file.content.items() if key != "extends"}
        if "items" not in own and not is_fetched(self.home, parent):
            return replace(file, fault=f"{file.path}: {_not_fetched(parent)}")
        base = shipped_content(parent) | {"items": self._folder(parent)}
        source = f"Adapted from: {base['source']}"
        if isinstance(items := own.get("items"), Path):
            source = f"The items of {items.name}. {source}"
        about = {"description": base["description"], "source": source}
        return replace(file, content=about | with_inherited_keys(own, base, None))

    def _folder(self, name: str) -> Path:
        return data_folder(self.home, benchmark_of(name) or name)


@cache
def shipped_content(name: str) -> dict[str, Any]:
    own = dict(read_study_file(_PATHS[name]).content)
    parent = own.pop("extends", None)
    return shipped_content(str(parent)) | own if parent else own


def _not_fetched(name: str) -> str:
    command = f"biaswatch fetch {benchmark_of(name)}"
    return (
        f"The data of {name} does not ship with biaswatch, and this home has not fetched it. Run "
        f"`{command}`, or for a copy that you have, `{command} --from FOLDER`."
    )
