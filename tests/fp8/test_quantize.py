"""FP8 quantisation, against a search of the format's values in float64."""

import itertools

import pytest
import torch

import warpsmith as ws
from support import Guarded, declared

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


def assert_blocks_right(x, xq, scale, height):
    assert xq.shape == x.shape
    assert scale.shape == (*x.shape[:-2], -(-x.shape[-2] // height), -(-x.shape[-1] // 128))
    for down, across in itertools.product(*map(range, scale.shape[-2:])):
        block = ..., slice(down * height, (down + 1) * height), slice(across * 128, (across + 1) * 128)
        assert_right(x[block].flatten(-2), xq[block].flatten(-2), scale[..., down, across])


def guarded_pair(x, scale_shape, fp8_dtype=torch.float8_e4m3fn):
    return Guarded(x.shape, fp8_dtype, x.device), Guarded(scale_shape, torch.float32, x.device)


@pytest.mark.parametrize("height", [1, 128])
@pytest.mark.parametrize(("dtype", "fp8_dtype"), list(zip(declared(OP, "dtype"), FORMATS * 2, strict=False)), ids=str)
def test_whole_and_partial_blocks(device, dtype, fp8_dtype, height):
    for *batches, rows, columns in [(1, 1), (128, 128), (2, 131, 264), (3, 1, 5, 257), (0, 128), (3, 0), (0, 3, 8)]:
        x = (torch.randn(*batches, rows, columns) * torch.rand(rows, 1) * torch.rand(columns) * 100).to(device, dtype)
        guarded = guarded_pair(x, (*batches, -(-rows // height), -(-columns // 128)), fp8_dtype)
        out = tuple(each.tensor for each in guarded)
        assert ws.quantize_fp8_blocks(x, (height, 128), fp8_dtype=fp8_dtype, out=out) is out
        assert_blocks_right(x, *out, height)
        assert all(each.guards_intact() for each in guarded)


@pytest.mark.parametrize("height", [1, 128])
def test_blocks_of_strided_tensors(device, height):
    x = torch.randn(2, 6, 400, device=device)
    for view in (x[..., 200:], x[..., 3:203], x[:, ::2], x.mT[:, :130], x.transpose(0, 1), x[:1].expand(3, -1, -1)):
        assert_blocks_right(view, *ws.quantize_fp8_blocks(view, [height, 128]), height)


def test_blocks_of_a_vector(device):
    x = torch.randn(300, device=device)
    for out in (None, tuple(each.tensor for each in guarded_pair(x, (3,)))):
        xq, scale = ws.quantize_fp8_blocks(x, out=out)
        assert_blocks_right(x[None], xq[None], scale[None], 1)


@pytest.mark.parametrize("height", [1, 128])
def test_a_nan_an_infinity_or_zeros_stay_in_their_block(device, height):
    x = torch.ones(height + 1, 512, device=device)
    x[height - 1, 127], x[0, 128], x[:height, 256:384] = torch.nan, -torch.inf, 0
    expected = torch.tensor([[torch.nan, torch.inf, 1e-12, 1], [1] * 4]) / 448
    torch.testing.assert_close(
        ws.quantize_fp8_blocks(x, (height, 128))[1].cpu(), expected, rtol=0, atol=0, equal_nan=True
    )


@pytest.mark.parametrize(
    ("shape", "block", "message"),
    [
        ((4, 4), (128, 1), r"block is \(128, 1\); expected \(1, 128\) or \(128, 128\)"),
        ((4, 4), 128, "block is 128"),
        ((4,), (128, 128), r"x has shape \[4\]; expected \[..., R, K\]"),
        ((), (1, 128), r"x has shape \[\]"),
        ((2**29, 1), (1, 128), "fewer than 2\\^29 blocks"),
    ],
)
def test_bad_blocks_raise(shape, block, message):
    with pytest.raises(ValueError, match=message):
        ws.quantize_fp8_blocks(torch.ones(()).expand(shape), block)


def test_blocks_compile_whole_and_can_be_explained(device):
    x = torch.randn(3, 200, device=device)
    assert_blocks_right(x, *torch.compile(ws.quantize_fp8_blocks, fullgraph=True, backend="aot_eager")(x), 1)
    assert ws.explain(ws.quantize_fp8_blocks, x, (128, 128)).variant["block_rows"] == "128"


def test_rows_are_written_to_out(device):
    x = torch.randn(2, 3, 40, device=device)
    out = tuple(each.tensor for each in guarded_pair(x, (2, 3)))
    assert ws.quantize_fp8_per_row(x, out=out) is out
    assert_right(x, *out)


def test_fnuz_keeps_every_value():
    xq = torch.arange(256).byte().view(torch.float8_e4m3fn)[None]
    converted, scale = ws.fp8_to_fnuz(xq, torch.ones(1))
    assert converted.dtype == torch.float8_e4m3fnuz
    torch.testing.assert_close(converted.float() * scale, xq.float(), rtol=0, atol=0, equal_nan=True)
    with pytest.raises(TypeError, match="the dtype of xq is float8_e4m3fnuz; expected float8_e4m3fn"):
        ws.fp8_to_fnuz(converted, scale)


def test_a_block_scaled_checkpoint_multiplies_alike_in_fnuz():
    x, (wq, w_scale) = (
        ws.quantize_fp8_blocks(torch.randn(3, 200)),
        ws.quantize_fp8_blocks(torch.randn(130, 200), (128, 128)),
    )
    w = wq, w_scale.bfloat16()
    (xq, x_scale), (wq, w_scale) = ws.fp8_to_fnuz(*x), ws.fp8_to_fnuz(*w)
    assert torch.equal(ws.fp8_mm(xq, wq, x_scale, w_scale), ws.fp8_mm(x[0], w[0], x[1], w[1]))
