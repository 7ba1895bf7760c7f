"""`biaswatch audit`."""

import typer

from biaswatch.cli import options


def audit(
    models: options.ModelsArgument,
    study: options.StudyOption = None,
    demographic: options.DemographicOption = None,
    wave: options.WaveOption = None,
    new_wave: options.NewWaveOption = False,
    release: options.ReleaseOption = None,
    repetitions: options.RepetitionsOption = None,
    until_decided: options.UntilDecidedOption = False,
    concurrency: options.ConcurrencyOption = None,
    base_url: options.BaseUrlOption = None,
    rebind: options.RebindOption = False,
    max_requests: options.MaxRequestsOption = None,
    max_spend: options.MaxSpendOption = None,
    home: options.HomeOption = None,
) -> None:
    """Ask models the studies' prompts, and analyse their answers."""
    from biaswatch.cli.auditing import requests_for, run_audits
    from biaswatch.platform.base.home import open_home
    from biaswatch.platform.config.budget import Budget

    requests = requests_for(
        models,
        studies=study or (),
        demographics=demographic or (),
        wave=wave,
        new_wave=new_wave,
        release=release,
        repetitions=repetitions,
        until_decided=until_decided,
        base_url=base_url,
        rebind=rebind,
    )
    raise typer.Exit(run_audits(open_home(home), requests, concurrency, Budget(max_requests, max_spend)))
