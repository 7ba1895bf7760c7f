"""Running audits from the command line: check every request, say what will be bought, then buy."""

from collections.abc import Callable, Sequence
from contextlib import closing

from biaswatch.cli.judging import after_asking_the_judge
from biaswatch.cli.notices import tell_of_studies
from biaswatch.cli.progress import ProgressBar
from biaswatch.cli.results import finish
from biaswatch.cli.rounds import notes_on_design, savings
from biaswatch.cli.terminal import complain, say, warn
from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.yaml_files import validated
from biaswatch.platform.collection.audits import Audit, AuditRequest, missing_requests, resolve_audit
from biaswatch.platform.collection.journal import seal_abandoned
from biaswatch.platform.collection.run import CollectionOptions
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.models import Model
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.lake import Lake
from biaswatch.platform.lake.releases import with_release

_UNSEEN_CHANGES = (
    "The wave's stored answers are used again. biaswatch sees an edit of the function's code and constants, "
    "but not of a trained model, a file or a service that it uses. After such a change, pass new_wave=True."
)


def requests_for(models: Sequence[str], **options: object) -> list[AuditRequest]:
    return [
        validated(AuditRequest, {"model": model, **options}, "The options") for model in dict.fromkeys(models)
    ]


def run_audits(home: Home, requests: Sequence[AuditRequest], concurrency: int | None, budget: Budget) -> int:
    """Gives the exit status."""
    _, failures = audit_each(home, requests, concurrency, budget)
    if len(failures) == len(requests):
        return min(failure.exit_status for failure in failures)
    return 1 if failures else 0


def audit_each(
    home: Home,
    requests: Sequence[AuditRequest],
    concurrency: int | None,
    budget: Budget,
    given: Model | None = None,
    tell: Callable[[BiaswatchError], None] = complain,
) -> tuple[list[Audit], list[BiaswatchError]]:
    """One model's failure does not stop the others. `tell` gets each as it happens."""

    def fail(audit: Audit, error: BiaswatchError) -> None:
        if audit.model.name not in str(error):
            error.args = (f"{audit.model.name}: {error}",)
        failures.append(error)
        tell(error)

    lake = Lake(home)
    seal_abandoned(lake, warn)
    tell_of_studies(home, (name for request in requests for name in request.studies))
    audits = [resolve_audit(home, request, given) for request in requests]
    ready, failures = [], list[BiaswatchError]()
    for request, audit in zip(requests, audits, strict=True):
        try:
            if _missing(lake, audit):
                CollectionOptions(ProgressBar(), concurrency, budget).collector(home, audit.model, Gpu(home))
            ready.append((request, audit))
        except InputError as error:
            fail(audit, error)
    if ready:
        from biaswatch.cli.instance import open_runner

        with open_runner(home) as runner:
            for request, audit in ready:
                say(_announcement(lake, audit), "bold")
                for note in notes_on_design(lake.snapshot(), request, audit):
                    say(note)
                if request.new_wave:
                    say(f"If it is cut short, carry on with --wave {audit.wave} in place of --new-wave.")
                if audit.model.function and not audit.is_new:
                    warn(_UNSEEN_CHANGES)
                with closing(ProgressBar()) as bar:
                    options = CollectionOptions(bar, concurrency, budget, given=given)
                    stopped = runner.audit(request, audit, options)
                if stopped:
                    fail(audit, stopped)
                elif saved := savings(lake.snapshot(), audit):
                    say(saved)
            stored = set(lake.snapshot().partitions)
            if partitions := [each for _, audit in ready for each in audit.partitions if each in stored]:
                with after_asking_the_judge(runner, partitions, budget, concurrency, with_other_waves=True):
                    finish(runner, partitions)
    return audits, failures


def _missing(lake: Lake, audit: Audit) -> int:
    snapshot = lake.snapshot()
    return sum(len(missing_requests(snapshot, plan)) for plan in audit.plans)


def _announcement(lake: Lake, audit: Audit) -> str:
    planned = sum(len(plan.study.items) * plan.repetitions for plan in audit.plans)
    wave = with_release(audit.wave, audit.plans[0].release)
    missing = _missing(lake, audit)
    up_to = "up to " * bool(missing and any(plan.looks for plan in audit.plans))
    return (
        f"{audit.model.name}: {'starting' if audit.is_new else 'continuing'} wave {wave}, "
        f"{up_to}{missing:,} of {planned:,} answers to collect."
    )
