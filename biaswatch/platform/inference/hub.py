"""Loading from the Hugging Face Hub or a folder. Code from a model's repository is never run."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.inference.devices import is_out_of_memory


@contextmanager
def loading(model_id: str) -> Iterator[None]:
    """Import transformers inside this block. A model that cannot be loaded becomes one message."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from safetensors import SafetensorError
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, ImportError, RuntimeError, MemoryError, SafetensorError) as error:
        if is_out_of_memory(error):
            raise BiaswatchError(f"The model {model_id!r} does not fit in the device's memory.") from None
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"The Hugging Face model {model_id!r} cannot be loaded: {cause}") from None


def exact_revision(model_id: str, revision: str | None) -> str:
    """The Hub commit that a branch or tag stands for now, or for a folder a hash of the files in it."""
    folder = Path(model_id)
    if folder.is_dir():
        digest = hashlib.sha256()
        for path in sorted(path for path in folder.iterdir() if path.is_file()):
            with path.open("rb") as file:
                digest.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
        return f"sha256:{digest.hexdigest()[:16]}"
    if model_id.startswith((".", "/", "~")):
        raise InputError(f"There is no model folder at {folder.absolute()}.")
    with loading(model_id):
        from huggingface_hub import hf_hub_download

        return Path(hf_hub_download(model_id, "config.json", revision=revision)).parent.name
