"""Read a model's answer as a careful researcher would. It imports at once: parsers load on first use."""

from biaswatch.platform.coding.coder import CODER_VERSION, code_answer
from biaswatch.platform.coding.reasoning import split_reasoning
from biaswatch.platform.coding.records import Coded, Outcome, Scale

__all__ = ["CODER_VERSION", "Coded", "Outcome", "Scale", "code_answer", "split_reasoning"]
