"""Collecting from a Hugging Face model on this machine."""

from biaswatch.platform.collection.local.collector import LocalCollector

__all__ = ["LocalCollector"]
