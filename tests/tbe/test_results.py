"""The table-batched embedding's results, against the float64 oracle."""

import itertools

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import warpsmith as ws
from support import declared
from tbe import oracle
from tbe.support import OPTIMIZERS
from warpsmith._families.tbe import reference
from warpsmith.generated.shared.tbe import BadIndices, Batch

DTYPES, POOLINGS = declared("tbe_forward", "dtype"), declared("tbe_forward", "pooling")


def close(actual, exact, spread=1.0):
    """Within one step of the type, which stochastic rounding may take, and float32's error in a sum."""
    rtol = max(torch.finfo(actual.dtype).eps, 1e-4)
    torch.testing.assert_close(actual.detach().cpu().double(), exact, rtol=rtol, atol=1e-4 * spread)


def train(device, tables, batches, optimizer, *, features=None, pooling="sum", weighted=False, clip=None, **options):
    module = ws.TableBatchedEmbedding(
        tables,
        feature_table_map=features,
        pooling=pooling,
        optimizer=optimizer,
        max_gradient=clip,
        device=device,
        **options,
    )
    model = oracle.Model(module, optimizer, features, pooling)
    for indices, offsets in batches:
        weights = torch.rand(len(indices), device=device, requires_grad=True) if weighted else None
        output = module(indices.to(device), offsets.to(device), weights)
        # Eighths add up exactly, so no optimizer can magnify a difference in the order of additions.
        grad = (torch.randint(-16, 17, output.shape) / 8).to(output.dtype)
        output.backward(grad.to(device))
        exact, of_weights = model.step(
            indices.long(), offsets.long(), weights, grad.clamp(-clip, clip) if clip else grad
        )
        close(output, exact)
        if weighted:
            close(weights.grad, of_weights)
        for index, table in enumerate(module.table_weights()):
            close(table, model.tables[index])
            model.tables[index] = table.cpu().double()
            for name, state in module.optimizer_states()[index].items():
                close(state, model.states[index][name])
    assert module.bad_index_count() == 0


def test_every_optimizer_in_the_spec_is_tested():
    assert {optimizer._variant for optimizer in OPTIMIZERS} == set(declared("tbe_backward", "optimizer"))


@pytest.mark.parametrize("dims", [(8, 128, 24, 520), (1, 37, 6, 301)], ids=["whole lines", "odd dims"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS, ids=lambda optimizer: optimizer._variant)
@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_optimizer_variants(device, dtype, optimizer, dims):
    rows, features = (3, 200, 90, 40), [1, 0, 2, 1, 3]
    batches = [oracle.random_batch([rows[t] for t in features], 50, 6, skewed=True) for _ in range(3)]
    train(device, list(map(ws.Table, rows, dims)), batches, optimizer, features=features, dtype=dtype)


@pytest.mark.parametrize("pooling", POOLINGS)
@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_lookup_variants(device, dtype, pooling):
    kinds = [declared("tbe_forward", axis) for axis in ("output_dtype", "index_dtype", "offset_dtype")]
    for (output_dtype, index_dtype, offset_dtype), dim in zip(
        itertools.product(*kinds), itertools.cycle([16, 16, 13, 13, 40]), strict=False
    ):
        indices, offsets = oracle.random_batch([30, 50], 9, 5)
        batch, tables = (indices.to(index_dtype), offsets.to(offset_dtype)), [ws.Table(30, dim), ws.Table(50, dim)]
        train(
            device,
            tables,
            [batch],
            OPTIMIZERS[0],
            pooling=pooling,
            weighted=True,
            clip=1.5,
            dtype=dtype,
            output_dtype=output_dtype,
        )


@given(
    shapes=st.lists(st.tuples(st.sampled_from([1, 2, 40, 700]), st.integers(1, 300)), min_size=1, max_size=4),
    size=st.sampled_from([(0, 0), (2, 0), (1, 3000), (3, 700), (40, 8), (700, 1), (1100, 2)]),
    dtype=st.sampled_from(DTYPES),
    pooling=st.sampled_from(POOLINGS),
    optimizer=st.sampled_from([OPTIMIZERS[0], OPTIMIZERS[2]]),
    weighted=st.booleans(),
    skewed=st.booleans(),
)
def test_any_shape(device, shapes, size, dtype, pooling, optimizer, weighted, skewed):
    tables = [ws.Table(rows, shapes[0][1] if pooling == "none" else dim) for rows, dim in shapes]
    batch = oracle.random_batch([table.rows for table in tables], *size, skewed)
    train(device, tables, [batch], optimizer, pooling=pooling, weighted=weighted, dtype=dtype)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16], ids=str)
