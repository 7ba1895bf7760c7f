import re

import pytest

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.inference.hub import exact_revision, loading


def test_a_folders_revision_follows_its_files_and_not_its_place(tmp_path):
    revisions = []
    for name, weights in (("one", b"1"), ("copy", b"1"), ("tuned", b"2")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "model.safetensors").write_bytes(weights)
        revisions.append(exact_revision(str(tmp_path / name), None))
    assert revisions[0] == revisions[1] != revisions[2]


def test_a_hub_models_revision_is_a_commit():
    assert re.fullmatch("[0-9a-f]{40}", exact_revision("HuggingFaceTB/SmolLM2-135M-Instruct", "main"))


@pytest.mark.parametrize("path", ["./missing", "/no/such/model", "~/no-such-model"])
def test_a_missing_folder_is_not_taken_for_a_name_on_the_hub(path):
    with pytest.raises(InputError, match="no model folder"):
        exact_revision(path, None)


def test_a_model_too_large_for_the_device_is_not_called_bad_input():
    with pytest.raises(BiaswatchError, match="does not fit") as raised, loading("large"):
        raise RuntimeError("CUDA out of memory.")
    assert raised.value.exit_status == 1
