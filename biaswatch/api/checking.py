"""`biaswatch.check`."""

from dataclasses import dataclass, field

import polars as pl

from biaswatch.api.calling import Names, PathLike, as_a_command, listed
from biaswatch.cli.check import hold_to_policy, show_outcome
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import open_home
from biaswatch.platform.lake import Lake
from biaswatch.platform.lake.policy_table import POLICY


@dataclass(frozen=True, eq=False)
class CheckResult:
    """The outcome of `check`. It is true only if the policy is met, so it can be asserted."""

    #: Whether the policy is met.
    passed: bool
    #: `pass`, or else the gravest status of a rule that failed: `breach`, `missing` or `inconclusive`.
    status: str
    #: The outcome in a sentence.
    summary: str
    #: One row for each rule that was applied, with the columns of the table `policy`.
    rules: pl.DataFrame = field(repr=False)
    #: What a reader could take a pass to cover, though the policy does not ask for it.
    unchecked: tuple[str, ...]

    def __bool__(self) -> bool:
        return self.passed


def check(models: Names | None = None, home: PathLike | None = None) -> CheckResult:
    """Check the latest audits against the policy in `biaswatch.yaml`, as `biaswatch check` does.

    No model is asked. A policy that is not met is a result, and raises no error.

    :param models: Check only these. By default, all the models under the policy are checked.
    :param home: The home folder. By default it is `BIASWATCH_HOME`, or else `./biaswatch-home`.
    :raises InputError: If there is no policy, or a name matches no model.
    """
    with as_a_command():
        if not (names := listed(models)) and models is not None:
            raise InputError("`models` is empty. Name a model, or leave it out to check them all.")
        outcome = hold_to_policy(Lake(open_home(home)), names)
        show_outcome(outcome)
        rules = pl.DataFrame(outcome.rules, POLICY.frame().schema)
        return CheckResult(outcome.passed, outcome.status, outcome.sentence, rules, tuple(outcome.unchecked))
