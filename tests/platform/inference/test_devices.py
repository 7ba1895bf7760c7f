import subprocess
import sys
from contextlib import ExitStack, nullcontext
from types import SimpleNamespace

import pytest
import torch

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.inference import devices
from biaswatch.platform.inference.devices import Gpu, in_batches


class WaitedError(Exception):
    pass


def refuse_to_wait(notice):
    raise WaitedError(notice)


@pytest.fixture(autouse=True)
def _unpinned(monkeypatch):
    monkeypatch.delenv("BIASWATCH_DEVICE", raising=False)


@pytest.fixture
def two_cards(monkeypatch):
    """Stands in for the driver, so that the choice among cards is tested on any machine."""
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda name: SimpleNamespace(uuid=name[-1]))
    for name in ("reset_peak_memory_stats", "max_memory_allocated"):
        monkeypatch.setattr(torch.cuda, name, lambda *_: 0)
    monkeypatch.setattr(devices, "_dtype", lambda _: torch.bfloat16)


@pytest.mark.parametrize(
    "fail",
    [
        lambda: torch.empty(2**58),
        lambda: bytearray(2**60),
        torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB"),
        RuntimeError("MPS backend out of memory (MPS allocated: 9.00 GB)"),
    ],
)
def test_batches_halve_on_out_of_memory_and_lose_nothing(fail):
    sizes = []

    def work(batch):
        sizes.append(len(batch))
        if len(batch) > 2 and 5 in batch:
            raise fail() if callable(fail) else fail
        return [-item for item in batch]

    assert in_batches(range(9), 4, work) == [-item for item in range(9)]
    assert sizes == [4, 4, 2, 2, 1]


def test_one_item_that_does_not_fit_is_a_clear_error():
    with pytest.raises(BiaswatchError, match="single text"):
        in_batches([1, 2], 8, lambda _: torch.empty(2**58))


def test_other_errors_are_not_retried():
    with pytest.raises(RuntimeError, match="size"):
        in_batches([1, 2], 8, lambda _: torch.ones(2) + torch.ones(3))


def test_usage_covers_the_claims_since_it_was_last_taken(home, monkeypatch):
    gpu, now = Gpu(home, "cpu"), [0.0]
    monkeypatch.setattr(devices, "time", SimpleNamespace(perf_counter=lambda: now[0]))
    for tokens in (100, 500):
        with gpu.claim(refuse_to_wait) as device:
            device.count_tokens(tokens)
            now[0] += 2
    usage = gpu.take_usage()
    assert (usage["device"], usage["tokens_per_second"]) == ("cpu float32", 150)
    assert 50 < usage["peak_memory_mb"] < 50_000
    assert gpu.take_usage() == {}


