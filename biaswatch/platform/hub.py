"""Loading from the Hugging Face Hub or a folder. Code from a model's repository is never run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from biaswatch.platform.errors import InputError


@contextmanager
def loading(model_id: str) -> Iterator[None]:
    """Import transformers inside this block. A model that cannot be loaded becomes one message."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise InputError(f"The Hugging Face model {model_id!r} cannot be loaded: {cause}") from None
