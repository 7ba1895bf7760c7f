import dagster as dg
from pydantic import Field

from biaswatch.platform.base.home import open_home
from biaswatch.platform.inference.devices import Gpu


class GpuResource(dg.ConfigurableResource[Gpu]):
    """The device for local models. One step at a time holds it, across all processes of the home."""

    home: str
    device: str = Field(default="auto", description="auto, cpu, mps, cuda, or a card such as cuda:1.")

    def create_resource(self, context: dg.InitResourceContext) -> Gpu:
        return Gpu(open_home(self.home), self.device)
