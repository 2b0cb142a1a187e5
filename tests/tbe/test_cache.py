"""Tables in host memory, with and without the cache. The oracle is the same module with its tables on the device."""

import copy
import gc
import random
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch

import warpsmith as ws
from support import declared, run_python
from tbe import oracle
from tbe.support import OPTIMIZERS, through_a_file
from warpsmith._families.tbe import memory
from warpsmith.generated.ops import tbe_fill
from warpsmith.generated.shared.tbe import Batch

POLICIES = declared("tbe_fill", "cache_policy")
SHAPES, FEATURES = [(300, 12), (40, 37), (500, 8)], [0, 1, 2, 0]


def make(device, locations, shapes=SHAPES, **options):
    torch.manual_seed(3)
    tables = [ws.Table(*shape, location) for shape, location in zip(shapes, locations, strict=True)]
    return ws.TableBatchedEmbedding(tables, device=device, **options)


def one_table(device, rows=1000, **options):
    return make(device, ["cached"], [(rows, 4)], **options)


def each_alone(ids, device):
    ids = torch.as_tensor(list(ids), device=device)
    return ids, torch.arange(len(ids) + 1, device=device)


def identical(*values):
    for other in values[1:]:
        torch.testing.assert_close(other, values[0], rtol=0, atol=0, check_device=False)


class Machine:
    """Does the same random things to modules that differ only in placement. Results are compared at the end, so
    that nothing makes a GPU's streams wait for each other."""

    def __init__(self, seed, device, scale=1):
        self.random, self.device, self.scale = random.Random(seed), device, scale
        pooling = self.random.choice(["sum", "mean", "none"])
        self.shapes = [(rows * scale, 10 if pooling == "none" else dim) for rows, dim in SHAPES]
        self.options = {
            "feature_table_map": FEATURES,
            "pooling": pooling,
            "optimizer": OPTIMIZERS[seed % len(OPTIMIZERS)],
            "dtype": [torch.float32, torch.float32, torch.float16][seed % 3],
            "on_bad_index": "ignore",
        }
        self.modules = [self.build(kind) for kind in ("device", "host", "cached", "any")]
        self.upcoming, self.pending, self.results = [], [], []
        self.streams = [torch.cuda.current_stream(), torch.cuda.Stream()] if device.type == "cuda" else [None]

    def build(self, kind):
        locations = [self.random.choice(["device", "host", "cached"]) if kind == "any" else kind for _ in SHAPES]
        cache = {"cache_rows": self.random.choice([1, 64, 200, 10**6]) * self.scale}
        cache["cache_policy"] = self.random.choice(POLICIES)
        return make(self.device, locations, self.shapes, **self.options, **cache)

    def new_batch(self):
        torch.manual_seed(self.random.getrandbits(32))
        rows = [self.shapes[table][0] for table in FEATURES]
        indices, offsets = oracle.random_batch(rows, self.random.choice([0, 2, 25]) * self.scale, 5, self.coin())
        if len(indices) and self.coin(0.2):
            indices[self.random.randrange(len(indices))] = self.random.choice([-1, 10**7])
        for _ in range(3 if self.coin(0.15) else 0):
            offsets[self.random.randrange(len(offsets))] = self.random.randint(-1, len(indices) + 1)
        if self.device.type == "cuda":  # an ordinary copy would wait for the stream
            indices, offsets = indices.pin_memory(), offsets.pin_memory()
        return indices.to(self.device, non_blocking=True), offsets.to(self.device, non_blocking=True)

    def coin(self, chance=0.5):
        return self.random.random() < chance

    def prefetch(self):
        self.upcoming.append(batch := self.new_batch())
        with torch.cuda.stream(self.random.choice(self.streams)):
            for module in self.modules:
                module.prefetch(*batch)

    def forward(self):
        batch = self.upcoming.pop(0) if self.upcoming and self.coin(0.8) else self.new_batch()
        scales = torch.rand(len(batch[0]), device=self.device) if self.coin() else None
        weights = [None if scales is None else scales.clone().requires_grad_() for _ in self.modules]
        outputs = [module(*batch, each) for module, each in zip(self.modules, weights, strict=True)]
        self.pending.append((outputs, weights))
        self.results.append([output.detach() for output in outputs])

    def backward(self):
        if self.pending:
            outputs, weights = self.pending.pop(self.random.randrange(len(self.pending)))
            grad = torch.randn_like(outputs[0])
            for output in outputs:
                output.backward(grad)
            self.results.append([None if each is None else each.grad for each in weights])

    def spoil_a_hint(self):
        if self.upcoming:
            self.upcoming[0][0].data.add_(1)

    def flush(self):
        self.random.choice(self.modules).flush()

    def save_and_load(self):
        for source, target in zip(self.random.sample(self.modules, 4), self.modules, strict=True):
            target.load_state_dict(through_a_file(source.state_dict()))

    def replace(self):
        self.pending, old = [], self.modules[3]
        self.modules[3] = self.build("any")
        self.modules[3].load_state_dict(old.state_dict())

    def write(self):
        for module in self.modules:
            module.table_weights()[0][:3] = 0.5

    def run(self, steps):
        common = [self.prefetch, self.forward, self.backward]
        rare = [self.spoil_a_hint, self.flush, self.save_and_load, self.replace, self.write]
        for _ in range(steps):
            self.random.choice(rare if self.coin(0.12) else common)()
        for results in [*self.results, [module.state_dict() for module in self.modules]]:
            identical(*results)
        assert self.modules[2].cache_stats().misses


