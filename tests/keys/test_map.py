"""Which keys have rows, and what those hold, against a dictionary."""

import itertools
from collections import Counter

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import warpsmith as ws
from keys.support import HIGH, ODD_KEYS, keyed, keys_of, singly, stream, train

KEYS = st.sampled_from([*ODD_KEYS, *range(HIGH, 14 * HIGH, HIGH)])


class Dictionary:
    """Adagrad in float64. It is told which keys have left, and checks that they were the ones to go."""

    def __init__(self, capacity, admit_after, evict, first_weights):
        self.capacity, self.admit_after, self.evict, self.first_weights = capacity, admit_after, evict, first_weights
        self.rows, self.sightings, self.last_use, self.uses = {}, Counter(), {}, Counter()
        self.inserts = self.evictions = self.refusals = self.bad = self.tick = 0

    def step(self, keys, kept):
        self.tick += 1
        self.sightings.update(key for key in keys if key not in self.rows)
        due = [key for key in dict.fromkeys(keys) if self.sightings[key] >= self.admit_after]
        idle = [key for key in self.rows if key not in keys] if self.evict else []
        admitted = due[: self.capacity - len(self.rows) + len(idle)]
        left = self.rows.keys() - kept
        assert len(left) == max(len(self.rows) + len(admitted) - self.capacity, 0) and left <= set(idle)
        assert sorted(map(self._worth, left)) == sorted(map(self._worth, idle))[: len(left)]
        for key in left:
            del self.rows[key], self.uses[key]
        for key in admitted:
            self.rows[key] = self.first_weights[key].clone(), torch.zeros(4, dtype=torch.float64)
            del self.sightings[key]
        self.inserts, self.evictions = self.inserts + len(admitted), self.evictions + len(left)
        self.refusals += len(due) - len(admitted)
        self.bad += sum(key in due[len(admitted) :] for key in keys)
        output = torch.stack([self.rows[key][0].clone() if key in self.rows else torch.zeros(4) for key in keys])
        for key in self.rows.keys() & set(keys):
            weights, squares = self.rows[key]
            gradient = keys.count(key) * weights.cos()
            weights -= 0.1 * gradient / (squares.add_(gradient**2).sqrt() + 0.01)
            self.last_use[key] = self.tick
            self.uses[key] += 1
        return output.float()

    def _worth(self, key):
        return self.uses[key] if self.evict == "lfu" else self.last_use[key]


@settings(max_examples=12)
@given(
    capacity=st.integers(1, 12),
    admit_after=st.integers(1, 3),
    evict=st.sampled_from(["lru", "lfu", None]),
    batches=st.lists(st.lists(KEYS, min_size=1, max_size=9), min_size=4, max_size=8),
)
def test_against_a_dictionary(device, capacity, admit_after, evict, batches):
    every = sorted({*itertools.chain(*batches)})
    first_weights = dict(zip(every, keyed(device, 32, 4)(*singly(device, every)).detach().cpu().double(), strict=True))
    module = keyed(device, capacity, 4, admit_after=admit_after, evict=evict, on_bad_index="ignore")
    model = Dictionary(capacity, admit_after, evict, first_weights)
    for keys in batches:
        output, kept = train(module, device, keys), keys_of(module)
        torch.testing.assert_close(output.cpu(), model.step(keys, kept), rtol=1e-4, atol=1e-4)
        assert kept == model.rows.keys()
    assert module.key_stats(0) == (len(model.rows), model.inserts, model.evictions, model.refusals)
    assert module.bad_index_count() == model.bad


def crowded(device, evict):
    """Tables of several blocks' shares, features that share them, and more unadmitted keys than can be counted."""
    kinds = [(9000, ws.Keys(1, evict)), (50, None), (700, ws.Keys(2, evict))]
    tables = [ws.Table(rows, 5, keys=keys) for rows, keys in kinds]
    torch.manual_seed(3)
    module = ws.TableBatchedEmbedding(tables, feature_table_map=[2, 0, 1, 0], on_bad_index="ignore").to(device)
    for _ in range(5):
        ids = (torch.rand(5510) ** 1.5 * 40_000).long() * 2**40
        ids[4000:4100] = torch.arange(100) % 50
        module(ids.to(device), torch.tensor([5, 2500, 4000, 4100, 5500], device=device))
    return module.cpu().state_dict(), module.key_stats(0), module.key_stats(2), module.bad_index_count()


