"""quantize_rows and dequantize_rows, against the oracle and against FBGEMM's and PyTorch's bytes."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import warpsmith as ws
from packed import oracle
from support import Guarded, declared, misaligned

BITS, DTYPES = declared("quantize_rows", "bits"), declared("quantize_rows", "dtype")


def draw(rows, dim):
    """Rows of very different spreads and centres, some so narrow that the bias rounds past them."""
    return torch.randn(rows, dim) * 10 ** torch.empty(rows, 1).uniform_(-8, 3) + torch.randn(rows, 1).round() / 3


@given(
    rows=st.sampled_from([0, 1, 17, 70]),
    dim=st.integers(1, 70),
    bits=st.sampled_from(BITS),
    dtype=st.sampled_from(DTYPES),
)
def test_any_shape_at_any_address(device, rows, dim, bits, dtype):
    x = draw(rows, dim + 3).to(dtype)
    expected = oracle.quantize(x[:, 3:], bits)
    packed, values = Guarded(expected.shape, torch.uint8, device, 1), Guarded((rows, dim), dtype, device, 1)
    ws.quantize_rows(misaligned(x, device)[:, 3:], bits, out=packed.tensor)
    ws.dequantize_rows(packed.tensor, bits, dtype=dtype, columns=dim, out=values.tensor)
    assert torch.equal(packed.tensor.cpu(), expected)
    assert torch.equal(values.tensor.cpu(), oracle.dequantize(expected, bits, dim).float().to(dtype))
    assert packed.guards_intact() and values.guards_intact()


def test_more_rows_than_the_grid_has_teams_and_leading_dimensions(device):
    x = draw(200_000 if device.type == "cuda" else 4000, 5)
    packed = ws.quantize_rows(x.to(device).view(2, -1, 5), 4)
    assert torch.equal(packed[1, -50:].cpu(), oracle.quantize(x[-50:], 4))
    assert torch.equal(
        ws.dequantize_rows(packed, 4).flatten(0, 1).cpu(), oracle.dequantize(packed.flatten(0, 1), 4, 6).float()
    )


@pytest.mark.parametrize("bits", BITS)
def test_rows_that_float16_cannot_describe_decode_to_nan(device, bits):
    nan, inf = torch.nan, torch.inf
    x = torch.tensor(
        [[1, nan], [-nan, 1], [0, inf], [-inf, 0], [inf, inf], [-7e4, 0], [7e4, 8e4], [0, 2e7], [0, 7e4], [2, 2]]
    )
    packed = ws.quantize_rows(x.to(device), bits)
    values = ws.dequantize_rows(packed, bits, columns=2).cpu()
    assert values[:8].isnan().all() and packed[:8].unique(dim=0).tolist() == [[0] * (len(packed[0]) - 4) + [0, 126] * 2]
    torch.testing.assert_close(values[8:], x[8:], rtol=1e-3, atol=0)


def test_rows_without_elements(device):
    packed = ws.quantize_rows(torch.ones(2, 0, device=device), 4)
    assert packed.view(torch.float16).tolist() == [[1, 0]] * 2 and ws.dequantize_rows(packed, 4).shape == (2, 0)


def peer_rows():
    special = torch.tensor([[0.0], [-0.0], [1e-10], [-1e-10], [0.1], [-3.0]]).expand(-1, 64)
    return torch.cat([draw(300, 64), special, torch.arange(64.0)[None] / 2 % 15.5])


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16], ids=str)
@pytest.mark.parametrize("bits", BITS)
def test_the_bytes_are_fbgemms(device, bits, dtype):
    pytest.importorskip("fbgemm_gpu", reason="FBGEMM is not installed")
    x = peer_rows().to(dtype)
    expected = torch.ops.fbgemm.FloatOrHalfToFusedNBitRowwiseQuantizedSBHalf(x, bits)
    assert torch.equal(ws.quantize_rows(x.to(device), bits).cpu(), expected)


@pytest.mark.parametrize("bits", [4, 2])
def test_the_bytes_are_pytorchs(device, bits):
    x = peer_rows()
    expected = getattr(torch.ops.quantized, f"embedding_bag_{bits}bit_prepack")(x)
    assert torch.equal(ws.quantize_rows(x.to(device), bits).cpu(), expected)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ws.quantize_rows(torch.ones(2, 4), 3), ValueError, "bits is 3"),
        (lambda: ws.quantize_rows(torch.ones(2, 4).int(), 4), TypeError, "the dtype of x"),
        (lambda: ws.dequantize_rows(torch.ones(2, 3).byte(), 4), ValueError, "packed"),
        (lambda: ws.dequantize_rows(torch.ones(2, 6).byte(), 4, columns=5), ValueError, "within a row"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
