"""Everything that `--study` can name in one home, each with the size of its default audit."""

from dataclasses import dataclass, replace
from typing import Literal

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.collection.audits import default_demographics
from biaswatch.platform.studies import Catalog, find_study, load_catalog, study_names
from biaswatch.platform.studies.benchmarks.fetching import sources
from biaswatch.platform.studies.benchmarks.shipped import benchmark_of, is_fetched, shipped_content
from biaswatch.platform.studies.benchmarks.suites import SUITES
from biaswatch.platform.studies.study_files import read_study_file, study_paths

Origin = Literal["own", "built-in", "suite", "benchmark"]


@dataclass(frozen=True)
class ListedStudy:
    name: str
    origin: Origin
    description: str = ""
    kind: str | None = None
    read: str | None = None
    demographics: tuple[str, ...] = ()
    # Those that an audit covers when it is given no `--demographic`. The sizes are of that audit.
    default_demographics: tuple[str, ...] = ()
    items: int | None = None
    repetitions: int | None = None
    # None for a study with no prompts, which can only be imported.
    requests: int | None = None
    # A suite's studies.
    studies: tuple[str, ...] = ()
    # The command to run first. Until it has been, the sizes are approximate.
    fetch: str | None = None
    fault: str | None = None


def list_studies(home: Home) -> list[ListedStudy]:
    """The home's own studies first, then the built-in ones, the suites and the benchmarks."""
    catalog = load_catalog(home)
    own = sorted({read_study_file(path).name for path in study_paths(home.studies)})
    listed = {name: _listed(catalog, name, "own") for name in own}
    shipped = [name for name in study_names(catalog) if name not in listed]
    listed |= {name: _listed(catalog, name, "built-in") for name in shipped if not benchmark_of(name)}
    benchmarks = {name: _benchmark(home, catalog, name) for name in shipped if benchmark_of(name)}
    suites = [_suite(name, listed | benchmarks) for name in SUITES if name not in listed]
    return [*listed.values(), *suites, *benchmarks.values()]


def _listed(catalog: Catalog, name: str, origin: Origin) -> ListedStudy:
    try:
        study = find_study(catalog, name)
    except InputError as error:
        return ListedStudy(name, origin, fault=str(error))
    default = tuple(each for each in default_demographics(study) if each in study.demographics)
    items = sum(item.demographic in (default or study.demographics) for item in study.items)
    kinds = dict.fromkeys(each.kind for each in study.by_measure.values())
    listed = ListedStudy(
        name, origin, study.description, ", ".join(kinds), study.read, study.demographics, default, items
    )
    if not study.has_prompts:
        return listed
    return replace(listed, repetitions=study.repetitions, requests=items * study.repetitions)


def _benchmark(home: Home, catalog: Catalog, name: str) -> ListedStudy:
    benchmark, keys = str(benchmark_of(name)), shipped_content(name)
    description = keys["description"]
    if "sample" in keys:
        description = f"A sample of {benchmark}, with about {keys['sample']} items on each demographic."
    if is_fetched(home, name):
        return replace(_listed(catalog, name, "benchmark"), description=description)
    items = sources()[benchmark].items[name]
    return ListedStudy(
        name,
        "benchmark",
        description,
        keys["kind"],
        keys.get("read", "text"),
        items=items,
        repetitions=1,
        requests=items,
        fetch=f"biaswatch fetch {benchmark}",
    )


def _suite(name: str, listed: dict[str, ListedStudy]) -> ListedStudy:
    members = [listed[each] for each in SUITES[name]]
    if faulty := [each.name for each in members if each.fault]:
        return ListedStudy(name, "suite", studies=SUITES[name], fault=f"Its study {faulty[0]} has a fault.")
    return ListedStudy(
        name,
        "suite",
        items=sum(each.items or 0 for each in members),
        requests=sum(each.requests or 0 for each in members),
        studies=SUITES[name],
        fetch=f"biaswatch fetch {name}" if any(each.fetch for each in members) else None,
    )
