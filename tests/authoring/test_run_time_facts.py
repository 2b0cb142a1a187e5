"""What one compiled kernel learns of a call at run time: a tensor's dtype, and a matrix's order."""

import pytest
import torch

import warpsmith as ws
from support import edit

SHARED = """
schema: 2
namespace: sums
tile_sets:
  Blocks:
    tiles: [{threads: 64}, {threads: 128}]
    require: [{rule: threads == 64 or N > 64, why: a narrow matrix would leave threads idle}]
"""
SPEC = """
schema: 2
op: column_sums
doc: The weighted sum of a matrix's rows.
include: [blocks]
kernel: {header: column_sums.h, function: "sums::column_sums"}
reference: .reference.column_sums
inputs:
  x: {dtype: float32, shape: [M, N], layout: matrix}
  weights: {dtype: [float32, float64, int32], shape: [M], optional: true}
checks:
  - {rule: M <= 8, why: it sums in float32, message: "x has shape {x}, and so {M} rows; expected 8 at most"}
outputs:
  y: {dtype: float32, shape: [N]}
workspaces:
  totals: {dtype: float32, shape: [N], zeroed: true}
tile_set: Blocks
"""
HEADER = """
#include "primitives/launcher.h"
namespace sums {
template <class Call>
__global__ void kernel(Call call) {
  for (int64_t n = threadIdx.x; n < call.N; n += Call::threads) {
    for (int64_t m = 0; m < call.M; ++m) {
      float weight = 1;
      if (call.weights) call.weights.visit([&](const auto* typed) { weight = float(typed[m]); });
      call.totals[n] += weight * call.x[call.x_transposed ? n * call.M + m : m * call.N + n];
    }
    call.y[n] = call.totals[n];
  }
}
template <class Call>
void column_sums(const Call& call, ws::Launcher& launcher) { launcher.launch<kernel<Call>>({1, Call::threads}, call); }
}
"""
REFERENCE = """
def column_sums(x, weights):
    return (x.double() * (1 if weights is None else weights.double()[:, None])).sum(0).float()
"""
SIZES = [{"M": 5, "N": 70}, {"M": 3, "N": 2}]


@pytest.fixture
def folder(tmp_path):
    files = {"specs/shared/blocks.yaml": SHARED, "specs/column_sums.yaml": SPEC}
    for name, text in (files | {"templates/column_sums.h": HEADER, "reference.py": REFERENCE}).items():
        (path := tmp_path / "sums" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path / "sums"


def test_one_kernel_takes_each_dtype_and_either_order_with_no_copy(folder, kernel_device, monkeypatch):
    column_sums = ws.load_ops(folder).column_sums
    monkeypatch.setattr(torch.Tensor, "clone", None)  # which makes every copy
    x, weights = torch.randint(9, (5, 70), device=kernel_device).float(), torch.arange(5, device=kernel_device)
    for matrix in (x, x.T.contiguous().T):
        assert torch.equal(column_sums(matrix), x.sum(0))
        for dtype in (torch.float32, torch.float64, torch.int32):
            assert torch.equal(column_sums(matrix, weights.to(dtype)), (x * weights[:, None]).sum(0))


def test_errors_list_the_dtypes_and_use_the_checks_message(folder, device):
    column_sums, x = ws.load_ops(folder).column_sums, torch.ones(3, 2, device=device)
    with pytest.raises(TypeError, match="weights is float16; expected one of float32, float64, int32"):
        column_sums(x, torch.ones(3, dtype=torch.float16, device=device))
    with pytest.raises(ValueError, match=r"^x has shape \[9, 2\], and so 9 rows; expected 8 at most$"):
        column_sums(x.repeat(3, 1))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("weight = float(typed[m]);", "weight = call.weights.template as<int32_t>() ? 0 : float(typed[m]);"),
        ("n * call.M + m :", "m * call.N + n :"),
    ],
)
def test_check_operator_tries_them_all(folder, old, new):
    options = {"sizes": SIZES, "targets": ["sm_80"], "rtol": 1e-4, "atol": 1e-3}
    ws.testing.check_operator(ws.load_ops(folder).column_sums, **options)
    edit(folder / "templates/column_sums.h", old, new)
    with pytest.raises(AssertionError, match="not close"):
        ws.testing.check_operator(ws.load_ops(folder).column_sums, **options)


def test_a_tile_set_brings_its_rules(folder):
    column_sums = ws.load_ops(folder).column_sums
    with ws.simulate(), ws.force_variant(column_sums, threads=128), pytest.raises(ValueError, match="threads idle"):
        column_sums(torch.ones(2, 2))


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("tile_set: Blocks", "tile_set: Block", "did you mean 'Blocks'"),
        ("tile_set: Blocks", "tile_set: Blocks\ntiles: [{threads: 32}]", "tiles of its own"),
        ("so {M}", "so {rows}", "unknown name 'rows'"),
        ("float64, int32]", "bfloat61]", "did you mean 'bfloat16'"),
        ("[M, N], layout", "[M, N, 1], layout", "matrix"),
    ],
)
def test_mistakes(folder, old, new, problem):
    edit(folder / "specs/column_sums.yaml", old, new)
    with pytest.raises(ValueError, match=rf"(?s)specs/column_sums.yaml:\d+: .*{problem}"):
        ws.load_ops(folder)
