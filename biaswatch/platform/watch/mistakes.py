"""Mistakes in `biaswatch.yaml` that would otherwise show only when an audit comes due, perhaps in a month."""

from collections.abc import Iterator

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.collection.audits import studies_to_ask
from biaswatch.platform.config.file import Config
from biaswatch.platform.config.watch_entries import Track
from biaswatch.platform.lake import Lake
from biaswatch.platform.studies import load_catalog
from biaswatch.platform.watch.coverage import ConfiguredAudits


def mistakes_in(lake: Lake, config: Config) -> Iterator[str]:
    if not (config.watch or config.track):
        return
    configured = ConfiguredAudits(lake, config)
    for section, entries in (("watch", config.watch), ("track", config.track)):
        for number, entry in enumerate(entries):
            if isinstance(entry, Track) and entry.confirm and not config.alerts:
                yield f"biaswatch.yaml, track.{number}: confirm holds alerts back, and there is no `alerts:`."
            try:
                studies_to_ask(load_catalog(lake.home), entry.studies, entry.demographics)
                for model in configured.roster.tracked(entry) if isinstance(entry, Track) else ():
                    configured.model(model)
            except InputError as error:
                yield f"biaswatch.yaml, {section}.{number}: {error}"
