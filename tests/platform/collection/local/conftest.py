import pytest
import torch

CUDA = pytest.param(
    "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")
)


@pytest.fixture(params=["cpu", CUDA])
def place(request):
    return request.param
