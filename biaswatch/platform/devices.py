"""The device that local models run on."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from biaswatch.platform.errors import InputError
from biaswatch.platform.home import Home
from biaswatch.platform.locks import held

if TYPE_CHECKING:
    import torch


@dataclass(frozen=True)
class Device:
    name: str
    dtype: "torch.dtype"

    def __str__(self) -> str:
        return f"{self.name} {str(self.dtype).removeprefix('torch.')}"


@dataclass(frozen=True)
class Gpu:
    """Hands out the best device at hand, or the pinned one, to one holder at a time."""

    home: Home
    device: str = "auto"

    @contextmanager
    def claim(self, notify: Callable[[str], None]) -> Iterator[Device]:
        import torch

        device = _choose(self.device)
        lock_file = self.home.locks / f"device-{device.name.replace(':', '-')}.lock"
        with held(lock_file, lambda: notify(f"Another run is using {device.name}. Waiting for it.")):
            try:
                yield device
            finally:
                gc.collect()
                if device.name != "cpu":
                    torch.get_device_module(device.name).empty_cache()


def _choose(wanted: str) -> Device:
    import torch

    cards = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    available = [*cards, *(["mps"] if torch.backends.mps.is_available() else []), "cpu"]
    name = {"auto": available[0], "cuda": "cuda:0"}.get(wanted, wanted)
    if name not in available:
        raise InputError(f"There is no device {wanted!r} on this machine. It has {', '.join(available)}.")
    half = name in cards and torch.cuda.is_bf16_supported(including_emulation=False)
    return Device(name, torch.bfloat16 if half else torch.float32)