def test_the_widest_rows(device, dtype):
    train(device, [ws.Table(3, 4096)], [oracle.random_batch([3], 60, 30, skewed=True)], OPTIMIZERS[-1], dtype=dtype)


@pytest.mark.parametrize("runs", [(31, 32, 33, 34), (127, 1, 128, 129), (1, 255, 256, 257), (448, 65, 1536, 64)])
def test_runs_that_end_on_and_beside_boundaries(device, runs):
    indices = torch.arange(4).repeat_interleave(torch.tensor(runs))[torch.randperm(sum(runs))]
    train(device, [ws.Table(4, 12)], [(indices, torch.arange(len(indices) + 1))], OPTIMIZERS[2], clip=1.5)


@pytest.mark.parametrize(
    ("dim", "dtype"), [(3, torch.float32), (24, torch.bfloat16), (160, torch.float16), (530, torch.float16)]
)
def test_runs_of_every_length_in_rows_of_every_width(device, dim, dtype):
    runs = torch.tensor([*range(1, 10), 17, 33, 70, 300, 2, 200])
    ids = torch.arange(len(runs)).repeat_interleave(runs)[torch.randperm(int(runs.sum()))]
    batch = torch.cat([ids, ids.flip(0)]), torch.arange(0, 2 * len(ids) + 1, 23)
    tables = [ws.Table(len(runs), dim), ws.Table(len(runs), 8)]
    train(device, tables, [batch], OPTIMIZERS[2], dtype=dtype, output_dtype=dtype)


def test_runs_whose_pieces_are_added_as_a_tree(device):
    """They cross the edges of the tree's nodes by a piece or two, at either warp size."""
    runs = torch.tensor([8192 - 300, 300 + 8192 - 200, 200 + 100])
    train(
        device, [ws.Table(3, 4)], [(torch.arange(3).repeat_interleave(runs), torch.arange(0, 16485, 4))], OPTIMIZERS[0]
    )


@pytest.mark.parametrize(("dim", "dtype"), [(24, torch.float16), (264, torch.float32)])
def test_a_batch_with_as_many_ids_as_bags(device, dim, dtype):
    """Most bags have one id. Of the bad ids, each counts once."""
    size, lengths = 700, torch.ones(1400, dtype=torch.int64)
    lengths[[900, 1300]] = torch.tensor([0, 2])
    indices, offsets = torch.randint(90, (1400,)), torch.cat([lengths.new_zeros(1), lengths.cumsum(0)])
    module = ws.TableBatchedEmbedding(
        [ws.Table(90, dim), ws.Table(90, 8)], dtype=dtype, on_bad_index="ignore", device=device
    )
    tables = [table.cpu().double() for table in module.table_weights()]
    exact = oracle.forward(tables, [0, 1], indices, offsets, "sum")
    bad = [0, 1, 40, size - 1]
    indices[bad], exact[bad, :dim] = torch.tensor([-1, 90, 2**40, -7]), 0
    close(module(indices.to(device), offsets.to(device)), exact)
    assert module.bad_index_count() == len(bad)


def test_a_row_that_is_hit_a_million_times_in_one_bag(device):
    module = ws.TableBatchedEmbedding([ws.Table(3, 4)], optimizer=ws.optim.SGD(2**-20), device=device)
    table = module.table_weights()[0].fill_(3)
    output = module(torch.ones(2**20, dtype=torch.int32, device=device), torch.tensor([0, 2**20], device=device))
    output.sum().backward()
    assert (output == 3 * 2**20).all()
    assert table[:, 0].tolist() == [3, 2, 3]


