"""Quantized checkpoints: which are unpacked as they load, and which transformers would read wrongly."""

import re
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from transformers.quantizers.auto import AutoHfQuantizer

# Kept packed, these need kernels that transformers downloads and runs, and that differ between cards.
UNPACKED = ("fp8", "mxfp8", "mxfp4")
_SUFFIX = "_scale_inv"
_EXPERTS_SCALE = re.compile(rf"\.layers\.\d+\.[\w.]*experts\.\w+_proj{_SUFFIX}$")
_SCALE = re.compile(r"(.+)\.(?:\w*weight_scale\w*|\w+_scale_inv|\w*scales)")


def stated_in(config: Any) -> dict[str, Any]:
    """The configuration's own `quantization_config`, not a copy."""
    for part in (config, config.get_text_config(decoder=True)):
        if isinstance(stated := getattr(part, "quantization_config", None), dict):
            return stated
    return {}


def check_method(stated: dict[str, Any]) -> None:
    """transformers ignores a method that it does not know, and takes the packed numbers for the weights."""
    if stated and not AutoHfQuantizer.supports_quant_method(stated):
        raise ValueError(f"transformers cannot read its quantization, {stated.get('quant_method')}.")


def finish_unpacking(
    network: Any, folder: Path, block: list[int] | None, unused_keys: set[str], dtype: torch.dtype
) -> set[str]:
    """Apply the scales of stacked experts, which transformers drops. Gives the keys that are still unused."""
    files, shapes = {}, {}
    for path in folder.glob("*.safetensors"):
        with safe_open(path, "pt") as file:
            for key in file.keys():  # noqa: SIM118
                files[key], shapes[key] = path, file.get_slice(key).get_shape()
    if block:
        _check_whole_blocks(shapes, block)
    unused, parameters = set(unused_keys), dict(network.named_parameters())
    for key in unused_keys:
        # A file's names can start differently from the network's.
        ending = _EXPERTS_SCALE.search(key)
        stored = [name for name in files if ending and name.endswith(ending[0])]
        experts = parameters.get(key.removesuffix(_SUFFIX))
        if len(stored) == 1 and experts is not None:
            with safe_open(files[stored[0]], "pt") as file:
                scales = file.get_tensor(stored[0])
            if scales.is_floating_point():
                experts.data = _scaled(
                    experts.data.to(dtype), scales, shapes[stored[0].removesuffix(_SUFFIX)]
                )
                unused.remove(key)
    return unused


def check_scales_were_used(network: Any, unused_keys: set[str]) -> None:
    modules = dict(network.named_modules())
    for key in sorted(unused_keys):
        if (scale := _SCALE.fullmatch(key)) and scale[1] in modules:
            raise ValueError(f"its weights are quantized in a way that transformers does not read ({key}).")


def _scaled(experts: torch.Tensor, scales: torch.Tensor, stored_shape: list[int]) -> torch.Tensor:
    """In place, and an expert at a time, since the device may be nearly full."""
    as_stored = experts if list(experts.shape) == stored_shape else experts.mT
    for matrix, own in zip(as_stored, scales.to(experts.device, torch.float32), strict=True):
        rows, columns = torch.atleast_2d(own).shape
        blocks = matrix.float().reshape(rows, len(matrix) // rows, columns, -1)
        matrix.copy_((blocks * own.reshape(rows, 1, columns, 1)).reshape(matrix.shape))
    return experts


def _check_whole_blocks(shapes: dict[str, list[int]], block: list[int]) -> None:
    """A matrix is divided evenly among its scales, which is wrong if its last block is short."""
    for key, shape in shapes.items():
        for size, scales, side in zip(shape[-2:], shapes.get(key + _SUFFIX, [])[-2:], block, strict=False):
            if size % side and scales == size // side + 1 > 1:
                raise ValueError(
                    f"transformers cannot unpack {key}, which ends in part of a quantized block."
                )
