"""Audit language models for demographic bias, across vendors and over time."""

from biaswatch.platform.coding import code_answer

__all__ = ["code_answer"]