@pytest.fixture(scope="module", params=["lru", "lfu"])
def reference(request):
    return request.param, crowded("cpu", request.param)


def test_the_kernels_choose_the_rows_and_draw_the_weights_that_the_reference_does(reference, kernel_device):
    evict, expected = reference
    torch.testing.assert_close(crowded(kernel_device, evict), expected)
    assert expected[1].evictions and expected[2].evictions


def test_first_weights_depend_on_the_seed_the_table_and_the_key_alone(device):
    keys = [*ODD_KEYS, *range(HIGH, 60 * HIGH, HIGH)]
    weights = keyed(device, 70, 37)(*singly(device, keys))
    assert (
        abs(weights.std() - 1) < 0.05 and abs(weights.mean()) < 0.06 and len(weights.unique()) > 0.99 * weights.numel()
    )
    assert torch.equal(keyed(device, 99, 37, "cached", evict="lfu")(*singly(device, keys[::-1])).flip(0), weights)

    torch.manual_seed(1)
    two = ws.TableBatchedEmbedding([ws.Table(4, 8, keys=ws.Keys())] * 2, device=device)
    first, second = two(*singly(device, [7, 7]))[0].chunk(2)
    other = ws.TableBatchedEmbedding([ws.Table(4, 8, keys=ws.Keys())], device=device)(*singly(device, [7]))[0]
    assert (first != second).all() and (first != other).all()


def test_a_lookup_that_cannot_train_changes_nothing(device):
    module = keyed(device, 2, on_bad_index="raise")
    train(module, device, [5, -1])
    before, batch = {name: each.clone() for name, each in module.state_dict().items()}, singly(device, [-1, 6, 5])
    with torch.no_grad():
        outputs = [module(*batch)]
    outputs += [module.requires_grad_(False)(*batch), module.requires_grad_().eval()(*batch)]
    for output in outputs:
        assert output.count_nonzero(1).tolist() == [8, 0, 8]
    torch.testing.assert_close(module.state_dict(), before, rtol=0, atol=0)


def test_a_key_that_cannot_have_a_row_is_a_bad_index(device):
    module = keyed(device, 2, on_bad_index="raise")
    with pytest.raises(IndexError, match=r"indices\[3\] is a key that is due a row, and table 0 has none to give"):
        train(module, device, [1, 2, 1, 3])


def test_minus_one_is_a_key_in_a_keyed_table_and_bad_in_a_plain_one_beside_it(device):
    tables = [ws.Table(4, 8, keys=ws.Keys()), ws.Table(4, 8)]
    module = ws.TableBatchedEmbedding(tables, on_bad_index="raise", device=device)
    assert module(*singly(device, [-1, 3])).all()
    with pytest.raises(IndexError, match=r"indices\[1\] is -1; expected 0 to 3"):
        module(*singly(device, [-1, -1]))


@pytest.mark.parametrize("update", ["auto", "backward", "step"])
def test_the_rows_of_a_pending_step_stay(device, update):
    module = keyed(device, 4, update=update, on_bad_index="ignore")
    optimizer = torch.optim.SGD(module.parameters(), lr=0.1) if update == "step" else None
    first = module(*singly(device, [1, 2, 3]))
    if optimizer:
        first.sum().backward()
    second = module(*singly(device, [4, 5]))
    assert keys_of(module) == {1, 2, 3, 4} and module.key_stats(0).refusals == 1
    (second.sum() if optimizer else first.sum() + second.sum()).backward()
    if optimizer:
        optimizer.step()
    module(*singly(device, [4, 5, 6]))
    assert keys_of(module) == {3, 4, 5, 6}


@pytest.mark.parametrize("compiles", [False, True])
def test_an_output_that_is_kept_holds_only_its_own_rows(device, compiles):
    module = keyed(device, 6, on_bad_index="raise")
    kept = torch.compile(module, backend="aot_eager", disable=not compiles)(*singly(device, [1, 2]))
    for key in range(10, 22, 2):
        train(module, device, [key, key + 1])
    assert keys_of(module) == {1, 2, 18, 19, 20, 21}
    kept.sum().backward()
    assert (module.read_rows(0, [1, 2]) < kept).all()