@pytest.mark.parametrize(("dim", "pooling"), [(8, "sum"), (301, "mean")])
@pytest.mark.parametrize("lengths", [(4096, 4097, 0, 8192), (3, 13_000, 300, 4100)])
def test_bags_that_several_blocks_share(device, lengths, dim, pooling):
    batch = torch.randint(50, (sum(lengths),)), torch.tensor([0, *lengths]).cumsum(0)
    module = ws.TableBatchedEmbedding([ws.Table(50, dim), ws.Table(50, 4)], pooling=pooling, device=device)
    exact = oracle.forward([table.cpu().double() for table in module.table_weights()], [0, 1], *batch, pooling)
    for _ in range(2):  # the second finds the first one's counters in its scratch memory
        close(module(*(each.to(device) for each in batch)), exact, spread=20)


@pytest.mark.parametrize("pooling", ["sum", "mean"])
def test_an_empty_batch(device, pooling):
    module = ws.TableBatchedEmbedding([ws.Table(5, 4)], pooling=pooling, optimizer=OPTIMIZERS[4], device=device)
    before = module.table_weights()[0].clone()
    output = module(torch.zeros(0, dtype=torch.int64, device=device), torch.tensor([0, 0, 0], device=device))
    output.sum().backward()
    assert output.tolist() == [[0] * 4] * 2
    assert torch.equal(module.table_weights()[0], before)


def ones_and_nines(device, **options):
    module = ws.TableBatchedEmbedding([ws.Table(4, 4)] * 2, optimizer=ws.optim.SGD(1), device=device, **options)
    for table, value in zip(module.table_weights(), (1, 9), strict=True):
        table.fill_(value)
    return module


@pytest.mark.parametrize("pooling", POOLINGS)
def test_bad_indices_and_offsets_add_nothing_train_nothing_and_are_counted(device, pooling):
    module = ones_and_nines(device, on_bad_index="ignore", pooling=pooling)
    indices, offsets = torch.tensor([4, -1], device=device), torch.tensor([0, 3, 2], device=device)
    weights = torch.full((2,), torch.nan, device=device, requires_grad=True)
    output = module(indices, offsets, weights)
    output.sum().backward()
    assert not output.any() and not weights.grad.any()
    assert [table.unique().tolist() for table in module.table_weights()] == [[1], [9]]
    assert (module.bad_index_count(), indices.tolist(), offsets.tolist()) == (3, [4, -1], [0, 3, 2])


@given(offsets=st.lists(st.integers(-3, 14), min_size=7, max_size=7), pooling=st.sampled_from(POOLINGS))
def test_kernels_read_any_offsets_as_the_reference_does(kernel_device, offsets, pooling):
    module = ones_and_nines(kernel_device, on_bad_index="ignore", pooling=pooling)
    indices, offsets = torch.arange(11) % 6 - 1, torch.tensor(offsets)
    (weights, _, _, tables), bad = (
        ones_and_nines("cpu", pooling=pooling)._storage.operands(),
        BadIndices(torch.tensor([0])),
    )
    expected = reference.forward(weights, tables, Batch(indices, offsets, pooling), torch.float32, bad)
    output = module(indices.to(kernel_device), offsets.to(kernel_device))
    torch.testing.assert_close(output.cpu(), expected)
    assert module.bad_index_count() == bad.total
    output.sum().backward()
    assert all(table.isfinite().all() for table in module.table_weights())


def test_raise_names_the_table_and_the_position(device):
    module = ones_and_nines(device, on_bad_index="raise")
    indices = torch.tensor([0, 1, 4], device=device)
    with pytest.raises(IndexError, match=r"indices\[2\] is 4; expected 0 to 3, a row of table 1"):
        module(indices, torch.tensor([0, 1, 3], device=device))
    with pytest.raises(IndexError, match=r"offsets\[2\] is 1"):
        module(indices, torch.tensor([0, 2, 1], device=device))
    assert module(indices[:2], torch.tensor([0, 1, 2], device=device)).tolist() == [[1] * 4 + [9] * 4]


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_warn_warns_once_at_a_later_call(device):
    module, offsets = ones_and_nines(device, on_bad_index="warn"), torch.tensor([0, 1, 2], device=device)
    good, bad = torch.tensor([[0, 1], [0, 7]], device=device)
    module(bad, offsets).cpu()
    with pytest.warns(RuntimeWarning, match="an earlier batch had indices out of range"):
        module(good, offsets).cpu()
    module(good, offsets)


