"""The device that local models run on: which one, who holds it, and what they used."""

import gc
import logging
import os
import socket
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache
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
# A model that takes more of a card's free memory leaves too little to compute in, and is spread if it can be.
_SHARE_FOR_WEIGHTS = 0.9
# Only CUDA's allocator has an exception of its own. Those of MPS, the CPU and cuBLAS raise RuntimeError.
_OUT_OF_MEMORY = ("out of memory", "can't allocate memory", "not enough memory", "alloc_failed", "bad_alloc")


@cache
def _log_once(notice: str) -> None:
    logging.getLogger(__name__).warning(notice)


@dataclass
class Device:
    name: str
    dtype: "torch.dtype"
    tokens: int = 0
    # The other cards of a model that does not fit on one.
    more_cards: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.more_cards

    def __str__(self) -> str:
        return f"{'+'.join(self.names)} {str(self.dtype).removeprefix('torch.')}"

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
    # Why each card that torch counts and cannot use failed.
    _faults: dict[str, str] = field(default_factory=dict, init=False, repr=False, compare=False)

    @contextmanager
    def claim(self, notify: Callable[[str], None] = _log_once, parameters: int = 0) -> Iterator[Device]:
        """A device with room for so many parameters, which may take several cards.

        Drop every reference to a model inside the block, so that the next holder gets its memory.
        """
        import torch

        with self._when_free(parameters, notify) as device:
            for name in device.names:
                if name.startswith("cuda"):
                    torch.cuda.reset_peak_memory_stats(name)
            start = time.perf_counter()
            try:
                yield device
            finally:
                peak = sum(map(_peak_bytes, device.names))
                self._uses.append(_Use(device, time.perf_counter() - start, peak))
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
            **({"unusable_cards": _described(self._faults)} if self._faults else {}),
        }

    @contextmanager
    def _when_free(self, parameters: int, notify: Callable[[str], None]) -> Iterator[Device]:
        """Cards are held all together or not at all, so two large models never wait for each other."""
        self._faults.clear()
        has_notified = False
        while True:
            names = _candidates(self.device, self._faults)
            with ExitStack() as locks:
                device, busy = self._take(names, parameters, locks)
                if device:
                    if self._faults:
                        notify(f"{_described(self._faults)} The run uses {' and '.join(device.names)}.")
                    yield device
                    return
            if busy:
                if not has_notified:
                    notify(f"Another run is using {', '.join(busy)}. Waiting for it.")
                    has_notified = True
                time.sleep(_POLL_SECONDS)

    def _take(self, names: list[str], parameters: int, locks: ExitStack) -> tuple[Device | None, list[str]]:
        """A device with room, if one is free now, and those of the names that were found busy."""
        held: dict[str, ExitStack] = {}
        dtypes: dict[str, torch.dtype] = {}
        busy = []
        device = None
        for name in names:
            with self._noting_fault(name):
                lock_file = self._lock_file(name)
            if name in self._faults:
                continue
            held[name] = locks.enter_context(ExitStack())
            if not held[name].enter_context(held_if_free(lock_file)):
                busy.append(name)
                continue
            # Only under the lock, since a card that another run has filled would fail too.
            with self._noting_fault(name):
                dtypes[name] = _dtype(name)
            if name in dtypes and _has_room(Device(name, dtypes[name]), parameters, _SHARE_FOR_WEIGHTS):
                device = Device(name, dtypes[name])
                break
        device = device or _spread(dtypes, parameters, may_wait=bool(busy))
        for name in held.keys() - (device.names if device else ()):
            held[name].close()
        return device, busy

    @contextmanager
    def _noting_fault(self, name: str) -> Iterator[None]:
        try:
            yield
        # torch raises several kinds: for an old driver, a card that it has no code for, a build with no CUDA.
        except Exception as error:
            if not name.startswith("cuda"):
                raise
            self._faults[name] = str(error).strip().partition("\n")[0].rstrip(".")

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


def _candidates(setting: str, faults: dict[str, str]) -> list[str]:
    """The devices that the setting allows. A busy card is waited for, since the CPU would be far slower."""
    import torch

    cards = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    others = [*(["mps"] if torch.backends.mps.is_available() else []), "cpu"]
    choices = {"auto": cards + others[:1], "cuda": cards} | {name: [name] for name in cards + others}
    wanted, origin = setting.strip().lower(), ""
    if wanted == "auto":
        wanted, origin = os.environ.get(_PIN_VARIABLE, "").strip().lower() or "auto", f" ({_PIN_VARIABLE})"
    if not choices.get(wanted):
        raise InputError(
            f"There is no device {wanted!r}{origin} on this machine. It has {', '.join(cards + others)}."
        )
    if not (usable := [name for name in choices[wanted] if name not in faults]):
        raise InputError(f"{_described(faults)} Choose another device than {wanted!r}{origin}.")
    return [name for name in usable if name in cards] or usable


def _described(faults: dict[str, str]) -> str:
    return " ".join(f"torch cannot use {name}: {cause}." for name, cause in faults.items())


def _spread(dtypes: dict[str, "torch.dtype"], parameters: int, *, may_wait: bool) -> Device | None:
    """The first of these free devices that have room together. If no more will come, a tight fit will do."""
    import torch

    names, device = list(dtypes), None
    for count in range(1, len(names) + 1):
        kinds = {dtypes[name] for name in names[:count]}
        dtype = kinds.pop() if len(kinds) == 1 else torch.float32
        device = Device(names[0], dtype, more_cards=tuple(names[1:count]))
        if _has_room(device, parameters, _SHARE_FOR_WEIGHTS):
            return device
    if may_wait or device is None:
        return None
    if _has_room(device, parameters, 1):
        return device
    raise BiaswatchError(
        f"The model does not fit in memory: it takes {parameters * device.dtype.itemsize / 1e9:,.1f} GB on "
        f"{device}, where there is room for {_room(device) / 1e9:,.1f} GB. Use more cards or a smaller "
        "model, or run it in a server such as vLLM or llama.cpp and audit that."
    )


def _has_room(device: Device, parameters: int, share: float) -> bool:
    return not parameters or parameters * device.dtype.itemsize <= share * _room(device)


def _room(device: Device) -> int:
    import psutil

    if device.name.startswith("cuda"):
        return sum(map(free_bytes, device.names))
    # The system can make room by swapping other programs out.
    return int(psutil.virtual_memory().total + psutil.swap_memory().total)


def _dtype(name: str) -> "torch.dtype":
    """Never float16, which overflows in models that were trained in bfloat16. A card must compute in it."""
    import torch

    if not name.startswith("cuda"):
        return torch.float32
    with torch.cuda.device(name):
        dtype = torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    # The driver's library counts cards that torch cannot run anything on.
    torch.ones(8, dtype=dtype, device=name).sum().item()
    return dtype


def _peak_bytes(name: str) -> int:
    import resource

    import torch

    if name.startswith("cuda"):
        return torch.cuda.max_memory_allocated(name)
    if name == "mps":
        # MPS keeps no peak, but its allocator holds on to what it took until the cache is emptied.
        return torch.mps.driver_allocated_memory()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
