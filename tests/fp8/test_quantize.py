"""Row-wise FP8 quantisation, against a search of the format's values in float64."""

import pytest
import torch

import warpsmith as ws
from support import declared

OP = "quantize_fp8_per_row"
FORMATS = declared(OP, "fp8_dtype")


def nearest(values, dtype):
    """Ties go to the even code."""
    table = torch.arange(128).byte().view(dtype).double()
    table, magnitudes = table[~table.isnan()], values.double().abs().contiguous()
    above = torch.searchsorted(table, magnitudes).clamp(1, len(table) - 1)
    up, down = table[above] - magnitudes, magnitudes - table[above - 1]
    return torch.where((up < down) | ((up == down) & (above % 2 == 0)), table[above], table[above - 1]).copysign(values)


def assert_right(x, xq, scale, limit=torch.inf):
    x, largest = x.cpu().double(), torch.finfo(xq.dtype).max
    expected = (x.abs().amax(-1).clamp(1e-12, limit).float().double() / largest).float()
    assert torch.equal(scale.cpu(), expected)
    assert torch.equal(xq.cpu().double(), nearest((x / expected[..., None]).float(), xq.dtype))


def rows_of_many_sizes(rows, columns):
    return torch.randn(rows, columns) * 10 ** torch.randint(-3, 4, (rows, 1)).float()


@pytest.mark.parametrize("fp8_dtype", FORMATS, ids=str)
@pytest.mark.parametrize("dtype", declared(OP, "dtype"), ids=str)
def test_every_team_size_and_ragged_rows(device, dtype, fp8_dtype):
    for rows, columns in [(35, 1), (35, 24), (9, 512), (3, 1031), (3, 2056), (2, 7168), (1, 33000)]:
        x = rows_of_many_sizes(rows, columns).to(device, dtype)
        xq, scale = ws.quantize_fp8_per_row(x, fp8_dtype=fp8_dtype)
        assert xq.dtype == fp8_dtype
        assert_right(x, xq, scale)


def test_quotients_next_to_a_tie_round_as_true_division_does(device):
    table = torch.arange(127).byte().view(torch.float8_e4m3fn).float()
    largest = torch.rand(2000 if device.type == "cuda" else 20, 1) * 100 + 1
    ties = (table[1:] + table[:-1]) / 2 * (largest / 448)
    x = torch.cat([largest, -largest, ties, ties.nextafter(ties * 0), -ties.nextafter(ties * 2)], 1).to(device)
    assert_right(x, *ws.quantize_fp8_per_row(x))


@pytest.mark.parametrize("wrap", [float, torch.tensor, lambda limit: torch.tensor([limit])])
def test_the_upper_bound_saturates_larger_values(device, wrap):
    x, limit = rows_of_many_sizes(12, 64), wrap(2.5)
    x[0, :2] = torch.tensor([3e38, -torch.inf])
    limit = limit.to(device) if torch.is_tensor(limit) else limit
    assert_right(x, *ws.quantize_fp8_per_row(x.to(device), limit), limit=2.5)


def test_zeros_nans_and_infinities(device):
    x = torch.ones(4, 16, device=device)
    x[0], x[1, 3], x[2, 5], x[3, 0] = 0, torch.nan, torch.inf, -0.0
    xq, scale = ws.quantize_fp8_per_row(x)
    assert scale[0] == torch.tensor(1e-12) / 448 and not xq[0].float().any()
    assert scale[1].isnan() and xq[1].float().isnan().all()
    assert scale[2].isinf() and xq[2].float().nan_to_num(9).tolist() == [0] * 5 + [9] + [0] * 10
    assert xq.view(torch.uint8)[3, :2].tolist() == [0x80, 0x7E]
    assert ws.quantize_fp8_per_row(x, 0.5)[1][1].isnan()


def test_any_number_of_dimensions(device):
    for x in (torch.randn(40, device=device), torch.randn(2, 3, 40, device=device).mT):
        assert_right(x, *ws.quantize_fp8_per_row(x))
    assert (ws.quantize_fp8_per_row(torch.ones(3, 0, device=device))[1] > 0).tolist() == [True] * 3


@pytest.mark.parametrize(
    ("limit", "error"), [(0.0, ValueError), (torch.nan, ValueError), ("1", TypeError), (torch.ones(2), ValueError)]
)
def test_a_bad_upper_bound_raises(limit, error):
    with pytest.raises(error, match="scale_ub"):
        ws.quantize_fp8_per_row(torch.ones(2, 2), limit)


def test_it_compiles_whole_and_can_be_explained(device):
    x = torch.randn(3, 32, device=device)
    assert_right(x, *torch.compile(ws.quantize_fp8_per_row, fullgraph=True, backend="aot_eager")(x, 1.0), limit=1.0)
    assert ws.explain(ws.quantize_fp8_per_row, x, 1.0).variant["fp8_dtype"] == "float8_e4m3fn"


def test_fnuz_keeps_every_value():
    xq = torch.arange(256).byte().view(torch.float8_e4m3fn)[None]
    converted, scale = ws.fp8_to_fnuz(xq, torch.ones(1))
    assert converted.dtype == torch.float8_e4m3fnuz
    torch.testing.assert_close(converted.float() * scale, xq.float(), rtol=0, atol=0, equal_nan=True)
    with pytest.raises(TypeError, match="the dtype of xq is float8_e4m3fnuz; expected float8_e4m3fn"):
        ws.fp8_to_fnuz(converted, scale)
