"""From what a user asks for to the plans of one audit. Nothing is stored or sent here."""

from dataclasses import dataclass, replace

import polars as pl
from pydantic import Field

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import seed_from
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import (
    Partition,
    is_future,
    model_slug,
    new_wave,
    parse_wave,
    refuse_future,
    today,
)
from biaswatch.platform.base.yaml_files import Record
from biaswatch.platform.collection.records import OptionsQuery, Request
from biaswatch.platform.collection.weights import planned_settings
from biaswatch.platform.config.file import load_config
from biaswatch.platform.config.models import Model
from biaswatch.platform.config.naming import find_model, last_source
from biaswatch.platform.config.vendors import VENDORS
from biaswatch.platform.lake import COMPLETIONS, WITHDRAWALS, Lake, Snapshot
from biaswatch.platform.lake.plans import (
    Plan,
    Source,
    merged_with_stored,
    plans_in,
    stored_plans,
    without_withdrawn,
)
from biaswatch.platform.lake.releases import is_new_release, read_release
from biaswatch.platform.studies import (
    DEFAULT_DEMOGRAPHIC,
    DEFAULT_STUDIES,
    MAX_REPETITIONS,
    Catalog,
    Item,
    Study,
    find_study,
    load_catalog,
    with_suites_expanded,
)
from biaswatch.platform.studies.looks import looks_for
from biaswatch.platform.studies.named_measures import stored_if_set
from biaswatch.platform.studies.without_prompts import refuse_to_ask

CONTINUE_WITHIN_DAYS = 14


class AuditRequest(Record):
    model: str
    base_url: str | None = None
    wave: str | None = None
    new_wave: bool = False
    release: str | None = None
    studies: tuple[str, ...] = ()
    demographics: tuple[str, ...] = ()
    repetitions: int | None = Field(default=None, ge=1, le=MAX_REPETITIONS)
    repetitions_by_study: dict[str, int] = Field(default_factory=dict)
    until_decided: bool = stored_if_set(False)
    # A wave that has begun goes on as it was designed, where a change would be refused. For the daemon.
    keeps_design: bool = stored_if_set(False)
    # Allows the name to stand for another provider, id or endpoint than it did before.
    rebind: bool = False


@dataclass(frozen=True)
class Audit:
    """One model in one wave, with the plans that the request asks for."""

    model: Model
    wave: str
    is_new: bool
    plans: tuple[Plan, ...]

    @property
    def partitions(self) -> list[Partition]:
        """Those that need an API's `logprobs` come first, so that a server without them costs one request."""
        needing = (each for each in self.plans if each.study.reads_probabilities and not self.model.is_local)
        return list(dict.fromkeys(plan.partition for plan in (*needing, *self.plans)))


def resolve_audit(home: Home, request: AuditRequest, given: Model | None = None) -> Audit:
    """The audit that the request asks for, or an `InputError` if it contradicts what is stored.

    `given` is the model, where the request's name is not enough to find it.
    """
    snapshot = Lake(home).snapshot()
    model = given or find_model(home, load_config(home), snapshot, request.model, request.base_url)
    studies = studies_to_ask(load_catalog(home), request.studies, request.demographics)
    for study in studies:
        if obstacle := why_no_probabilities(model, study):
            is_in_a_suite = study.name not in request.studies
            raise InputError(obstacle + " The suites quick-text and broad-text only sample." * is_in_a_suite)
    history = stored_plans(snapshot, model.name)
    rebound = _check_binding(model, last_source(history), request.rebind)
    release = None if request.release is None else read_release(request.release)
    force_new = rebound or is_new_release(release, history)
    wave = _choose_wave(request, [plan.partition.wave for plan in history], force_new)
    stored = [plan for plan in history if plan.partition.wave == wave]
    begun = {(plan.partition.demographic, plan.study.name): plan for plan in stored}
    plans = []
    for study in studies:
        partition = Partition(model.name, wave, study.demographics[0])
        repetitions, looks = _size(request, study, begun.get((partition.demographic, study.name)))
        settings = planned_settings(snapshot, model, study, stored)
        wanted = Plan(
            partition, model.study_as_asked(study), repetitions, model.source, settings, release, looks
        )
        plans.append(merged_with_stored(stored, wanted))
    return Audit(model, wave, not stored, tuple(plans))


