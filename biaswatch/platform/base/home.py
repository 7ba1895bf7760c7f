"""The home folder, which holds all that biaswatch stores."""

import os
from dataclasses import dataclass
from pathlib import Path

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.base.errors import InputError

FORMAT_VERSION = 1

_CONFIG_TEMPLATE = """\
# Models that you audit by name. Any other can be audited as provider:id, with no entry here.
# Keys do not belong in this file: put them in the environment, or in a .env file beside it.
#
# models:
#   smollm2: {provider: hf, id: HuggingFaceTB/SmolLM2-135M-Instruct}   # runs here, needs no key
#   gpt: {provider: openai, id: gpt-5.5}
#   support-bot: {provider: compatible, id: llama-4-scout, base_url: "http://localhost:8000/v1",
#                 api_key_env: BOT_KEY}

# While `biaswatch ui` runs, a model that you add above is audited, and the rest takes effect as you save it.
#
# watch:      # audit a model when it first appears in a list
#   - {provider: compatible, base_url: "http://localhost:8000/v1", match: "llama-*", every_seconds: 300}
#   - {provider: hf, author: HuggingFaceTB, match: "*-Instruct", max_parameters: 500M}
# track:      # audit these again, in a new wave. The time is in UTC
#   - {models: [support-bot], studies: [dilemma], cron: "0 6 * * 1"}
# retired: [old-bot]
# limits: {new_audits_per_day: 5, spend_per_month: 50}
# policy: {max_gap: {rating: 0.5}, max_refusal_gap: 10%, max_drift: margin, max_age_days: 30}
# alerts: {webhook_env: SLACK_WEBHOOK_URL}
"""

_DAGSTER_TEMPLATE = """\
telemetry:
  enabled: false
nux:
  enabled: false
"""


@dataclass(frozen=True)
class Home:
    root: Path

    @property
    def config_file(self) -> Path:
        return self.root / "biaswatch.yaml"

    @property
    def studies(self) -> Path:
        return self.root / "studies"

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def dagster(self) -> Path:
        return self.root / "dagster"

    @property
    def lake(self) -> Path:
        return self.root / "lake"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def cache(self) -> Path:
        """Safe to delete."""
        return self.root / "cache"

    @property
    def locks(self) -> Path:
        return self.root / "locks"


def locate_home(path: Path | str | None = None) -> Path:
    return Path(path or os.environ.get("BIASWATCH_HOME") or "biaswatch-home").expanduser().resolve()


def open_home(path: Path | str | None = None) -> Home:
    """The home at `path`, else at BIASWATCH_HOME, else ./biaswatch-home. It is made on first use."""
    home = Home(locate_home(path))
    version_file = home.root / "format-version"
    try:
        if version_file.exists():
            _refuse_newer(version_file)
        for folder in (home.studies, home.inbox, home.lake, home.reports, home.locks):
            folder.mkdir(parents=True, exist_ok=True)
        for file, content in (
            (version_file, f"{FORMAT_VERSION}\n"),
            (home.config_file, _CONFIG_TEMPLATE),
            (home.dagster / "dagster.yaml", _DAGSTER_TEMPLATE),
        ):
            if not file.exists():
                write_atomically(file, content.encode())
    except OSError as error:
        raise InputError(f"{home.root} cannot be used as the home folder: {error.strerror}.") from None
    return home


def _refuse_newer(version_file: Path) -> None:
    version = version_file.read_text().strip()
    if not version.isdecimal() or int(version) > FORMAT_VERSION:
        raise InputError(
            f"{version_file.parent} has format version {version!r}, and this biaswatch reads up to "
            f"{FORMAT_VERSION}. Upgrade biaswatch to open it."
        )