@pytest.mark.parametrize("seed", range(14))
def test_no_sequence_of_calls_lets_placement_change_a_bit(device, seed):
    Machine(seed, device).run(50)


@pytest.mark.gpu
@pytest.mark.parametrize("seed", range(7))
def test_nor_does_it_when_fetches_are_long_enough_to_race(seed):
    Machine(seed, torch.device("cuda"), scale=300).run(120)


def test_a_long_list_of_misses(device):
    modules = [make(device, [location], [(300_000, 4)], cache_rows=6000) for location in ("device", "cached")]
    for _ in range(2):
        batch = each_alone(torch.randint(300_000, (9000,)), device)
        outputs = [module(*batch) for module in modules]
        identical(*outputs)
        torch.autograd.backward(outputs, [torch.randn_like(outputs[0])] * 2)
    assert modules[1].cache_stats().write_backs > 4096
    identical(*(module.state_dict() for module in modules))


def test_the_counters(device):
    module = one_table(device, cache_rows=32)
    module(*each_alone([*range(20), 3, 3], device)).sum().backward()
    assert module.cache_stats() == (0, 20, 0, 0, 0)
    module(*each_alone(range(15, 30), device))
    assert module.cache_stats() == (5, 30, 0, 0, 0)
    module(*each_alone(range(100, 140), device))
    assert module.cache_stats() == ws.CacheStats(hits=5, misses=70, no_slot=8, evictions=30, write_backs=20)
    module.flush()
    assert (module.cache_stats().write_backs, module.cache_stats().hit_rate) == (20, 5 / 75)


def test_a_prefetch_takes_the_misses_of_its_batch_and_spares_the_batch_before(device):
    module, now, later = (
        one_table(device, cache_rows=32),
        each_alone(range(20), device),
        each_alone(range(15, 40), device),
    )
    module(*now)
    module.prefetch(*later)
    assert module.cache_stats() == (0, 32, 0, 0, 0)
    module(*later)
    assert module.cache_stats() == (5, 40, 0, 8, 0)


def test_a_prefetch_two_batches_ahead_starts_after_the_next_lookup(device):
    module, batches = one_table(device, cache_fraction=1), [each_alone(range(i, i + 10), device) for i in (0, 10, 20)]
    module.prefetch(*batches[0])
    for index in (0, 1):
        module.prefetch(*batches[index + 1])
        assert module.cache_stats().misses == 10 * index + 10
        module(*batches[index])
        assert module.cache_stats().misses == 10 * index + 20


