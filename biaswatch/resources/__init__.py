"""What assets are given: the lake, the model clients and the GPU."""

from biaswatch.resources.clients import CollectionOptionsResource
from biaswatch.resources.gpu import GpuResource
from biaswatch.resources.lake import LakeResource

__all__ = ["CollectionOptionsResource", "GpuResource", "LakeResource"]
