"""`biaswatch plan`."""

from biaswatch.cli import options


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
    home: options.HomeOption = None,
) -> None:
    """Show what an audit would send, cost and be able to detect. Nothing is sent."""
    from biaswatch.cli.auditing import requests_for
    from biaswatch.cli.estimates import show_estimates
    from biaswatch.platform.base.home import open_home

    orders = requests_for(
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
    show_estimates(open_home(home), orders, concurrency)
