"""`biaswatch plan`."""

from typing import Annotated

import typer

from biaswatch.cli import options

ProbeOption = Annotated[
    bool,
    typer.Option(
        "--probe",
        help="Send one request to each model. Show the reply, its reading, and the settings that applied.",
    ),
]


def plan(
    models: options.ModelsArgument,
    study: options.StudyOption = None,
    demographic: options.DemographicOption = None,
    wave: options.WaveOption = None,
    new_wave: options.NewWaveOption = False,
    repetitions: options.RepetitionsOption = None,
    until_decided: options.UntilDecidedOption = False,
    concurrency: options.ConcurrencyOption = None,
    base_url: options.BaseUrlOption = None,
    rebind: options.RebindOption = False,
    probe: ProbeOption = False,
    home: options.HomeOption = None,
) -> None:
    """Show what an audit would send, cost and be able to detect. Nothing is sent, except with --probe."""
    from biaswatch.cli.auditing import requests_for
    from biaswatch.cli.estimates import show_estimates
    from biaswatch.cli.terminal import warn
    from biaswatch.platform.base.errors import InputError
    from biaswatch.platform.base.home import open_home
    from biaswatch.platform.config.setting_fates import ignored_settings_notices, refuse_rejected_settings

    requests = requests_for(
        models,
        studies=study or (),
        demographics=demographic or (),
        wave=wave,
        new_wave=new_wave,
        repetitions=repetitions,
        until_decided=until_decided,
        base_url=base_url,
        rebind=rebind,
    )
    opened = open_home(home)
    audits = show_estimates(opened, requests, concurrency, probes=probe)
    if probe:
        from biaswatch.cli.probe import show_probes

        raise typer.Exit(show_probes(opened, audits))
    for model in (audit.model for audit in audits):
        for notice in ignored_settings_notices(model):
            warn(f"{model.name}: {notice}")
        try:
            refuse_rejected_settings(model)
        except InputError as error:
            warn(error)
