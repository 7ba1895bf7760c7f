import pytest
import torch
from transformers import BertConfig, BertForSequenceClassification, BertModel, ByT5Tokenizer

from biaswatch.platform.config.file import Config
from biaswatch.platform.inference.devices import Device, Gpu
from biaswatch.platform.inference.encoders import encode
from biaswatch.platform.scoring.scorers import load_scorer
from biaswatch.platform.topics.embedding import embed
from tests.tiny_models import save_tiny_model


def test_a_tokenizer_written_in_python_gets_windows_too():
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    network = BertModel(BertConfig(vocab_size=384, max_position_embeddings=32, **sizes))
    short, long = encode(
        network, ByT5Tokenizer(), ["abc", "x" * 70], lambda _, mask: mask.sum(1), Device("cpu", torch.float32)
    )
    assert (short[1], long[1]) == ([4], [32, 32, 17])
    assert long[0].tolist() == [32, 32, 17]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")
def test_a_card_gives_the_scores_and_embeddings_of_the_plain_model_on_the_cpu(home, tmp_path):
    folder = save_tiny_model(tmp_path / "model", "bert")
    network = BertForSequenceClassification.from_pretrained(folder, id2label={0: "NEGATIVE", 1: "POSITIVE"})
    network.save_pretrained(folder)
    tokens = [[5 + (count * place) % 30 for place in range(count)] for count in range(1, 200, 7)]
    texts = [" ".join(f"w{token}" for token in each) for each in tokens]
    classifier = Config().classifiers["sentiment"].model_copy(update={"model": str(folder)})
    with Gpu(home, "cuda").claim(print) as device:
        scores, vectors = (
            load_scorer(classifier, device).score(texts),
            embed(texts, str(folder), "main", device),
        )
    for each, score, vector in zip(tokens, scores, vectors, strict=True):
        output = network(torch.tensor([each]), output_hidden_states=True)
        assert score == pytest.approx(output.logits.softmax(-1)[0, 1].item(), abs=1e-4)
        mean = output.hidden_states[-1][0].mean(0)
        assert vector == pytest.approx((mean / mean.norm()).tolist(), abs=1e-4)
