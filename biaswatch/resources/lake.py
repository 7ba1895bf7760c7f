import dagster as dg

from biaswatch.platform.base.home import open_home
from biaswatch.platform.lake import Lake


class LakeResource(dg.ConfigurableResource[Lake]):
    """The Parquet lake in a home folder."""

    home: str

    def create_resource(self, context: dg.InitResourceContext) -> Lake:
        return Lake(open_home(self.home))
