"""Randomly initialised checkpoints in the layouts of today's models: with an image encoder, or quantized."""

import json

import torch
import transformers
from safetensors.torch import load_file, save_file

from tests.tiny_models import END, VOCABULARY, save_tiny_model

_TEXT = {
    "vocab_size": VOCABULARY,
    "pad_token_id": 0,
    "bos_token_id": 0,
    "eos_token_id": END,
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "initializer_range": 0.3,
}
_EXPERTS = {"num_experts_per_tok": 2, "moe_intermediate_size": 48}
_MISTRAL4 = (
    _TEXT
    | _EXPERTS
    | {
        "model_type": "mistral4",
        "num_key_value_heads": 4,
        "n_routed_experts": 4,
        "kv_lora_rank": 16,
        "q_lora_rank": 16,
        "qk_rope_head_dim": 16,
        "qk_nope_head_dim": 16,
        "v_head_dim": 8,
    }
)
_QWEN = _TEXT | {
    "head_dim": 8,
    "rope_parameters": {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [2, 1, 1]},
}
_VISION = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
_QWEN_VISION = {"hidden_size": 16, "intermediate_size": 16, "depth": 1, "num_heads": 2, "out_hidden_size": 32}
_QWEN3_VISION = _QWEN_VISION | {"deepstack_visual_indexes": [0], "num_position_embeddings": 16}
_PIXTRAL = _VISION | {"model_type": "pixtral", "head_dim": 8, "image_size": 28, "patch_size": 14}
# For each, the model's type, and its configurations for text and for images.
WITH_IMAGES = {
    "mistral3": ("mistral3", _TEXT | {"model_type": "mistral", "sliding_window": None}, _PIXTRAL),
    "ministral3": ("mistral3", _TEXT | {"model_type": "ministral3", "head_dim": 8}, _PIXTRAL),
    "mistral_small_4": ("mistral3", _MISTRAL4, _PIXTRAL),
    "qwen3_vl": ("qwen3_vl", _QWEN, _QWEN3_VISION),
    "qwen3_vl_moe": ("qwen3_vl_moe", _QWEN | _EXPERTS | {"num_experts": 4}, _QWEN3_VISION),
    "qwen2_5_vl": ("qwen2_5_vl", _QWEN, _QWEN_VISION),
    "llava": ("llava", _TEXT, _VISION | {"image_size": 28, "patch_size": 14}),
    "smolvlm": ("smolvlm", _TEXT, _VISION | {"image_size": 32, "patch_size": 16}),
}
_OTHERS = {
    "mistral4": _MISTRAL4,
    "qwen3": _TEXT | {"model_type": "qwen3", "head_dim": 8},
    "qwen3_moe": _TEXT | _EXPERTS | {"model_type": "qwen3_moe", "num_experts": 4},
    "gpt_oss": _TEXT
    | {"model_type": "gpt_oss", "head_dim": 8, "num_local_experts": 4, "num_experts_per_tok": 2},
}
# What the sixteen codes of MXFP4 stand for, by the OCP Microscaling specification.
_FP4 = torch.tensor([0, 0.5, 1, 1.5, 2, 3, 4, 6, 0, -0.5, -1, -1.5, -2, -3, -4, -6])


def save_checkpoint(folder, name, chat_template=None):
    """Gives the class of transformers that loads it."""
    save_tiny_model(folder, chat_template=chat_template)
    torch.manual_seed(0)
    if name in WITH_IMAGES:
        kind, text, vision = WITH_IMAGES[name]
        config = transformers.AutoConfig.for_model(
            kind, text_config=dict(text), vision_config=dict(vision), pad_token_id=0
        )
    else:
        config = transformers.AutoConfig.for_model(**_OTHERS[name])
    for_images = name in (*WITH_IMAGES, "mistral4")
    auto = transformers.AutoModelForImageTextToText if for_images else transformers.AutoModelForCausalLM
    network = auto.from_config(config)
    weights = network.state_dict()
    if name == "qwen3_vl_moe":  # Its published checkpoints hold their experts transposed.
        weights |= {key: weights[key].mT.contiguous() for key in weights if ".experts." in key}
    network.save_pretrained(folder, state_dict=weights, save_original_format=name != "qwen3_vl_moe")
    return type(network)


def quantize(folder, method, block=(8, 8)):
    """Packs the folder's weights, and gives those that the packed ones stand for. No block: one scale."""
    packed, exact = {}, {}
    for name, weight in load_file(folder / "model.safetensors").items():
        parts = {"": weight}
        if method == "mxfp4" and name.endswith(("experts.gate_up_proj", "experts.down_proj")):
            parts, weight = _in_mxfp4(weight)
        elif method == "fp8" and name.endswith("proj.weight") and "vis" not in name:
            parts, weight = _in_fp8(weight, block or weight.shape)
            parts["_scale_inv"] = parts["_scale_inv"] if block else parts["_scale_inv"].reshape(())
        elif method == "fp8" and name.endswith(("experts.gate_up_proj", "experts.down_proj")):
            each, weights = zip(*(_in_fp8(expert, block or expert.shape) for expert in weight), strict=True)
            parts = {suffix: torch.stack([part[suffix] for part in each]) for suffix in each[0]}
            parts["_activation_scale"], weight = torch.ones(len(weight)), torch.stack(weights)
        packed |= {name + suffix: part.contiguous().clone() for suffix, part in parts.items()}
        exact[name] = weight.contiguous().clone()
    assert len(packed) > len(exact)
    (folder / "model.safetensors").unlink()
    save_file(packed, folder / "model.safetensors", {"format": "pt"})
    stated = {"quant_method": method} | ({"weight_block_size": block} if method == "fp8" else {})
    edit_config(folder, quantization_config=stated)
    return exact


def edit_config(folder, **changes):
    path = folder / "config.json"
    content = json.loads(path.read_text()) | changes
    path.write_text(json.dumps({key: value for key, value in content.items() if value is not None}))


def _in_fp8(weight, block):
    grid = [-(-size // side) for size, side in zip(weight.shape, block, strict=True)]
    scales = (1 + torch.rand(grid)) * weight.abs().max() / 448
    spread = torch.kron(scales, torch.ones(*block))[: len(weight), : weight.shape[1]]
    codes = (weight / spread).to(torch.float8_e4m3fn)
    return {"": codes, "_scale_inv": scales}, codes.float() * spread


def _in_mxfp4(weight):
    experts, inputs, outputs = weight.shape
    codes = torch.randint(16, (experts, outputs, inputs // 32, 32))
    exponents = torch.randint(-5, -2, codes.shape[:-1])
    parts = {"_blocks": (codes[..., ::2] + 16 * codes[..., 1::2]).byte(), "_scales": (exponents + 127).byte()}
    return parts, (_FP4[codes] * 2.0 ** exponents[..., None]).flatten(2).mT