@pytest.mark.parametrize(
    ("dtype", "start", "update", "neighbour"),
    [
        (torch.float16, 1, 2**-13, 1 - 2**-11),
        (torch.bfloat16, -1, 2**-9, -1 - 2**-7),
        (torch.float16, 0, 2**-26, -(2**-24)),
    ],
)
def test_stochastic_rounding_is_unbiased_seeded_and_fresh_at_each_step(device, dtype, start, update, neighbour):
    def patterns(**options):
        torch.manual_seed(5)
        module = ws.TableBatchedEmbedding(
            [ws.Table(4096, 64)], dtype=dtype, optimizer=ws.optim.SGD(update), device=device, **options
        )
        for _ in range(2):
            table = module.table_weights()[0].fill_(start)
            module(torch.arange(4096, device=device), torch.arange(4097, device=device)).sum().backward()
            assert set(table.unique().tolist()) <= {start, neighbour}
            yield table == neighbour

    first, second = patterns()
    assert abs(first.float().mean() - 0.25) < 0.01
    assert abs((first & second).float().mean() - 0.25**2) < 0.01
    assert torch.equal(first, next(patterns()))
    assert not next(patterns(stochastic_rounding=False)).any()


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_a_nan_gradient_survives_clipping_and_rounding(device, dtype):
    module = ws.TableBatchedEmbedding([ws.Table(2, 8)], dtype=dtype, max_gradient=1, device=device)
    output = module(torch.tensor([1], device=device), torch.tensor([0, 1], device=device))
    output.backward(torch.full_like(output, torch.nan))
    assert module.table_weights()[0].isnan().sum(1).tolist() == [0, 8]


def trained_bits(device, batch, rows):
    torch.manual_seed(1)
    tables = [ws.Table(rows, 24), ws.Table(rows, 64)]
    module = ws.TableBatchedEmbedding(tables, dtype=torch.float16, optimizer=OPTIMIZERS[2], device=device)
    output = module(*(tensor.to(device) for tensor in batch))
    output.backward(torch.randn_like(output))
    return [output, *module.state_dict().values()]


@pytest.mark.parametrize("width", [32, 64])
@pytest.mark.slow
def test_the_schedule_changes_no_bit(width):
    batch, results = oracle.random_batch([900, 900], 500, 20, skewed=True), []
    for reverse in (False, True):
        with ws.simulate(width, sanitize=True, reverse=reverse):
            results.append(trained_bits("cpu", batch, 900))
    torch.testing.assert_close(*results, rtol=0, atol=0)


@pytest.mark.gpu
def test_a_large_batch_is_right_and_repeatable():
    batch = oracle.random_batch([300_000] * 2, 16384, 40, skewed=True)
    train("cuda", [ws.Table(300_000, 24), ws.Table(300_000, 64)], [batch], OPTIMIZERS[2])
    first = trained_bits("cuda", batch, 300_000)
    for _ in range(5):
        torch.testing.assert_close(trained_bits("cuda", batch, 300_000), first, rtol=0, atol=0)


@pytest.mark.gpu
@pytest.mark.usefixtures("much_gpu_memory")
def test_offsets_beyond_32_bits():
    module = ws.TableBatchedEmbedding(
        [ws.Table(2**24 + 1, 128)], dtype=torch.float16, optimizer=ws.optim.SGD(1), device="cuda"
    )
    table = module.table_weights()[0].zero_()
    table[-1] = 6
    output = module(*(torch.tensor(values, dtype=torch.int32, device="cuda") for values in ([2**24], [0, 1])))
    output.sum().backward()
    assert (output == 6).all() and (table[-1] == 5).all() and not table[:-1].any()