@pytest.mark.parametrize(("policy", "hits"), [("lfu", 16), ("lru", 0)])
def test_a_scan_evicts_popular_rows_only_under_lru(device, policy, hits):
    module = one_table(device, cache_rows=32, cache_policy=policy)
    for ids in [range(16)] * 8 + [range(first, first + 16) for first in (100, 200, 300)]:
        module(*each_alone(ids, device))
    before = module.cache_stats().hits
    module(*each_alone(range(16), device))
    assert module.cache_stats().hits - before == hits


@pytest.mark.parametrize(("options", "stride"), [({"cache_fraction": 1}, 1), ({"cache_rows": 512}, 16)])
def test_rows_spread_over_the_sets(device, options, stride):
    module = one_table(device, rows=4096, **options)
    module(*each_alone(range(0, 4096, stride), device))
    assert module.cache_stats().no_slot == 0


@pytest.mark.parametrize(
    ("ids", "offsets", "pooling", "rate"),
    [
        ([1, 2, 3], [0, 2, 3], "sum", "all"),
        ([1, 2, 3], [0, 2, 3], "none", "mixed"),
        ([1, 2, 3], [0, 3, 3], "none", "all"),
        ([1, -2, 3], [0, 2, 3], "sum", "mixed"),
        (list(range(40)), [0, 40, 40], "sum", "mixed"),
        ([1, 2, 3], [0, 0, 3], "sum", "none"),
        ([1, 2, 3], [0, 3, 2], "sum", "none"),
    ],
)
def test_the_hit_rate_and_that_forcing_any_changes_no_result(device, ids, offsets, pooling, rate):
    options = {"shapes": [(50, 4)] * 2, "pooling": pooling, "cache_rows": 32, "on_bad_index": "ignore"}
    plain, cached = (make(device, [location, "device"], **options) for location in ("device", "cached"))
    batch, rates = [torch.tensor(each, device=device) for each in (ids, offsets)], ["none", "mixed", "all"]
    assert rates[tbe_fill(*cached._passes.operands, Batch(*batch, pooling), "lfu", False)[1].item()] == rate
    for forced in rates:
        with ws.force_variant(cache_hit_rate=forced):
            outputs = [module(*batch) for module in (plain, cached)]
        identical(*outputs)
        sum(outputs).sum().backward()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, through_a_file, lambda module: copy.deepcopy(module).cpu()])
def test_a_copy_has_the_rows_that_were_only_in_the_cache(device, duplicate):
    modules = [make(device, [location], [(50, 6)], optimizer=OPTIMIZERS[4]) for location in ("device", "cached")]
    for _ in range(2):
        for module in modules:
            module(*each_alone([1, 7], device)).sum().backward()
        originals, modules = modules, [duplicate(module).to(device) for module in modules]
    originals[1].reset_parameters()
    identical(*(module.state_dict() for module in modules))


def test_views_of_host_tables_are_on_the_cpu_and_current(device):
    module = make("meta", ["cached", "host", "device"], optimizer=ws.optim.Adagrad(1)).to_empty(device=device)
    assert [table.device.type for table in module.table_weights()] == ["cpu", "cpu", device.type]
    module.table_weights()[0].zero_()
    for step, read in enumerate([lambda: module.weight_0, lambda: module.optimizer_states()[0]["s"]]):
        module(*each_alone([2, 2, 2], device)).sum().backward()
        assert read()[2].unique().tolist() == [[-1], [2]][step]
    module(*each_alone([2, 2, 2], device)).sum().backward()
    module.reset_parameters()
    assert torch.equal(module(*each_alone([2, 2, 2], device))[0, :12].cpu(), module.table_weights()[0][2])


@pytest.mark.parametrize("backend", ["inductor", "aot_eager"])
def test_a_compiled_module_trains_between_prefetches(device, backend):
    torch.compiler.reset()
    modules = [make(device, [location] * 3, cache_rows=32) for location in ("device", "cached")]
    compiled = torch.compile(modules[1], fullgraph=True, backend=backend)
    for _ in range(3):
        batch = [tensor.to(device) for tensor in oracle.random_batch([300, 40, 500], 8, 4)]
        weights = [torch.ones(len(batch[0]), device=device, requires_grad=True) for _ in modules]
        compiled.prefetch(*batch)
        for module, each in zip([modules[0], compiled], weights, strict=True):
            (module(*batch, each) * 2).sum().backward()
        identical(*(each.grad for each in weights))
    identical(*(module.state_dict() for module in modules))