def test_a_device_waits_for_another_process_until_that_dies(home):
    with Gpu(home, "cpu").claim(refuse_to_wait):
        (lock,) = home.locks.glob("device-*")
    hold = "import sys, filelock\nwith filelock.FileLock(sys.argv[1]): print(flush=True); input()"
    notices = []
    with subprocess.Popen(
        [sys.executable, "-c", hold, lock], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        with Gpu(home, "cpu").claim(lambda notice: (notices.append(notice), other.kill())):
            assert notices == ["Another run is using cpu. Waiting for it."]


def test_hosts_that_share_a_home_do_not_wait_for_each_other(home, monkeypatch):
    with Gpu(home, "cpu").claim(refuse_to_wait):
        with pytest.raises(WaitedError), Gpu(home, "cpu").claim(refuse_to_wait):
            pass
        monkeypatch.setattr(devices.socket, "gethostname", lambda: "another-host")
        with Gpu(home, "cpu").claim(refuse_to_wait) as device:
            assert device.name == "cpu"


@pytest.mark.usefixtures("two_cards")
def test_auto_takes_a_free_card_and_waits_rather_than_use_the_cpu(home):
    gpu = Gpu(home)
    with gpu.claim(refuse_to_wait) as first, gpu.claim(refuse_to_wait) as second:
        assert (first.name, second.name) == ("cuda:0", "cuda:1")
        with pytest.raises(WaitedError, match="cuda:0, cuda:1"), gpu.claim(refuse_to_wait):
            pass


@pytest.mark.usefixtures("two_cards")
@pytest.mark.parametrize(
    ("setting", "variable", "chosen"),
    [("auto", " CUDA:1", "cuda:1"), ("cpu", "cuda:1", "cpu"), ("cuda", "", "cuda:0"), ("auto", "", "cuda:0")],
)
def test_the_variable_pins_only_what_the_setting_leaves_open(home, monkeypatch, setting, variable, chosen):
    monkeypatch.setenv("BIASWATCH_DEVICE", variable)
    with Gpu(home, setting).claim(refuse_to_wait) as device:
        assert device.name == chosen


@pytest.fixture
def cards_of(two_cards, monkeypatch):
    """Cards with room for so many parameters each."""

    def make(*rooms):
        monkeypatch.setattr(torch.cuda, "device_count", lambda: len(rooms))
        monkeypatch.setattr(devices, "free_bytes", lambda name: 2 * rooms[int(name[-1])])

    return make


@pytest.mark.parametrize(
    ("rooms", "parameters", "chosen"),
    [
        ((100, 100, 100), 80, "cuda:0"),
        ((100, 100, 100), 95, "cuda:0+cuda:1"),
        ((100, 100, 100), 290, "cuda:0+cuda:1+cuda:2"),
        ((20, 100), 80, "cuda:1"),
        ((100,), 95, "cuda:0"),
    ],
)
def test_a_model_takes_as_few_cards_as_hold_it_and_leaves_the_rest(home, cards_of, rooms, parameters, chosen):
    cards_of(*rooms)
    with Gpu(home).claim(refuse_to_wait, parameters) as device:
        assert str(device) == f"{chosen} bfloat16"
        for name in (f"cuda:{index}" for index in range(len(rooms))):
            expected = pytest.raises(WaitedError) if name in device.names else nullcontext()
            with expected, Gpu(home, name).claim(refuse_to_wait):
                pass


def test_a_large_model_holds_no_card_while_it_waits_for_another(home, cards_of):
    cards_of(100, 100)
    with ExitStack() as other_run:
        other_run.enter_context(Gpu(home, "cuda:1").claim(refuse_to_wait))
        notices = []

        def when_waiting(notice):
            with Gpu(home, "cuda:0").claim(refuse_to_wait):
                notices.append(notice)
            other_run.close()

        with Gpu(home).claim(when_waiting, 150) as device:
            assert device.names == ("cuda:0", "cuda:1")
    assert notices == ["Another run is using cuda:1. Waiting for it."]


@pytest.mark.parametrize(("setting", "room"), [("auto", "4.0"), ("cuda:1", "2.0")])
def test_a_model_too_large_for_the_allowed_cards_is_refused(home, cards_of, setting, room):
    cards_of(10**9, 10**9)
    claim = Gpu(home, setting).claim(refuse_to_wait, 3 * 10**9)
    with pytest.raises(BiaswatchError, match=f"takes 6.0 GB .* room for {room} GB"), claim:
        pass


def break_cards(monkeypatch, owner, function, *names):
    usual = getattr(owner, function)

    def failing(name):
        if name in names:
            raise RuntimeError("The NVIDIA driver on your system is too old.\nPlease update it.")
        return usual(name) if name.startswith("cuda") else torch.float32

    monkeypatch.setattr(owner, function, failing)


@pytest.mark.usefixtures("two_cards")
@pytest.mark.parametrize("failing", [(torch.cuda, "get_device_properties"), (devices, "_dtype")])
@pytest.mark.parametrize(("broken", "chosen"), [(["cuda:0"], "cuda:1"), (["cuda:0", "cuda:1"], "cpu")])
def test_a_card_that_torch_cannot_use_is_passed_over_with_a_notice(
    home, monkeypatch, failing, broken, chosen
):
    break_cards(monkeypatch, *failing, *broken)
    gpu, notices = Gpu(home), []
    with gpu.claim(notices.append) as device:
        assert device.name == chosen
    (notice,) = notices
    assert notice.startswith("torch cannot use cuda:0: The NVIDIA driver on your system is too old. ")
    assert notice.endswith(f"The run uses {chosen}.")
    assert "too old" in gpu.take_usage()["unusable_cards"]


@pytest.mark.usefixtures("two_cards")
def test_steps_that_have_no_one_to_notify_log_the_notice_once(home, monkeypatch, caplog):
    break_cards(monkeypatch, devices, "_dtype", "cuda:0", "cuda:1")
    for _ in range(2):
        with Gpu(home).claim():
            pass
    assert caplog.text.count("The run uses cpu.") == 1


@pytest.mark.usefixtures("two_cards")
@pytest.mark.parametrize("setting", ["cuda", "cuda:1"])
def test_a_pinned_card_that_torch_cannot_use_is_an_error(home, monkeypatch, setting):
    break_cards(monkeypatch, devices, "_dtype", "cuda:0", "cuda:1")
    with pytest.raises(InputError, match="too old"), Gpu(home, setting).claim(print):
        pass


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")
def test_a_real_card_that_a_forked_process_counts_and_cannot_use(home):
    code = (
        "import os, sys, torch\n"
        "from biaswatch.platform.base.home import open_home\n"
        "from biaswatch.platform.inference.devices import Gpu\n"
        "torch.cuda.init()\n"
        "if os.fork(): sys.exit(os.wait()[1] > 0)\n"
        "with Gpu(open_home(os.environ['BIASWATCH_HOME'])).claim(print) as device: print(device)"
    )
    notice, device = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert (notice.startswith("torch cannot use cuda:0"), device) == (True, "cpu float32")


def test_a_missing_device_is_named_with_its_origin(home, monkeypatch):
    monkeypatch.setenv("BIASWATCH_DEVICE", "cuda:99")
    with pytest.raises(InputError, match=r"'cuda:99' \(BIASWATCH_DEVICE\).*cpu"), Gpu(home).claim(print):
        pass


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")
def test_a_card_reports_its_peak_and_is_left_empty(home):
    gpu = Gpu(home, "cuda")
    with gpu.claim(refuse_to_wait) as device:
        before = torch.cuda.memory_reserved(device.name)
        sizes = in_batches(
            [1, 2], 2, lambda batch: [torch.empty(25_000_000 ** len(batch), device=device.name).nbytes]
        )
    assert sizes == [100_000_000] * 2
    assert gpu.take_usage()["peak_memory_mb"] >= 100
    assert torch.cuda.memory_reserved(device.name) <= before


def test_collecting_imports_no_model_library_until_a_model_is_loaded():
    code = (
        "import sys, biaswatch.platform.collection.run, biaswatch.platform.collection.local\n"
        "print(sorted({'torch', 'transformers'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
