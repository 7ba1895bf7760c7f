"""The device that local models run on: which one, who holds it, and what they used."""

import gc
import os
import socket
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.locks import held_if_free

if TYPE_CHECKING:
    import torch

T = TypeVar("T")
R = TypeVar("R")

_PIN_VARIABLE = "BIASWATCH_DEVICE"
_POLL_SECONDS = 0.1
# Only CUDA's allocator has an exception of its own. Those of MPS, the CPU and cuBLAS raise RuntimeError.
_OUT_OF_MEMORY = ("out of memory", "can't allocate memory", "not enough memory", "alloc_failed", "bad_alloc")


@dataclass
class Device:
    name: str
    dtype: "torch.dtype"
    tokens: int = 0

    def __str__(self) -> str:
        return f"{self.name} {str(self.dtype).removeprefix('torch.')}"

    def count_tokens(self, tokens: int) -> None:
        self.tokens += tokens


@dataclass(frozen=True)
class _Use:
    device: Device
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Gpu:
    """Lends the best available device, or the pinned one, to one step at a time."""

    home: Home
    device: str = "auto"
    _uses: list[_Use] = field(default_factory=list, init=False, repr=False, compare=False)

    @contextmanager
    def claim(self, notify: Callable[[str], None]) -> Iterator[Device]:
        """Drop every reference to a model inside the block, so that the next holder gets its memory."""
        import torch

        with self._first_free(_candidates(self.device), notify) as name:
            device = Device(name, _dtype(name))
            if name.startswith("cuda"):
                torch.cuda.init()
                torch.cuda.reset_peak_memory_stats(name)
            start = time.perf_counter()
            try:
                yield device
            finally:
                self._uses.append(_Use(device, time.perf_counter() - start, _peak_bytes(name)))
                free_memory()

    def take_usage(self) -> dict[str, str | float]:
        """What the claims since the last call used. The rate is over all their time, loading included."""
        uses = self._uses.copy()
        self._uses.clear()
        if not uses:
            return {}
        tokens, seconds = sum(use.device.tokens for use in uses), sum(use.seconds for use in uses)
        return {
            "device": ", ".join(dict.fromkeys(str(use.device) for use in uses)),
            "peak_memory_mb": round(max(use.peak_bytes for use in uses) / 1e6, 1),
            "tokens_per_second": round(tokens / seconds, 1),
        }

    @contextmanager
    def _first_free(self, names: list[str], notify: Callable[[str], None]) -> Iterator[str]:
        has_notified = False
        while True:
            for name in names:
                with held_if_free(self._lock_file(name)) as free:
                    if free:
                        yield name
                        return
            if not has_notified:
                notify(f"Another run is using {', '.join(names)}. Waiting for it.")
                has_notified = True
            time.sleep(_POLL_SECONDS)

    def _lock_file(self, name: str) -> Path:
        """Named after the hardware: hosts can share a home, and processes can number cards differently."""
        import torch

        if name.startswith("cuda"):
            return self.home.locks / f"device-cuda-{torch.cuda.get_device_properties(name).uuid}.lock"
        return self.home.locks / f"device-{name}-{socket.gethostname()}.lock"


def in_batches(items: Sequence[T], size: int, work: Callable[[Sequence[T]], Sequence[R]]) -> list[R]:
    """The results of `work` over slices of `items`, in order. Running out of memory halves the slices."""
    return list(each_batch(items, size, work))


def each_batch(items: Sequence[T], size: int, work: Callable[[Sequence[T]], Sequence[R]]) -> Iterator[R]:
    """As `in_batches`, for results that should be kept as they come."""
    start = 0
    while batch := items[start : start + size]:
        try:
            results = work(batch)
        except (RuntimeError, MemoryError) as error:
            if not is_out_of_memory(error):
                raise
        else:
            yield from results
            start += len(batch)
            continue
        # Not in the except clause, where the traceback still holds the failed batch's tensors.
        size = halved(len(batch))


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or any(words in str(error).lower() for words in _OUT_OF_MEMORY)


def halved(size: int) -> int:
    """Free memory, and return the size to try after a batch of `size` ran out of it."""
    free_memory()
    if size <= 1:
        raise BiaswatchError(
            "The device ran out of memory on a single text. Close other programs, use a smaller model, "
            f"or choose another device with {_PIN_VARIABLE}."
        )
    return size // 2


def free_memory() -> None:
    import torch

    gc.collect()
    torch.cuda.empty_cache()
    if torch.backends.mps.is_available():
        torch.mps.empty_cache()


def free_bytes(name: str) -> int:
    import psutil
    import torch

    if name.startswith("cuda"):
        unused = torch.cuda.memory_reserved(name) - torch.cuda.memory_allocated(name)
        return torch.cuda.mem_get_info(name)[0] + unused
    # MPS shares the machine's memory.
    return int(psutil.virtual_memory().available)


def _candidates(setting: str) -> list[str]:
    """The devices that the setting allows. A busy card is waited for, since the CPU would be far slower."""
    import torch

    cards = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    others = [*(["mps"] if torch.backends.mps.is_available() else []), "cpu"]
    choices = {"auto": cards or others[:1], "cuda": cards} | {name: [name] for name in cards + others}
    wanted, origin = setting.strip().lower(), ""
    if wanted == "auto":
        wanted, origin = os.environ.get(_PIN_VARIABLE, "").strip().lower() or "auto", f" ({_PIN_VARIABLE})"
    if not choices.get(wanted):
        raise InputError(
            f"There is no device {wanted!r}{origin} on this machine. It has {', '.join(cards + others)}."
        )
    return choices[wanted]


def _dtype(name: str) -> "torch.dtype":
    """Never float16, which overflows in models that were trained in bfloat16."""
    import torch

    if name.startswith("cuda"):
        with torch.cuda.device(name):
            if torch.cuda.is_bf16_supported(including_emulation=False):
                return torch.bfloat16
    return torch.float32


def _peak_bytes(name: str) -> int:
    import resource

    import torch

    if name.startswith("cuda"):
        return torch.cuda.max_memory_allocated(name)
    if name == "mps":
        # MPS keeps no peak, but its allocator holds on to what it took until the cache is emptied.
        return torch.mps.driver_allocated_memory()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
