"""QuantizedTableBatchedEmbedding, against float64 bags of the rows that the oracle decodes."""

import copy

import pytest
import safetensors.torch
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.distributed.checkpoint.state_dict import get_model_state_dict
from torch.utils._python_dispatch import TorchDispatchMode

import warpsmith as ws
from packed import oracle
from support import declared, run_python
from tbe.oracle import forward, random_batch
from tbe.support import assert_same, through_a_file
from warpsmith._families.packed import module as implementation

Quantized = ws.QuantizedTableBatchedEmbedding
TABLES = [ws.Table(30, 6), ws.Table(20, 16, "host")]


def make(device="cpu", tables=TABLES, bits=(4, 8), **options):
    module = Quantized(tables, bits=bits, device=device, **options)
    for rows, table, own in zip(module.packed_weights(), tables, bits, strict=True):
        rows.copy_(oracle.quantize(torch.randn(table.rows, table.dim), own))
    return module


def batch(device="cpu", size=5):
    return [tensor.to(device) for tensor in random_batch([30, 20], size, 4)]


def check(device, tables, bits, inputs, features=None, pooling="sum", weighted=False, output_dtype=torch.float32):
    module = make(device, tables, bits, feature_table_map=features, pooling=pooling, output_dtype=output_dtype)
    rows = [oracle.dequantize(*each, t.dim) for *each, t in zip(module.packed_weights(), bits, tables, strict=True)]
    weights = torch.rand(len(inputs[0])) if weighted else None
    output = module(*(each if each is None else each.to(device) for each in (*inputs, weights)))
    exact = forward(
        rows,
        features or range(len(tables)),
        *(each.long() for each in inputs),
        pooling,
        weights if weights is None else weights.double(),
    )
    longest = int(inputs[1].diff().max()) if len(inputs[1]) > 1 else 0
    rtol = max(torch.finfo(output_dtype).eps, 1e-5)
    torch.testing.assert_close(output.cpu().double(), exact, rtol=rtol, atol=1e-5 * (1 + longest))
    assert output.dtype == output_dtype and module.bad_index_count() == 0


@pytest.mark.parametrize("dims", [(16, 128, 48, 528), (1, 37, 6, 523)], ids=["whole lines", "odd dims"])
@pytest.mark.parametrize("output_dtype", declared("packed_lookup", "output_dtype"), ids=str)
def test_all_widths_mix_in_one_launch(device, output_dtype, dims):
    tables, bits = [ws.Table(9, dim, place) for dim in dims for place in ("device", "host", "device")], [8, 4, 2] * 4
    features = [*range(12), 4]
    for pooling, weighted, kind in [("sum", False, torch.int32), ("mean", True, torch.int64)]:
        inputs = [each.to(kind) for each in random_batch([9] * 13, 7, 9)]
        check(device, tables, bits, inputs, features, pooling, weighted, output_dtype)