@pytest.mark.gpu
def test_a_graph_replays_a_cached_step_between_prefetches():
    eager, graphed = (make("cuda", [location], [(50_000, 64)], cache_rows=3000) for location in ("device", "cached"))
    batch, graph = each_alone(range(4000), "cuda"), torch.cuda.CUDAGraph()
    graphed.prefetch(*batch)
    with torch.cuda.graph(graph):
        graphed(*batch).square().sum().backward()
    for _ in range(5):
        batch[0].random_(50_000)
        graphed.prefetch(*batch)
        graph.replay()
        eager(*batch).square().sum().backward()
    identical(eager.state_dict(), graphed.state_dict())


@pytest.mark.gpu
def test_a_step_with_a_prefetch_never_makes_the_host_wait():
    module, batches = one_table("cuda"), [each_alone(range(first, first + 99), "cuda") for first in (0, 500)]
    for stall in (0, 2_000_000_000):  # the first round builds the kernels
        torch.cuda._sleep(stall)
        stalled = torch.cuda.current_stream().record_event()
        output = module(*batches[0])
        module.prefetch(*batches[1])
        output.sum().backward()
    assert not stalled.query()


def test_unpooled_offsets_that_go_back_never_give_another_tables_row(device):
    batch = torch.arange(4, device=device), torch.tensor([0, 3, 2, 4, 4], device=device)
    options = {"pooling": "none", "on_bad_index": "ignore"}
    identical(*(make(device, [where] * 4, [(20, 4)] * 4, **options)(*batch) for where in ("device", "cached")))


def test_threads_take_turns_at_the_cache(device):
    module, expected = one_table(device, cache_rows=32), make(device, ["device"], [(1000, 4)]).table_weights()[0]

    def look_up(first):
        with torch.no_grad():
            return all(
                torch.equal(module(*each_alone(range(first, first + 30), device)), expected[first : first + 30])
                for _ in range(15)
            )

    with ThreadPoolExecutor(2) as pool:
        assert all(pool.map(look_up, [0, 500]))


def test_prefetching_helps_when_the_lookup_gets_a_copy(device):
    module = one_table(device, cache_rows=1000)
    for step in range(1, 6):
        indices, offsets = each_alone(range(10 * step, 10 * step + 10), device)
        module.prefetch(indices, offsets)
        assert module.cache_stats().misses == 10 * step
        module(indices.clone(), offsets)


def test_sharing_a_view_with_another_process_leaves_the_table_in_place(device):
    module, batch = one_table(device), each_alone([3], device)
    module.table_weights()[0].share_memory_()
    module.table_weights()[0][3] = 7
    module(*batch).sum().backward()
    identical(module.table_weights()[0][3], torch.full((4,), 6.99))


def resident_bytes():
    return 1024 * int(re.search(r"VmRSS:\s+(\d+)", Path("/proc/self/status").read_text())[1])


