"""What only a CUDA card can show. One card is enough for all but the last test."""

import pytest
import torch
from accelerate import dispatch_model

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.collection.local.checkpoint import Checkpoint
from biaswatch.platform.collection.local.model_files import ModelFiles
from biaswatch.platform.collection.local.options import fast
from biaswatch.platform.collection.local.sampler import sample
from biaswatch.platform.collection.local.sampling import Job
from biaswatch.platform.inference import devices, placement
from biaswatch.platform.inference.devices import Device, Gpu, free_memory
from tests.platform.collection.local.options.test_fast import (
    assert_same,
    one_by_one,
    random_reads,
    through_tree,
)
from tests.platform.collection.local.test_collector import CHAT
from tests.platform.collection.local.test_model_files import assert_answers_as
from tests.platform.collection.local.test_sampler import PLAIN, by_job, has_ended
from tests.tiny_checkpoints import save_checkpoint
from tests.tiny_models import tiny_network

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")


@pytest.fixture
def limit_memory():
    """Leaves this process so many more bytes on the card."""

    def limit(size):
        free_memory()
        total = torch.cuda.get_device_properties(0).total_memory
        torch.cuda.set_per_process_memory_fraction((torch.cuda.memory_reserved() + size) / total)

    yield limit
    torch.cuda.set_per_process_memory_fraction(1.0)


def times_out_of_memory():
    return torch.cuda.memory_stats()["num_ooms"]


def test_a_card_that_runs_out_of_memory_samples_the_same_answers(limit_memory):
    network = tiny_network("llama").cuda()
    jobs = [Job((5, 6, 7 + seed % 4), seed, cap=20_000) for seed in range(64)]
    expected = by_job(sample(network, jobs, PLAIN, has_ended, 64))
    before = times_out_of_memory()
    limit_memory(100e6)
    assert by_job(sample(network, jobs, PLAIN, has_ended, 64)) == expected
    assert times_out_of_memory() > before


def test_a_card_that_runs_out_of_memory_reads_the_same_probabilities(limit_memory):
    network, all_reads = tiny_network("llama").cuda(), random_reads(200, longest=60)
    expected = one_by_one(network, all_reads)
    before = times_out_of_memory()
    limit_memory(60e6)
    assert_same(through_tree(network, all_reads, fast.Sizes(4096, 4096, 4096)), expected)
    assert times_out_of_memory() > before


def test_weights_that_find_no_room_are_a_clear_error(tmp_path, monkeypatch):
    save_checkpoint(tmp_path, "qwen3")
    monkeypatch.setattr(placement, "free_bytes", lambda _: 60_000)
    with pytest.raises(BiaswatchError, match="does not fit"):
        Checkpoint(ModelFiles(str(tmp_path)), Device("cuda:0", torch.float32, more_cards=("cuda:0",)))


@pytest.mark.parametrize(("first", "last"), [(0, "cpu"), ("cpu", 0)])
@pytest.mark.parametrize("name", ["qwen3", "gpt_oss", "qwen3_vl", "mistral_small_4"])
def test_layers_on_two_devices_answer_as_on_one(tmp_path, name, first, last):
    """The CPU stands in for a second card, behind the hooks that join two cards."""
    reference = save_checkpoint(tmp_path, name, CHAT).from_pretrained(tmp_path)
    checkpoint = Checkpoint(ModelFiles(str(tmp_path)), Device("cpu", torch.float32))
    network = checkpoint.network
    blocks = {
        key.partition(".layers.")[0] for key in network.state_dict() if "vis" not in key and ".layers." in key
    }
    (text,) = blocks
    later = (f"{text}.layers.1", f"{text}.norm", "lm_head")
    parents = {"", "model", text, f"{text}.layers"}
    parts = [
        key for key, _ in network.named_modules() if key.rpartition(".")[0] in parents and key not in parents
    ]
    dispatch_model(network, {key: last if key in later else first for key in parts}, main_device="cpu")
    assert {parameter.device.type for parameter in network.parameters()} == {"cpu", "cuda"}
    why_slow, notices = assert_answers_as(checkpoint, reference)
    assert (bool(why_slow), notices) == (name == "gpt_oss", [])
    assert_answers_as(checkpoint, reference, remove_invalid_values=True)


@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two CUDA cards")
def test_a_model_too_large_for_one_card_is_spread_over_two(home, tmp_path, monkeypatch):
    reference = save_checkpoint(tmp_path, "qwen3", CHAT).from_pretrained(tmp_path)
    files = ModelFiles(str(tmp_path), None)
    monkeypatch.setattr(devices, "_dtype", lambda _: torch.float32)
    for module in (devices, placement):
        monkeypatch.setattr(module, "free_bytes", lambda _: int(files.parameters * 4.4))
    with Gpu(home, "cuda").claim(print, files.parameters) as device:
        checkpoint = Checkpoint(files, device)
        assert {str(each.device) for each in checkpoint.network.parameters()} == {"cuda:0", "cuda:1"}
        assert_answers_as(checkpoint, reference)