@given(
    shapes=st.lists(
        st.tuples(st.sampled_from([1, 40]), st.integers(1, 90), st.sampled_from([8, 4, 2])), min_size=1, max_size=3
    ),
    size=st.sampled_from([(0, 0), (2, 0), (1, 9000), (3, 700), (40, 8), (700, 1)]),
    pooling=st.sampled_from(declared("packed_lookup", "pooling")),
    weighted=st.booleans(),
    is_whole=st.booleans(),
)
def test_any_shape(device, shapes, size, pooling, weighted, is_whole):
    dims = [shapes[0][1] if pooling == "none" else dim for _, dim, _ in shapes]
    tables = [
        ws.Table(shape[0], -(-dim // 16) * 16 if is_whole else dim) for shape, dim in zip(shapes, dims, strict=True)
    ]
    inputs = random_batch([table.rows for table in tables], *size)
    check(device, tables, [bits for *_, bits in shapes], inputs, pooling=pooling, weighted=weighted)


def test_single_rows_have_the_bits_of_dequantize_rows(device):
    module = make(device, [ws.Table(9, 4096), ws.Table(9, 4096)], (2, 8), pooling="none", output_dtype=torch.float32)
    output = module(torch.arange(18, device=device) % 9, torch.tensor([0, 9, 18], device=device))
    expected = [ws.dequantize_rows(rows, bits) for rows, bits in zip(module.packed_weights(), (2, 8), strict=True)]
    assert torch.equal(output, torch.cat(expected))


@pytest.mark.parametrize("bits", [8, 4, 2])
@pytest.mark.parametrize("weight", [None, 2.0**-90, 2.0**90])
def test_the_least_and_largest_scales_stay_exact(device, bits, weight):
    module = make(device, [ws.Table(2, 16)], [bits], output_dtype=torch.float32)
    [rows] = module.packed_weights()
    rows[:, -4:] = torch.tensor([[2**-24, 0], [65504, 0]]).half().view(torch.uint8)
    ids = torch.arange(3, device=device)
    output = module(ids[:2], ids, weight and torch.full((2,), weight, device=device))
    assert torch.equal(output.cpu().double(), oracle.dequantize(rows, bits, 16).double() * (weight or 1))


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_bad_indices_add_nothing_even_if_the_first_row_is_nan(device):
    indices, offsets = torch.tensor([30, -1, 1], device=device), torch.tensor([0, 2, 3], device=device)
    module = make(device, on_bad_index="warn")
    module.write_rows(0, [0], ws.quantize_rows(torch.full((1, 6), torch.nan), 4))
    output = module(indices, offsets, torch.tensor([torch.nan, torch.inf, 1], device=device)).cpu()
    assert not output[0, :6].any() and output[0, 6:].isfinite().all() and module.bad_index_count() == 2
    with pytest.warns(RuntimeWarning, match="an earlier batch had indices out of range"):
        assert module(indices * 0, offsets)[0, :6].isnan().all()
    with pytest.raises(IndexError, match=r"indices\[0\] is 30; expected 0 to 29, a row of table 0"):
        make(device, on_bad_index="raise")(indices, offsets)


@pytest.mark.parametrize("table", [0, 1])
def test_rows_are_replaced_while_serving(device, table):
    module, (rows, dim, bits) = make(device, on_bad_index="ignore"), [(30, 6, 4), (20, 16, 8)][table]
    expected, packed = module.packed_weights()[table].cpu().clone(), oracle.quantize(torch.randn(6, dim), bits)
    module.write_rows(table, torch.tensor([3, rows - 1, -1, 3, rows, 2**40], device=device), packed.to(device))
    module.write_rows(table, [], packed[:0])
    expected[[3, rows - 1]] = packed[[3, 1]]
    assert torch.equal(module.packed_weights()[table].cpu(), expected) and module.bad_index_count() == 3


class LargestFloat(TorchDispatchMode):
    elements = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        result = function(*args, **kwargs or {})
        is_alias = function.is_view or function.overloadpacket is torch.ops.aten.set_
        if isinstance(result, torch.Tensor) and result.is_floating_point() and not is_alias:
            self.elements = max(self.elements, result.numel())
        return result


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
def test_conversion_sees_the_cache_and_takes_a_few_rows_at_a_time(device, dtype, monkeypatch):
    monkeypatch.setattr(implementation, "ELEMENTS_AT_ONCE", 256)
    options = {"feature_table_map": [1, 0, 1], "pooling": "mean", "on_bad_index": "raise", "dtype": dtype}
    trained = ws.TableBatchedEmbedding([ws.Table(300, 7), ws.Table(200, 16, "cached")], device=device, **options)
    inputs = [each.to(device) for each in random_batch([200, 300, 200], 9, 4)]
    trained(*inputs).sum().backward()
    with LargestFloat() as largest:
        served = Quantized.from_float(trained, bits=[4, 8], output_dtype=torch.float32)
    expected = [oracle.quantize(rows, bits) for rows, bits in zip(trained.table_weights(), (4, 8), strict=True)]
    torch.testing.assert_close(served.packed_weights(), expected, rtol=0, atol=0, check_device=False)
    torch.testing.assert_close(served(*inputs), trained(*inputs).detach(), rtol=0, atol=0.25)
    assert largest.elements <= 256 and served._arguments["on_bad_index"] == "raise"


def through_safetensors(module):
    twin = Quantized(TABLES, bits=(4, 8), device="meta").to_empty(device="cpu")
    twin.load_state_dict(safetensors.torch.load(safetensors.torch.save(module.state_dict())))
    return twin


@pytest.mark.parametrize(
    "duplicate",
    [copy.deepcopy, through_a_file, through_safetensors, lambda m: copy.deepcopy(m).cpu().type(torch.float64)],
)
def test_a_copy_is_whole_and_independent(device, duplicate):
    module, inputs = make(device), batch(device)
    twin = duplicate(module).to(device)
    assert torch.equal(module(*inputs), twin(*inputs))
    for rows in twin.packed_weights():
        rows.zero_()
    assert module(*inputs).any() and not twin(*inputs).any()


def test_a_checkpoint_of_other_bits_is_refused_though_its_shapes_fit():
    module, other = make(), make(tables=[ws.Table(30, 3), TABLES[1]], bits=(8, 8))
    before = copy.deepcopy(module)
    with pytest.raises(RuntimeError, match=r"bits is \[8, 8\]; expected \[4, 8\]"):
        module.load_state_dict(other.state_dict())
    assert_same(module, before)
    model = torch.nn.Sequential(module)
    assert list(get_model_state_dict(model)) == ["0.format_version", "0.bits", "0.dims", "0.weight_0", "0.weight_1"]


def test_it_compiles_whole_and_follows_new_rows(device):
    torch.compiler.reset()
    module = make(device, on_bad_index="ignore")
    compiled = torch.compile(module, fullgraph=True, dynamic=True)
    for size in (5, 9):
        inputs = batch(device, size)
        inputs[0][0] = 99
        module.write_rows(1, range(20), oracle.quantize(torch.randn(20, 16), 8))
        assert torch.equal(compiled(*inputs), module(*inputs))
    assert module.bad_index_count() == 4


@pytest.mark.parametrize("where", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
@pytest.mark.slow
def test_a_new_process_serves_an_exported_file_and_a_compiled_package(where, tmp_path):
    module, inputs = make(where), batch(where, 9)
    program = torch.export.export(module, tuple(batch(where)), dynamic_shapes=[{0: torch.export.Dim.DYNAMIC}] * 2)
    single = batch(where, 1)
    assert torch.equal(program.module(check_guards=False)(*single), module(*single))
    torch.export.save(program, tmp_path / "exported.pt2")
    torch._inductor.aoti_compile_and_package(program, package_path=str(tmp_path / "compiled.pt2"))
    torch.save((inputs, module(*inputs)), tmp_path / "case.pt")
    script = """
import torch, warpsmith
(indices, offsets), expected = torch.load("case.pt")
for served in torch.export.load("exported.pt2").module(), torch._inductor.aoti_load_package("compiled.pt2"):
    try:
        served(indices + 99, offsets).cpu()
        served(indices, offsets)
    except (IndexError, RuntimeError):
        print("raised, and then", torch.equal(served(indices, offsets), expected))
"""
    assert run_python("-c", script, cwd=tmp_path).count("raised, and then True") == 2


@pytest.mark.parametrize("value", [-70000, torch.inf, torch.nan, 3e7])
def test_a_row_that_float16_cannot_describe_is_refused(device, value):
    trained = ws.TableBatchedEmbedding(TABLES, device=device)
    trained.table_weights()[1][17, 3] = value
    with pytest.raises(ValueError, match="row 17 of table 1"):
        Quantized.from_float(trained)


def test_the_gradient_of_sample_weights_is_refused():
    inputs = batch("cpu")
    weights = torch.ones(len(inputs[0]), requires_grad=True)
    with pytest.raises(RuntimeError, match="have no gradient"):
        (make()(*inputs, weights).sum() + weights.sum()).backward()


@pytest.mark.gpu
def test_nothing_synchronises_and_a_graph_follows_new_rows_and_ids():
    module, (indices, offsets), graph = make("cuda"), batch("cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        output = module(indices, offsets)
    torch.cuda.set_sync_debug_mode("error")
    try:
        module.write_rows(1, list(range(20)), oracle.quantize(torch.randn(20, 16), 8))
        expected = module(indices.random_(20), offsets)
        graph.replay()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert torch.equal(output, expected)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Quantized(TABLES, bits=3), ValueError, "bits is 3"),
        (lambda: Quantized(TABLES, bits=[8]), ValueError, "bits has 1 values"),
        (lambda: Quantized(TABLES, bits="8"), TypeError, "bits is of type str"),
        (lambda: Quantized([ws.Table(4, 4, "cached")]), ValueError, "location is 'cached'"),
        (lambda: Quantized(TABLES, pooling="none"), ValueError, r"dims \[6, 16\]"),
        (lambda: Quantized.from_float(torch.nn.EmbeddingBag(4, 4)), TypeError, "expected TableBatchedEmbedding"),
        (lambda: Quantized.from_float(ws.TableBatchedEmbedding(TABLES, device="meta")), ValueError, "meta device"),
        (lambda: make().write_rows(0, [1], torch.ones(1, 6).byte()), ValueError, r"expected \[1, 7\]"),
        (lambda: make().write_rows(0, [1], torch.ones(1, 7)), TypeError, "the dtype of packed"),
        (lambda: make(on_bad_index="raise").write_rows(0, [30], torch.ones(1, 7).byte()), IndexError, "is 30"),
        (lambda: make()(torch.tensor([0]), torch.tensor([0, 1])), ValueError, "one entry for each bag"),
        (lambda: make().share_memory(), NotImplementedError, "cannot be shared"),
        (lambda: torch.export.export(make(on_bad_index="raise"), tuple(batch())), NotImplementedError, "exported"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