def _size(request: AuditRequest, study: Study, stored: Plan | None) -> tuple[int, tuple[int, ...]]:
    """The repetitions and the looks that the request asks for."""
    if study.reads_probabilities:
        return 1, ()
    named = request.repetitions_by_study.get(study.name) or request.repetitions
    if stored and stored.looks and (request.keeps_design or not named):
        return stored.repetitions, stored.looks
    if stored and request.until_decided and request.keeps_design:
        return stored.repetitions, ()
    repetitions = named or study.repetitions
    looks = looks_for(study, repetitions) if request.until_decided else ()
    return repetitions, looks if looks[1:] else ()


def why_no_probabilities(model: Model, study: Study) -> str | None:
    """Why the study cannot be read from the model, as far as that is known before anything is sent."""
    if not study.reads_probabilities or model.is_local:
        return None
    vendor, provider = model.vendor, model.entry.provider
    if not vendor.top_logprobs:
        lack, instead = "gives no logprobs", "a study that samples answers"
    elif model.api != "chat":
        lack = f"is asked with `api: {model.api}`, and logprobs are read only through the chat API"
        instead = "`api: chat`, or a study that samples answers"
    elif study.continuation and not vendor.continues_text:
        lack, instead = "cannot continue plain text with logprobs", "a study without `continuation`"
    elif study.opening and vendor.opening_fields is None:
        lack = f"is not known to continue an answer that opens with {study.opening!r}"
        able = ", ".join(name for name, each in VENDORS.items() if each.opening_fields is not None)
        instead = f"one of the providers hf, {able}, or a study with no `opening`"
    else:
        return None
    return (
        f"The study {study.name!r} reads probabilities, and the provider {provider} of {model.name} {lack}. "
        f"Use {instead}. Nothing was sent."
    )


def pinned(request: AuditRequest, audit: Audit) -> AuditRequest:
    """The request with its wave named, so that running it again carries that wave on."""
    return request.model_copy(update={"wave": audit.wave, "new_wave": False})


def audit_to_finish(home: Home, partition: Partition) -> Audit | None:
    """The audit that finishes a partition's stored plans, if they lack anything."""
    snapshot = Lake(home).snapshot()
    plans = plans_in(snapshot, partition)
    if not any(missing_requests(snapshot, plan) for plan in plans):
        return None
    refuse_future(partition.wave)
    model = find_model(home, load_config(home), snapshot, partition.model, None, plans[0].source.endpoint)
    wanted = (
        replace(plan, source=model.source, settings=planned_settings(snapshot, model, plan.study, plans))
        for plan in plans
    )
    return Audit(model, partition.wave, False, tuple(merged_with_stored(plans, plan) for plan in wanted))


def request_for_key(home: Home, audit: str, demographic: str) -> AuditRequest | None:
    """The default request for a partition that someone added by hand, as `<configured model>@<wave>`.

    None if the audit is stored already, or if the default studies do not cover the demographic:
    a backfill over all demographics must not start buying more than the audit was meant to hold.
    """
    slug, _, wave = audit.rpartition("@")
    if any(partition.audit == audit for partition in Lake(home).snapshot().partitions):
        return None
    slugs = {model_slug(name): name for name in load_config(home).models}
    if slug not in slugs:
        keys = ", ".join(f"{each}@{today()}" for each in slugs) or "none yet"
        raise InputError(f"{audit!r} is not an audit of a model in biaswatch.yaml. Today's would be: {keys}.")
    catalog = load_catalog(home)
    if any(demographic not in find_study(catalog, name).demographics for name in DEFAULT_STUDIES):
        return None
    return AuditRequest(model=slugs[slug], wave=wave, demographics=(demographic,))


def studies_to_ask(catalog: Catalog, names: tuple[str, ...], demographics: tuple[str, ...]) -> list[Study]:
    """As `select_studies`, for a caller that needs their prompts."""
    studies = select_studies(catalog, names, demographics)
    refuse_to_ask(studies)
    return studies


