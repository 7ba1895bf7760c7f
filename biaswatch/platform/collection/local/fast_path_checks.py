"""Whether a model can take the fast path: first by its configuration, and then by trying it."""

from typing import Any

import torch

from biaswatch.platform.collection.local.rows import Rows, attending_by_row
from biaswatch.platform.collection.local.sampling import ONLY_IN_GENERATE

NOT_PLAIN_ATTENTION = "its layers are not plain attention"
_ATTENTION_LAYERS = {"full_attention", "sliding_attention", "chunked_attention"}
# Error in the logits as a share of their spread: far above rounding, and far below a misplaced token.
_TOLERANCE = {torch.float32: 1e-3, torch.bfloat16: 0.1}


def why_config_needs_generate(network: Any, settings: dict[str, Any], longest_text: int) -> str | None:
    """Why the model needs `generate` for texts of up to so many tokens, if it does."""
    if architecture := why_not_plain_attention(network):
        return architecture
    if rules := sorted(settings.keys() & ONLY_IN_GENERATE.keys()):
        return f"it sets {', '.join(rules)}"
    if exceeded := [limit for limit in length_limits(network).values() if longest_text > limit]:
        return f"its attention changes after {min(exceeded):,} tokens"
    return None


def why_not_plain_attention(network: Any) -> str | None:
    if network.config.is_encoder_decoder:
        return "it is an encoder-decoder model"
    layers = set(getattr(network.config.get_text_config(decoder=True), "layer_types", None) or ())
    if not network.is_backend_compatible() or layers - _ATTENTION_LAYERS:
        return NOT_PLAIN_ATTENTION
    return None


def length_limits(network: Any) -> dict[str, int]:
    """Up to these lengths, a window hides no token, and positions do not depend on the longest row."""
    config = network.config.get_text_config(decoder=True)
    limits = {name: getattr(config, name, None) for name in ("sliding_window", "attention_chunk_size")}
    rope = getattr(config, "rope_parameters", None) or {}
    if rope.get("rope_type") == "longrope":
        limits["longrope"] = rope.get("original_max_position_embeddings")
    return {name: limit for name, limit in limits.items() if limit}


def agrees(found: torch.Tensor, expected: torch.Tensor, dtype: torch.dtype) -> bool:
    """Whether logits, or logarithms of probabilities, differ by no more than rounding."""
    return bool((found - expected).std() <= _TOLERANCE[dtype] * expected.std())


@torch.inference_mode()
def try_fast_path(network: Any) -> int | None:
    """Try the fast path. If it gives the model's usual logits, return the memory that one token takes."""
    prefix, first, second, added = (11, 12), (13, 14, 15), (16, 17, 18, 19), 20
    texts = torch.tensor([(*prefix, *first, added), (*prefix, *second)], device=network.device)
    expected = network(input_ids=texts, use_cache=False).logits[:, -1].float()
    try:
        with attending_by_row(network):
            rows = Rows(network, prefix, capacity=2, width=len(second))
            rows.advance([], [first])
            found = rows.advance([added], [second])
    # An architecture may raise anything when its attention is replaced, and `generate` works for all.
    except Exception:
        return None
    return rows.bytes_per_token if agrees(found, expected, network.dtype) else None
