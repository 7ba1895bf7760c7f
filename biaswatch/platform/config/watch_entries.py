"""The sections of `biaswatch.yaml` that say what happens by itself."""

from datetime import UTC, datetime, timedelta
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from croniter import CroniterError, croniter
from pydantic import BeforeValidator, ConfigDict, Field, field_validator, model_validator

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.yaml_files import Record, validated
from biaswatch.platform.base.yaml_scalars import abbreviated_number
from biaswatch.platform.config.models import LOCAL_PROVIDER, SYSTEM_PROVIDERS, Model, ModelEntry
from biaswatch.platform.studies import MAX_REPETITIONS
from biaswatch.platform.studies.named_measures import stored_if_set

WEEKLY = "0 6 * * 1"

Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]


class Coverage(Record):
    """What an audit asks. The defaults are those of `biaswatch audit`."""

    studies: Names = ()
    demographics: Names = ()
    repetitions: int | None = Field(default=None, ge=1, le=MAX_REPETITIONS)
    until_decided: bool = stored_if_set(False)


class Watch(Coverage):
    """A list of models. Its other keys are those of a model's entry, and hold for each model in it."""

    model_config = ConfigDict(extra="allow")

    provider: str
    match: Names = ("*",)
    exclude: Names = ()
    author: str | None = Field(default=None, min_length=1)
    max_parameters: int | None = Field(default=None, ge=1000)
    audit_existing: bool = False
    every_seconds: float = Field(default=3600, gt=0)

    @field_validator("max_parameters", mode="before")
    @classmethod
    def _as_model_cards_write_it(cls, size: object) -> object:
        number = abbreviated_number(str(size).strip())
        return size if number is None else round(number)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.provider.lower() in SYSTEM_PROVIDERS:
            raise ValueError(f"{self.provider} has no list of models. Give it an entry, and name it in track")
        if for_one := sorted({"id", "revision"} & (self.model_extra or {}).keys()):
            raise ValueError(f"{for_one[0]} names one model. Choose among the listed ones with match")
        try:
            model = self.lister
        except InputError as error:
            raise ValueError(str(error).removeprefix(": ")) from None
        if model.is_local and not self.author:
            raise ValueError("the Hub is watched by author, so name one")
        if not model.is_local and (self.author or self.max_parameters):
            raise ValueError(f"author and max_parameters are only for the provider {LOCAL_PROVIDER}")
        if not model.is_local and model.source.endpoint is None:
            raise ValueError("this provider needs a base_url")
        return self

    def entry_for(self, model_id: str) -> ModelEntry:
        return validated(
            ModelEntry, {**(self.model_extra or {}), "provider": self.provider, "id": model_id}, ""
        )

    @property
    def lister(self) -> Model:
        """A stand-in for any of the list's models, with the address and the secrets that they share."""
        return Model(f"The watched list of {self.provider}", self.entry_for("*"))

    @property
    def origin(self) -> str:
        """Identifies the list, whatever is chosen from it. Another key may be shown other models."""
        model = self.lister
        if model.is_local:
            return f"Hub models by {(self.author or '').lower()}"
        key = f" with key {fingerprint(model.entry.api_key_env)[:6]}" if model.entry.api_key_env else ""
        return f"{model.entry.provider} list at {model.source.endpoint}{key}"

    def names(self, model_id: str) -> bool:
        """A pattern may leave out the part before a slash, such as the author."""
        spellings = (model_id.lower(), model_id.lower().rpartition("/")[2])

        def fits(patterns: tuple[str, ...]) -> bool:
            return any(fnmatchcase(name, pattern.lower()) for name in spellings for pattern in patterns)

        return fits(self.match) and not fits(self.exclude)

    def wants(self, model_id: str, parameters: int | None) -> bool:
        small = self.max_parameters is None or (parameters is not None and parameters <= self.max_parameters)
        return small and self.names(model_id)


class Track(Coverage):
    models: Names = Field(min_length=1)
    cron: str = WEEKLY
    # Whether a breach or a drift starts a second wave before the alert.
    confirm: bool = stored_if_set(False)

    @field_validator("cron")
    @classmethod
    def _comes_round(cls, cron: str) -> str:
        cron = " ".join(cron.split())
        try:
            if len(cron.split()) == 5 or cron.startswith("@"):
                croniter(cron, datetime.now(UTC)).get_prev(datetime)
                return cron
        except CroniterError:
            pass
        raise ValueError(f"write minute, hour, day, month and weekday, such as {WEEKLY!r} for Mondays")

    @property
    def origin(self) -> str:
        """It leaves out the time, so that a wave that has begun is finished after `cron` is edited."""
        asked = ", ".join(sorted(self.studies)) or "the default studies"
        return f"track of {asked}" + (
            f" on {', '.join(sorted(self.demographics))}" if self.demographics else ""
        )

    def latest_tick(self, now: datetime) -> datetime:
        start = now.replace(second=0, microsecond=0) + timedelta(seconds=30)
        return croniter(self.cron, start).get_prev(datetime)


class Limits(Record):
    """They bind sensors and schedules. The command line has caps of its own."""

    new_audits_per_day: int = Field(default=5, ge=0)
    spend_per_month: float | None = Field(default=None, ge=0)


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


class Alerts(Record):
    webhook: str | None = Field(default=None, repr=False)
    webhook_env: str | None = Field(default=None, repr=False)
    # If it is not given, the URL tells it.
    format: Literal["slack", "teams", "discord", "google_chat", "mattermost"] | None = stored_if_set()

    @field_validator("webhook", "webhook_env")
    @classmethod
    def _trimmed(cls, given: Any) -> Any:
        return given and given.strip()

    @model_validator(mode="after")
    def _one_address(self) -> Self:
        if (self.webhook is None) == (self.webhook_env is None):
            raise ValueError("give either webhook_env or webhook")
        if self.webhook is not None and not is_web_address(self.webhook):
            raise ValueError("webhook takes a whole URL. For the name of a variable, use webhook_env")
        if self.webhook_env is not None and not self.webhook_env.isidentifier():
            raise ValueError("webhook_env takes the name of an environment variable. For a URL, use webhook")
        return self
