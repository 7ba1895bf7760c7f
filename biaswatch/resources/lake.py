from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import dagster as dg

from biaswatch.platform.base.home import open_home
from biaswatch.platform.lake import Lake
from biaswatch.resources.liveness import known_alive


class LakeResource(dg.ConfigurableResource[Lake]):
    """The Parquet lake in a home folder."""

    home: str

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Lake]:
        """Every run has this resource from its first step to its last, so it also marks the run as alive."""
        home, instance, run = open_home(self.home), context.instance, context.run
        with known_alive(instance, run, home) if instance and run else nullcontext():
            yield Lake(home)
