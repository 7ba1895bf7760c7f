"""Quantized checkpoints: which are unpacked as they load, and which transformers would read wrongly."""

import re
from pathlib import Path
from typing import Any

from safetensors import safe_open
from transformers.quantizers import AutoHfQuantizer

# Kept packed, these need kernels that transformers downloads and runs, and that differ between cards.
UNPACKED = ("fp8", "mxfp8", "mxfp4")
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


def check_scales_were_used(network: Any, unused_keys: set[str]) -> None:
    modules = dict(network.named_modules())
    for key in sorted(unused_keys):
        if (scale := _SCALE.fullmatch(key)) and scale[1] in modules:
            raise ValueError(f"its weights are quantized in a way that transformers does not read ({key}).")


def check_whole_blocks(folder: Path, block: list[int]) -> None:
    """transformers divides a matrix evenly among its scales, which is wrong if the last block is short."""
    shapes = {}
    for path in folder.glob("*.safetensors"):
        with safe_open(path, "pt") as file:
            shapes |= {key: file.get_slice(key).get_shape()[-2:] for key in file.keys()}  # noqa: SIM118
    for key, shape in shapes.items():
        for size, scales, side in zip(shape, shapes.get(f"{key}_scale_inv", ()), block, strict=False):
            if size % side and scales == size // side + 1 > 1:
                raise ValueError(
                    f"transformers cannot unpack {key}, which ends in part of a quantized block."
                )