@pytest.mark.parametrize("where", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_a_host_table_takes_its_own_size_and_gives_it_back(where):
    size = 9 * 2**27
    make(where, ["host"], [(8, 128)])
    gc.collect()
    if where == "cuda":
        torch.cuda.reset_peak_memory_stats()
    before, on_gpu = resident_bytes(), torch.cuda.max_memory_allocated() if where == "cuda" else 0
    module = make(where, ["host"], [(size // 512, 128)])
    assert abs(resident_bytes() - before - size) < 2**25
    if where == "cuda":
        assert module.table_weights()[0].is_pinned()
        assert torch.cuda.max_memory_allocated() - on_gpu < 2**20
    del module
    assert resident_bytes() - before < 2**25


def test_the_estimate_counts_tables_states_and_the_cache():
    tables = [ws.Table(10**9, 64, "cached"), ws.Table(10**8, 30, "host"), ws.Table(10**7, 16)]
    need = ws.TableBatchedEmbedding.estimate_memory(
        tables, dtype=torch.float16, optimizer=ws.optim.PartialRowwiseAdam(), cache_fraction=0.01
    )
    assert need.host_bytes == (10**9 * 64 + 10**8 * 30) * (2 + 4)
    assert 0 < need.device_bytes - (10**7 * 16 * 6 + 10**7 * (64 * 6 + 8) + 111 * 10**7 * 4) < 1000
    assert str(need) == "8.68 GiB of device memory and 374.39 GiB of host memory"


@pytest.mark.parametrize("where", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
@pytest.mark.parametrize("location", ["device", "host"])
def test_what_does_not_fit_is_refused_with_the_figures(where, location):
    with pytest.raises(torch.OutOfMemoryError, match=rf"65,536.00 GiB of {location} memory.* (are free|at most)"):
        make(where, [location], [(2**32 - 2, 4096)])


@pytest.fixture
def reports(tmp_path, monkeypatch):
    """The host has 1 GiB, all of it free, and this process is in a nested cgroup."""
    (tmp_path / "meminfo").write_text(f"MemTotal: {2**20} kB\nMemAvailable: {2**20} kB\nSwapTotal: 0 kB\n")
    (tmp_path / "cgroup").write_text("0::/jobs/ours\n")
    (tmp_path / "jobs/ours").mkdir(parents=True)
    (tmp_path / "jobs/ours/memory.max").write_text("max\n")
    for name, path in {"_CGROUP": "", "_MEMINFO": "meminfo", "_OWN_GROUPS": "cgroup"}.items():
        monkeypatch.setattr(memory, name, tmp_path / path)
    return tmp_path


@pytest.mark.parametrize("level", ["", "jobs", "jobs/ours"])
def test_the_limit_of_any_cgroup_above_us_counts(reports, level):
    (reports / level / "memory.max").write_text(f"{5 * 2**20}\n")
    with pytest.raises(torch.OutOfMemoryError, match=r"8.00 MiB of host memory.* 5.00 MiB at most"):
        make("cpu", ["host"], [(2**16, 32)])


@pytest.mark.parametrize("where", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_a_low_report_of_free_memory_forbids_nothing(reports, monkeypatch, where):
    (reports / "meminfo").write_text(f"MemTotal: {2**20} kB\nMemAvailable: 1024 kB\n")
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda *_: (0, 0))
    with pytest.warns(UserWarning, match="reports only 1.00 MiB free"):
        module = make(where, ["host", "device"], [(2**16, 32), (2**20, 32)])
    assert module.table_weights()[1].any()


@pytest.mark.gpu
def test_a_cached_table_trains_under_the_asynchronous_allocator():
    script = """
import torch, warpsmith as ws
module = ws.TableBatchedEmbedding([ws.Table(999, 8, "cached")], optimizer=ws.optim.Adagrad(1.0), device="cuda")
ids, before = torch.arange(9, device="cuda"), module.table_weights()[0].clone()
module.prefetch(ids, ids)
module(ids, ids).sum().backward()
torch.testing.assert_close(module.table_weights()[0][:8], before[:8] - 1)
"""
    run_python("-c", script, PYTORCH_CUDA_ALLOC_CONF="backend:cudaMallocAsync")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: one_table("cpu", cache_fraction=1.5), ValueError, "cache_fraction is 1.5"),
        (lambda: one_table("cpu", cache_rows=-1), ValueError, "cache_rows is -1"),
        (lambda: one_table("cpu", cache_policy="fifo"), ValueError, "cache_policy is fifo"),
        (lambda: one_table("cpu", optimizer=None), ValueError, "only device tables are parameters"),
        (lambda: one_table("cpu").share_memory(), ValueError, "no others can be shared"),
        (lambda: one_table("cpu").prefetch([1], torch.tensor([0, 1])), TypeError, "indices is of type list"),
        (lambda: one_table("cpu")(torch.tensor([1]), None), TypeError, "offsets is of type NoneType"),
        (lambda: one_table("cpu")(torch.tensor([1]).to_sparse(), torch.tensor([0, 1])), TypeError, "sparse"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_cache_of_no_rows_leaves_the_tables_on_the_host(device):
    module = one_table(device, cache_rows=0)
    assert torch.equal(module(*each_alone([5], device))[0].cpu(), module.table_weights()[0][5])
    assert not any(module.cache_stats())
