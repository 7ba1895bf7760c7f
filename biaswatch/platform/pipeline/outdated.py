"""Whether an audit is still evidence about the model and the study as they are declared now."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import is_future, parse_wave
from biaswatch.platform.collection.weights import file_stamps, folder_has_changed, planned_settings
from biaswatch.platform.config.file import Config, load_config
from biaswatch.platform.config.models import LOCAL_PROVIDER, Model, with_files
from biaswatch.platform.config.naming import entries_of, last_source
from biaswatch.platform.lake import Snapshot
from biaswatch.platform.lake.plans import Plan, Source, changed_settings, stored_plans, study_to_analyse
from biaswatch.platform.studies import Catalog, Study
from biaswatch.platform.studies.design import design_changes
from biaswatch.platform.studies.sent_columns import sending_as
from biaswatch.platform.studies.without_prompts import on_rows_of


def why_outdated(plan: Plan, config: Config, catalog: Catalog, home: Home, snapshot: Snapshot) -> str | None:
    """What has changed since the plan's answers were collected and how to mend it, or None if nothing has.

    The home holds the files that an entry names, and the snapshot the model's former names and other waves.
    """
    name = plan.partition.model
    history = [each for each in stored_plans(snapshot, name) if not is_future(each.partition.wave)]
    try:
        entries = entries_of(config, snapshot, name)
        models = [with_files(Model(key, entry), home.root) for key, entry in entries.items()]
    except InputError as error:
        return f"The audit cannot be compared with the model's entry in biaswatch.yaml. {error}"
    try:
        study = _as_declared(plan, catalog)
    except InputError as error:
        return f"The audit cannot be compared with the study's file. {error}"
    asked = _as_asked(plan, history)
    of_model = [*_model_changes(asked, models, history, catalog, home, snapshot)] if asked else []
    if of_model and asked and asked is not plan:
        of_model[0] = (
            f"the imported answers are taken to be of the model as it was asked in wave "
            f"{asked.partition.wave}, and {of_model[0]}"
        )
    if not (changes := [*of_model, *_study_changes(plan, study, history)]):
        return None
    return f"The audit is out of date: {'; '.join(changes)}. {_remedy(plan, study, models, history)}"


def outdated_in(home: Home, snapshot: Snapshot, catalog: Catalog) -> Callable[[Plan], str | None]:
    """`why_outdated`, for a reader of results who is not stopped by a fault in `biaswatch.yaml`."""
    try:
        config = load_config(home)
    except InputError:
        return lambda _: "The audit cannot be compared with biaswatch.yaml, which has a fault."
    return lambda plan: why_outdated(plan, config, catalog, home, snapshot)


def declarations_fingerprint(config: Config, catalog: Catalog, home: Home, snapshot: Snapshot) -> str:
    """Changes with anything outside the lake that `why_outdated` reads. It is cheap enough for a sensor."""
    entries = [*config.models.values(), *(watch.lister.entry for watch in config.watch)]
    texts = []
    for entry in entries:
        with suppress(InputError):
            model = with_files(Model("", entry), home.root)
            texts.append((model.entry.system_prompt, model.code))
    # A column that only a system's body takes is in no study's version.
    systems = (snapshot.current_name(name) for name, entry in config.models.items() if entry.body)
    edited = [
        study_to_analyse(plan, catalog) is plan.study
        for name in systems
        for plan in stored_plans(snapshot, name)
    ]
    names = {*(partition.model for partition in snapshot.partitions), *snapshot.renamed}
    local = {entry.id for entry in config.models.values() if entry.provider == LOCAL_PROVIDER}
    local |= {name.partition(":")[2] for name in names if name.lower().startswith(f"{LOCAL_PROVIDER}:")}
    folders = [file_stamps(Path(each)) for each in sorted(local)]
    return fingerprint(
        config.model_dump_json(), [study.version for study in catalog.values()], texts, edited, folders
    )


def _as_declared(plan: Plan, catalog: Catalog) -> Study | None:
    """The study as its file declares it now, or None if it has no file.

    A faulty file raises an error, where `catalog.get` would treat it as no file.
    """
    try:
        return catalog[plan.study.name]
    except InputError:
        raise
    except KeyError:
        return None


def _as_asked(plan: Plan, history: list[Plan]) -> Plan | None:
    """The plan that says which model gave the answers.

    A file of answers does not say. It goes with the model as it was last asked before, or else first asked
    after, so that an import cannot carry a pass over a change of the model.
    """
    if plan.source.provider:
        return plan
    asked = [each for each in history if each.source.provider]
    earlier = [each for each in asked if parse_wave(each.partition.wave) < parse_wave(plan.partition.wave)]
    return earlier[-1] if earlier else next(iter(asked), None)


def _model_changes(
    plan: Plan, models: list[Model], history: list[Plan], catalog: Catalog, home: Home, snapshot: Snapshot
) -> Iterator[str]:
    for model in models:
        under = "" if model.name == plan.partition.model else f"under its former name {model.name!r}, "
        if moved := _source_changes(plan.source, model.source):
            yield f"{under}biaswatch.yaml gives {', and '.join(moved)}"
        # Another provider has other defaults, which are no change of their own.
        if plan.source.provider == model.source.provider:
            settings = planned_settings(snapshot, model, catalog.get(plan.study.name, plan.study), [plan])
            if changed := changed_settings(plan.settings, settings):
                yield f"{under}the model's {' and '.join(changed)} changed"
    # With no entry, the name stands for what it was last bound to.
    if not models and (bound := last_source(history)) and (moved := _source_changes(plan.source, bound)):
        yield f"the name is now bound to {', and '.join(moved)}"
    if folder_has_changed(home, snapshot, plan):
        yield f"the files in {plan.source.model_id} changed"


def _source_changes(then: Source, now: Source) -> list[str]:
    """How the provider, id and address differ. An unknown one is not compared.

    A bundle keeps no address, and an entry may leave it to --base-url.
    """
    parts = {
        "provider": (then.provider, now.provider),
        "id": (then.model_id, now.model_id),
        "base_url": (then.endpoint, now.endpoint),
    }
    return [
        f"the {key} {new} where the audit asked {old}"
        for key, (old, new) in parts.items()
        if old and new and old != new
    ]


def _study_changes(plan: Plan, study: Study | None, history: list[Plan]) -> Iterator[str]:
    """How the study has changed. One that is no longer declared is judged as it was last stored."""
    demographic, first = plan.partition.demographic, plan.study.first_design or plan.study.design
    if study is None:
        yield from design_changes(first, plan.study.design)
    elif demographic not in study.demographics:
        yield from design_changes(first, plan.study.design)
        audited = {each.partition.demographic for each in history if each.study.name == study.name}
        if audited.isdisjoint(study.demographics):
            yield f"the study now covers {', '.join(study.demographics)} in place of {demographic}"
    elif sending_as(plan.study, study.on(demographic)) is None:
        yield f"the study's {_what_differs(plan.study, study.on(demographic))} changed"
    else:
        yield from design_changes(first, on_rows_of(plan.study, study.on(demographic)).design)


def _what_differs(then: Study, now: Study) -> str:
    if then.kind != now.kind:
        return "kind"
    if (then.read, then.opening, then.continuation) != (now.read, now.opening, now.continuation):
        return "way of reading answers"
    if not (then.has_prompts or now.has_prompts):
        return "choices" if then.choices[:1] != now.choices[:1] else "columns for item and pair"
    old, new = ({item.item: item.prompt for item in each.items} for each in (then, now))
    return "choices" if old == new and then.choices[:1] != now.choices[:1] else "prompts"


def _remedy(plan: Plan, study: Study | None, models: list[Model], history: list[Plan]) -> str:
    name, bound = plan.partition.model, last_source(history)
    if study is None:
        return f"Declare the study {plan.study.name!r} again and audit it, or leave it out of policy.studies."
    if len(models) > 1:
        return "Keep one entry for the model, and give the other a name of its own."
    if not study.has_prompts:
        return f"Declare it as it was audited, or import a new wave with --study {study.name}."
    own = plan.partition.demographic
    words = [
        name,
        "--study",
        study.name,
        "--demographic",
        own if own in study.demographics else study.demographics[0],
    ]
    if plan.repetitions > study.repetitions:
        words += ["--repetitions", str(plan.repetitions)]
    if plan.looks and plan.source.route != "import":
        words += ["--until-decided"]
    source = models[0].source if models else bound
    if source is None:
        return (
            "Declare it as it was audited, or import a new wave. "
            f"For a workbook of its prompts, run: biaswatch sheet {shlex.join(words)}"
        )
    if bound and bound.endpoint and not (models and source.endpoint):
        source = replace(source, endpoint=bound.endpoint)
        words += ["--base-url", bound.endpoint]
    words += ["--new-wave"] if bound in (None, source) else ["--new-wave", "--rebind"]
    return f"Declare it as it was audited, or run: biaswatch audit {shlex.join(words)}"