def test_a_lookup_that_is_dropped_holds_no_rows(device):
    module = keyed(device, 2, on_bad_index="raise")
    for key in range(0, 8, 2):
        module(*singly(device, [key, key + 1]))
    assert keys_of(module) == {6, 7}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ws.Keys(admit_after=0), "admit_after is 0; expected 1 to 255"),
        (lambda: ws.Keys(evict="fifo"), "evict is 'fifo'"),
        (lambda: ws.Table(2**31, 8, keys=ws.Keys()), r"fewer than 2\^31"),
        (lambda: ws.Table(4, 8, keys=True), "keys is of type bool"),
        (lambda: keyed("cpu", optimizer=None), "optimizer is None"),
        (lambda: keyed("cpu").share_memory(), "would race"),
        (lambda: ws.TableBatchedEmbedding([ws.Table(4, 8)]).export_rows(0), "table 0 has no keys"),
        (lambda: keyed("meta").key_stats(0), "meta device"),
    ],
)
def test_bad_arguments(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


@pytest.mark.parametrize("admit_after", [1, 2])
def test_the_map_takes_at_most_24_bytes_a_row(admit_after):
    tables = [ws.Table(10**6, 8), ws.Table(10**6, 8, keys=ws.Keys(admit_after))]
    plain, with_keys = (ws.TableBatchedEmbedding.estimate_memory([each]).device_bytes for each in tables)
    assert 13e6 < with_keys - plain <= 24e6


@pytest.mark.gpu
def test_one_key_a_million_times():
    module = keyed("cuda", admit_after=3, optimizer=ws.optim.SGD(2**-20))
    output = module(*singly("cuda", torch.full((10**6,), -HIGH)))
    output.sum().backward()
    assert module.key_stats(0) == (1, 1, 0, 0) and (output == output[0]).all()
    torch.testing.assert_close(module.read_rows(0, [-HIGH])[0], output[0] - 10**6 / 2**20)


@pytest.mark.gpu
def test_a_hundred_million_rows(much_gpu_memory):
    rows, count, offsets = 10**8, 2**24, torch.arange(0, 2**24 + 1, 64, device="cuda")
    module = keyed("cuda", rows, 4, optimizer=ws.optim.SGD(0.1), on_bad_index="raise")
    for first in range(0, 7 * count, count):
        module(torch.arange(first, first + count, device="cuda") << 36, offsets)
    assert module.key_stats(0) == (rows, 7 * count, 7 * count - rows, 0)
    keys = torch.arange(0, 7 * count, 1001, device="cuda")
    stayed = keys >= 7 * count - rows
    expected = keyed("cuda", len(keys), 4)(*singly("cuda", keys << 36)) * stayed[:, None]
    assert torch.equal(module.read_rows(0, keys << 36), expected)


@pytest.mark.gpu
@pytest.mark.parametrize("location", ["device", "cached"])
def test_a_whole_step_replays_in_a_cuda_graph(location):
    batches = [ids[:12].clone() for ids, _ in itertools.islice(stream("cuda", 2), 20)]
    module, twin = (keyed("cuda", 24, location=location, admit_after=2) for _ in range(2))
    (ids, offsets), graph = singly("cuda", batches[0].clone()), torch.cuda.CUDAGraph()
    with torch.cuda.stream(side := torch.cuda.Stream()):
        train(module, "cuda", batches[0])
    torch.cuda.synchronize()
    with torch.cuda.graph(graph, stream=side):
        module(ids, offsets).sin().sum().backward()
    for batch in batches[1:]:
        ids.copy_(batch)
        graph.replay()
    train(twin, "cuda", batches[0])
    torch.cuda.set_sync_debug_mode("error")
    try:
        for batch in batches[1:]:
            train(twin, "cuda", batch)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    torch.testing.assert_close(module.state_dict(), twin.state_dict(), rtol=0, atol=0)
    assert module.key_stats(0).evictions
