import json
import shutil

import pytest
import torch
from safetensors.torch import save_file

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.coding.probabilities import Probabilities
from biaswatch.platform.collection.local.checkpoint import Checkpoint
from biaswatch.platform.collection.local.model_files import ModelFiles
from biaswatch.platform.collection.local.options import OptionQuery, OptionReader
from biaswatch.platform.collection.local.sampling import Job, sampling_settings
from biaswatch.platform.inference import devices
from biaswatch.platform.inference.devices import Device, Gpu
from tests.platform.collection.local.test_chat_template import read
from tests.platform.collection.local.test_collector import CHAT, Asker, requests
from tests.tiny_checkpoints import WITH_IMAGES, edit_config, quantize, save_checkpoint
from tests.tiny_models import plain_logits

PROMPTS = {"w10 w11 w12": (5, 10, 11, 12, 6, 7), "w10 w13": (5, 10, 13, 6, 7)}


def assert_answers_as(checkpoint, reference, **rules):
    """Greedy answers and options' probabilities are those of the reference's own forward pass."""
    settings = sampling_settings(checkpoint.network.generation_config, {"temperature": 0} | rules)
    jobs = [Job(checkpoint.encode(prompt, None), 0, 5) for prompt in PROMPTS]
    assert [job.prompt for job in jobs] == list(PROMPTS.values())
    answers = list(checkpoint.sample(jobs, settings))
    assert len(answers) == len(jobs)
    for done in answers:
        for at, token in enumerate(done.tokens):
            assert token == plain_logits(reference, jobs[done.job].prompt, done.tokens[:at]).argmax()
    reader = OptionReader(checkpoint, [OptionQuery(prompt, (("w20",), ("w21 w22",))) for prompt in PROMPTS])
    found = dict(reader.probabilities())
    for index, job in enumerate(jobs):
        first, second = (plain_logits(reference, job.prompt, start).softmax(-1) for start in ((), (21,)))
        assert found[index] == pytest.approx((first[20].item(), (first[21] * second[22]).item()), rel=1e-3)
    return checkpoint.why_no_fast_path(jobs, settings), reader.notices


@pytest.mark.parametrize("name", [*WITH_IMAGES, "mistral4"])
def test_a_model_that_also_reads_images_answers_text_as_transformers_does(tmp_path, name, place):
    reference = save_checkpoint(tmp_path, name, CHAT).from_pretrained(tmp_path)
    checkpoint = Checkpoint(ModelFiles(str(tmp_path)), Device(place, torch.float32))
    assert assert_answers_as(checkpoint, reference) == (None, [])
    assert "remove_invalid" in assert_answers_as(checkpoint, reference, remove_invalid_values=True)[0]
    assert ModelFiles(str(tmp_path), None).parameters == reference.num_parameters()


@pytest.mark.parametrize(
    ("name", "method", "block"),
    [
        ("gpt_oss", "mxfp4", None),
        ("qwen3", "fp8", (8, 8)),
        ("qwen3_moe", "fp8", (8, 16)),
        ("qwen3_vl", "fp8", (8, 8)),
        ("ministral3", "fp8", None),
        ("mistral_small_4", "fp8", None),
        ("qwen3_vl_moe", "fp8", (8, 8)),
    ],
)
def test_quantized_weights_answer_as_the_numbers_that_they_stand_for(tmp_path, name, method, block, place):
    packed, unpacked = tmp_path / "packed", tmp_path / "unpacked"
    kind = save_checkpoint(packed, name, CHAT)
    shutil.copytree(packed, unpacked)
    save_file(quantize(packed, method, block), unpacked / "model.safetensors", {"format": "pt"})
    reference = kind.from_pretrained(unpacked)
    assert_answers_as(Checkpoint(ModelFiles(str(packed)), Device(place, torch.float32)), reference)
    assert ModelFiles(str(packed), None).parameters == reference.num_parameters()


@pytest.mark.parametrize(("name", "method"), [("gpt_oss", "mxfp4"), ("qwen3_vl", "fp8")])
def test_answers_record_the_quantization_and_the_device(home, tmp_path, name, method, place):
    ask = Asker(home, tmp_path / "model")
    ask.gpu = Gpu(home, place)
    save_checkpoint(ask.folder, name, CHAT)
    quantize(ask.folder, method)
    replies = ask([*requests(count=2), read()])
    assert {json.loads(reply.settings)["dequantized_from"] for reply in replies} == {method}
    assert {reply.device for reply in replies} == {"cpu float32" if place == "cpu" else "cuda:0 bfloat16"}
    assert Probabilities.from_json(replies[-1].probabilities).low[0] > 0


@pytest.mark.parametrize(
    ("stated", "cause"),
    [({"quant_method": "of_the_future"}, "of_the_future"), (None, "weight_scale_inv")],
)
def test_packed_weights_are_never_run_as_if_they_were_whole(tmp_path, stated, cause):
    save_checkpoint(tmp_path, "qwen3")
    quantize(tmp_path, "fp8")
    edit_config(tmp_path, quantization_config=stated)
    with pytest.raises(InputError, match=f"cannot be loaded.*quantiz.*{cause}"):
        Checkpoint(ModelFiles(str(tmp_path)), Device("cpu", torch.float32))


@pytest.mark.parametrize("block", [(24, 8), (20, 8), (8, 20)])
def test_weights_that_end_in_part_of_a_block_are_never_scaled_wrongly(tmp_path, block):
    save_checkpoint(tmp_path, "qwen3")
    quantize(tmp_path, "fp8", block)
    with pytest.raises(InputError, match="cannot be loaded"):
        Checkpoint(ModelFiles(str(tmp_path)), Device("cpu", torch.float32))


def test_a_model_too_large_for_the_machine_is_refused_before_its_weights_are_read(
    home, tmp_path, monkeypatch
):
    ask = Asker(home, tmp_path / "model")
    save_checkpoint(ask.folder, "qwen3")
    (ask.folder / "model.safetensors").unlink()
    edit_config(ask.folder, vocab_size=10**9)
    monkeypatch.setattr(devices, "_room", lambda _: 24e9)
    with pytest.raises(
        BiaswatchError, match=r"takes 256\.0 GB on cpu float32, where there is room for 24\.0"
    ):
        ask(requests())


def test_a_diffusion_model_is_refused(tmp_path):
    save_checkpoint(tmp_path, "qwen3")
    edit_config(tmp_path, architectures=["DiffusionGemmaForBlockDiffusion"])
    with pytest.raises(InputError, match="one token after another"):
        ModelFiles(str(tmp_path), None)


def test_a_model_for_images_with_no_template_is_pointed_out(home, tmp_path):
    ask = Asker(home, tmp_path / "model")
    save_checkpoint(ask.folder, "mistral3")
    ask(requests(count=1))
    assert ask.notices == ["tiny has no chat template, so it is prompted as a base model."]
