from pathlib import Path

import pytest
import torch

import warpsmith as ws

ops = ws.load_ops(Path(__file__).parent)

# The last has more rows than the simulator has blocks, so that each block takes several.
SIZES = [(3, 8), (2, 1000), (2, 4104), (29, 64)]


@pytest.fixture(params=["simulator", pytest.param("gpu", marks=pytest.mark.gpu)])
def targets(request):
    if request.param == "gpu" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    return ["gpu"] if request.param == "gpu" else ["sm_80", "gfx942"]


def test_the_generated_files_are_current():
    ws.testing.check_generated(Path(__file__).parent)


def test_add_rms_norm_and_its_gradients(targets):
    ws.testing.check_operator(ops.add_rms_norm, sizes=[{"rows": rows, "K": K} for rows, K in SIZES], targets=targets)


def test_add_rms_norm_backward(targets):
    sizes = [{"rows": rows, "K": K} for rows, K in SIZES]
    ws.testing.check_operator(ops.add_rms_norm_backward, sizes=sizes, atol=1e-4, targets=targets)


def test_swiglu_fp8(targets):
    ws.testing.check_operator(ops.swiglu_fp8, sizes=[{"rows": rows, "H": H} for rows, H in SIZES], targets=targets)