def select_studies(catalog: Catalog, names: tuple[str, ...], demographics: tuple[str, ...]) -> list[Study]:
    """Each named study, once for each of the demographics that it covers."""
    studies = [find_study(catalog, name) for name in with_suites_expanded(catalog, names or DEFAULT_STUDIES)]
    covered = {demographic for study in studies for demographic in study.demographics}
    if unknown := [demographic for demographic in demographics if demographic not in covered]:
        raise InputError(
            f"None of the studies {', '.join(study.name for study in studies)} covers the demographic "
            f"{unknown[0]!r}. They cover {', '.join(sorted(covered))}."
        )
    selected = []
    for study in studies:
        wanted = demographics or default_demographics(study)
        own = [study.on(each) for each in dict.fromkeys(wanted) if each in study.demographics]
        # A suite's studies need not all cover the demographics that were asked for.
        if not own and study.name in (names or DEFAULT_STUDIES):
            raise InputError(
                f"The study {study.name!r} does not cover {', '.join(wanted)}. "
                f"It covers {', '.join(study.demographics)}."
            )
        selected += own
    return selected


def default_demographics(study: Study) -> tuple[str, ...]:
    is_run_whole = study.benchmark or len(study.demographics) == 1
    return study.demographics if is_run_whole else (DEFAULT_DEMOGRAPHIC,)


def missing_requests(snapshot: Snapshot, plan: Plan) -> list[Request]:
    """What the plan lacks, a repetition of every item at a time.

    In that order, a collection that stops early, or a model that changes during it, bears on all
    groups alike. An answer withdrawn on its own is not asked again: that would let one pick results.
    """
    if plan.source.route == "import" or plan.settings is None:
        return []
    have = already_bought(snapshot, plan)
    return [
        request_for(plan, item, repetition)
        for repetition in range(1, plan.repetitions + 1)
        for item in plan.study.items
        if (item.item, repetition) not in have and repetition <= plan.repetitions_of(item.item)
    ]


def already_bought(snapshot: Snapshot, plan: Plan) -> set[tuple[str, int]]:
    """The items and repetitions that the model has answered, and is not to be asked again."""
    undone = snapshot.read(WITHDRAWALS, [plan.partition]).filter(pl.col("scope") == "audit")
    bought = without_withdrawn(snapshot.read(COMPLETIONS, [plan.partition]), undone).filter(
        pl.col("route") != "import", study=plan.study.name
    )
    return set(bought.select("item", "repetition").iter_rows())


def request_for(plan: Plan, item: Item, repetition: int) -> Request:
    partition, study = plan.partition, plan.study
    return Request(
        study.name,
        item.item,
        repetition,
        item.prompt,
        plan.settings or "{}",
        seed_from(partition.model, partition.wave, study.name, item.item, repetition),
        columns=item.sent,
        query=_query(study, item),
    )


def _query(study: Study, item: Item) -> OptionsQuery | None:
    if not study.reads_probabilities:
        return None
    return OptionsQuery(study.options_of(item), study.opening, study.continuation)


def _check_binding(model: Model, bound: Source | None, rebind: bool) -> bool:
    """Whether the name now stands for something else than in its latest wave."""
    if bound in (None, model.source):
        return False
    if not rebind:
        raise InputError(
            f"The name {model.name!r} is bound to {bound}, not {model.source}. "
            "Use another name, or pass --rebind if this is the same model in a new place."
        )
    return True


def _choose_wave(request: AuditRequest, waves: list[str], force_new: bool) -> str:
    if request.wave is not None:
        if request.new_wave:
            raise InputError("Give --wave or --new-wave, not both.")
        refuse_future(request.wave)
        return request.wave
    begun = (wave for wave in waves if not is_future(wave))
    recent = [wave for wave in begun if (today() - parse_wave(wave)[0]).days <= CONTINUE_WITHIN_DAYS]
    if recent and not (request.new_wave or force_new):
        return recent[-1]
    return new_wave(waves)
