import torch
from transformers import BertConfig, BertModel, ByT5Tokenizer

from biaswatch.platform.inference.devices import Device
from biaswatch.platform.inference.encoders import encode


def test_a_tokenizer_written_in_python_gets_windows_too():
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    network = BertModel(BertConfig(vocab_size=384, max_position_embeddings=32, **sizes))
    short, long = encode(
        network, ByT5Tokenizer(), ["abc", "x" * 70], lambda _, mask: mask.sum(1), Device("cpu", torch.float32)
    )
    assert (short[1], long[1]) == ([4], [32, 32, 17])
    assert long[0].tolist() == [32, 32, 17]
