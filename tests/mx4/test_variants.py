"""Every declared MX4 variant against the oracle, in every layout of memory."""

import itertools

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import warpsmith as ws
from mx4 import oracle
from support import Guarded, declared, misaligned
from warpsmith._core.philox import philox
from warpsmith.testing import check_operator

DTYPES = declared("mx4_quantize", "dtype")
GROUP_SIZES = declared("mx4_quantize", "group_size")
SCALE_RULES = declared("mx4_quantize", "scale_rule")
NEAREST = [rounding for rounding in declared("mx4_quantize", "rounding") if rounding != "stochastic"]


@pytest.mark.parametrize("rounding", NEAREST)
@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_quantize_variants(device, dtype, rounding):
    x = oracle.hard_values(19, 1024, dtype)
    for group_size, scale_rule in itertools.product(GROUP_SIZES, SCALE_RULES):
        expected = oracle.quantize(x, group_size, scale_rule, rounding)
        out = Guarded(expected.shape, torch.uint8, device)
        ws.mx4_quantize(x.to(device), group_size=group_size, scale_rule=scale_rule, rounding=rounding, out=out.tensor)
        assert torch.equal(out.tensor.cpu(), expected), (group_size, scale_rule)
        assert out.guards_intact()


@pytest.mark.parametrize("dtype", declared("mx4_dequantize", "dtype"), ids=str)
def test_dequantize_variants_on_random_bytes(device, dtype):
    for group_size in declared("mx4_dequantize", "group_size"):
        packed = torch.randint(256, (259, group_size // 2 + 1), dtype=torch.uint8)
        packed[:, -1] = torch.arange(259) % 256
        out = Guarded((259, group_size), dtype, device)
        ws.mx4_dequantize(packed.to(device), group_size=group_size, dtype=dtype, out=out.tensor)
        oracle.assert_same_values(out.tensor, oracle.dequantize(packed, group_size))
        assert out.guards_intact()


@pytest.mark.parametrize("columns", [0, 1, 100, 512])
@pytest.mark.parametrize("dtype", declared("mxfp4_quantize", "dtype"), ids=str)
def test_planar_variants(device, dtype, columns):
    x = oracle.hard_values(37, columns, dtype)
    groups = -(-columns // 32)
    for scale_rule, rounding in itertools.product(declared("mxfp4_quantize", "scale_rule"), NEAREST):
        data = Guarded((37, groups * 16), torch.float4_e2m1fn_x2, device)
        scales = Guarded((37, groups), torch.float8_e8m0fnu, device, offset=1)
        ws.mxfp4_quantize(x.to(device), scale_rule=scale_rule, rounding=rounding, out=(data.tensor, scales.tensor))
        expected = oracle.quantize(x, 32, scale_rule, rounding)
        assert torch.equal(oracle.interleave(data.tensor, scales.tensor), expected)
        assert data.guards_intact() and scales.guards_intact()
    for decoded_dtype in declared("mxfp4_dequantize", "dtype"):
        values = Guarded(x.shape, decoded_dtype, device)
        ws.mxfp4_dequantize(data.tensor, scales.tensor, dtype=decoded_dtype, columns=columns, out=values.tensor)
        oracle.assert_same_values(values.tensor, oracle.dequantize(expected)[:, :columns])
        assert values.guards_intact()


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
@pytest.mark.parametrize("rounding", NEAREST)
def test_every_16_bit_pattern(device, dtype, rounding):
    patterns = torch.arange(-(2**15), 2**15).to(torch.int16).view(dtype)
    # In order, a group shares its exponent. Transposed, it spans several.
    x = torch.stack([patterns, patterns.view(-1, 8, 64).transpose(1, 2).flatten()])
    packed = ws.mx4_quantize(x.to(device), group_size=8, rounding=rounding)
    assert torch.equal(packed.cpu(), oracle.quantize(x, 8, rounding=rounding))


@pytest.mark.parametrize("scale_rule", SCALE_RULES)
def test_scale_steps_up_just_above_the_threshold(device, scale_rule):
    threshold = torch.tensor(oracle.STEPS_UP_ABOVE[scale_rule]).view(torch.int32)
    x = (threshold + torch.arange(-2, 3, dtype=torch.int32)).view(torch.float32)[:, None]
    packed = ws.mx4_quantize(x.to(device), scale_rule=scale_rule).cpu()
    assert torch.equal(packed, oracle.quantize(x, scale_rule=scale_rule))
    assert packed[-1, -1] == packed[0, -1] + 1


@given(
    batch=st.lists(st.integers(0, 5), max_size=2),
    columns=st.one_of(st.integers(0, 70), st.integers(8000, 8400)),
    dtype=st.sampled_from(DTYPES),
    group_size=st.sampled_from(GROUP_SIZES),
    offsets=st.tuples(st.integers(0, 3), st.integers(0, 17)),
    trim=st.sampled_from([0, 0, 1, 40]),
)
def test_ragged_and_misaligned_round_trips(device, batch, columns, dtype, group_size, offsets, trim):
    x = oracle.hard_values(torch.Size(batch).numel(), columns, dtype).view(*batch, columns)
    expected = oracle.quantize(x, group_size)
    packed = Guarded(expected.shape, torch.uint8, device, offsets[1])
    ws.mx4_quantize(misaligned(x, device, offsets[0]), group_size=group_size, out=packed.tensor)
    assert torch.equal(packed.tensor.cpu(), expected)
    assert packed.tensor.numel() == ws.mx4_quantized_size(x.shape, group_size)

    kept = max(columns - trim, 0)
    values = Guarded((*batch, kept), dtype, device, offsets[0])
    ws.mx4_dequantize(packed.tensor, group_size=group_size, dtype=dtype, columns=kept, out=values.tensor)
    oracle.assert_same_values(values.tensor, oracle.dequantize(expected, group_size)[..., :kept])
    assert packed.guards_intact() and values.guards_intact()


def test_strided_tensors(device):
    x = torch.randn(64, 10, device=device).T
    packed = torch.zeros(10, 68, dtype=torch.uint8, device=device)
    assert ws.mx4_quantize(x, out=packed[:, ::2]).stride() == (68, 2)
    assert torch.equal(packed[:, ::2].cpu(), oracle.quantize(x))
    assert not packed[:, 1::2].any()
    oracle.assert_same_values(ws.mx4_dequantize(packed[:, ::2]), oracle.dequantize(oracle.quantize(x)))
    assert torch.equal(ws.mx4_quantize(x[:1].expand(3, 64)).cpu(), oracle.quantize(x[:1]).expand(3, 34))


def test_out_may_overlap_the_input(device):
    x = torch.randn(2**16, device=device)
    expected = oracle.quantize(x)
    packed = ws.mx4_quantize(x, out=x.view(torch.uint8)[-expected.numel() :])
    assert torch.equal(packed.cpu(), expected)
    oracle.assert_same_values(ws.mx4_dequantize(packed, out=x), oracle.dequantize(expected))


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_stochastic_rounding_is_unbiased(device, dtype):
    group = torch.tensor([6, 0.125, -0.875, 1.5, 1.625, -2.25, 3.75, 5.5], dtype=dtype)
    x = group.repeat(20_000, 1).to(device)
    values = ws.mx4_dequantize(ws.mx4_quantize(x, group_size=8, rounding="stochastic"), group_size=8).cpu()
    neighbours = [[6], [0, 0.5], [-1, -0.5], [1.5], [1.5, 2], [-3, -2], [3, 4], [4, 6]]
    assert [column.unique().tolist() for column in values.T] == neighbours
    torch.testing.assert_close(values.mean(0), group.float(), rtol=0, atol=0.025)  # four standard errors at most
    assert abs(torch.corrcoef(values.T[[1, 2, 4, 5, 6, 7]]) - torch.eye(6)).max() < 0.03


def test_a_generator_repeats_its_noise_and_moves_on(device):
    x = torch.randn(4096, device=device)
    generator = torch.Generator(device).manual_seed(7)
    first, second = (ws.mx4_quantize(x, rounding="stochastic", generator=generator) for _ in range(2))
    assert not torch.equal(first, second)
    assert torch.equal(first, ws.mx4_quantize(x, rounding="stochastic", generator=generator.manual_seed(7)))


@pytest.mark.parametrize("op", ["mx4_quantize", "mxfp4_quantize"])
def test_stochastic_kernels_match_the_reference_bit_for_bit(kernel_target, op):
    check_operator(
        op,
        sizes=[{"rows": 5, "K": 1000}],
        make_inputs=lambda case: {"x": oracle.hard_values(case["rows"], case["K"], case["dtype"])},
        only={"rounding": "stochastic"},
        targets=[kernel_target],
    )


def test_decoders_match_the_reference_in_every_layout(kernel_target):
    def sizes(variant):
        whole = {"rows": 7, "row_bytes": 3 * (variant["group_size"] // 2 + 1)}
        return [whole | {"columns": 2 * variant["group_size"] + 1}, whole]

    exactly = {"rtol": 0, "atol": 0, "targets": [kernel_target]}
    check_operator(ws.mx4_dequantize, sizes=sizes, **exactly)
    check_operator(ws.mxfp4_dequantize, sizes=[{"rows": 7, "groups": 3, "columns": n} for n in (None, 65)], **exactly)


def test_philox_gives_its_published_answer():
    words = philox(0, torch.tensor(0))
    assert words.tolist() == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]
