"""Audit language models for demographic bias, across vendors and over time."""

from biaswatch.platform.base.thread_waiting import wait_passively_by_default
from biaswatch.platform.coding import Scale, code_answer

__all__ = ["Scale", "code_answer"]

# Here, because commands, the daemon's runs and workers all import this package before they import torch.
wait_passively_by_default()
