"""update="step" and TableOptimizer, each beside a dense float64 twin that PyTorch's own optimizers train."""

import copy

import pytest
import torch
from torch.utils.checkpoint import checkpoint

import warpsmith as ws
from tbe import oracle, twins
from tbe.support import assert_same, through_a_file
from tbe.twins import COLUMNS, FEATURES, ROWS, RULES, draw
from warpsmith._families.tbe import accumulation


def make(device="cpu", kind="sgd", **options):
    return twins.make(device, kind, **{"update": "step"} | options)


class Pair:
    """Tables under a dense head, twice: ours, and the twin's."""

    def __init__(self, device, kind="sgd", **options):
        self.device, self.module = device, make(device, kind, **options)
        self.head = torch.nn.Parameter(torch.randn(COLUMNS, device=device) / 8)
        self.optimizers = [ws.optim.TableOptimizer(self.module), torch.optim.SGD([self.head], 0.1)]
        self.dense = [each.detach().cpu().double().requires_grad_() for each in self.values()]
        _, twin, settings = RULES[kind]
        self.twins = [twin(self.dense[:-1], 0.1, **settings), torch.optim.SGD(self.dense[-1:], 0.1)]

    def values(self):
        return [*self.module.table_weights(), self.head]

    def loss(self, indices, offsets, weights=None):
        weights = None if weights is None else weights.to(self.device)
        pooled = self.module(indices.to(self.device), offsets.to(self.device), weights)
        return (pooled * self.head).sum(1).tanh().sum()

    def twin_loss(self, indices, offsets, weights=None, limit=None):
        weights = None if weights is None else weights.double()
        pooled = oracle.forward(self.dense[:-1], FEATURES, indices, offsets, "sum", weights)
        if limit:
            pooled.register_hook(lambda grad: grad.clamp(-limit, limit))
        return (pooled @ self.dense[-1]).tanh().sum()

    def backward(self, *batch):
        self.loss(*batch).backward()
        self.twin_loss(*batch).backward()

    def step(self, optimizers=None):
        for optimizer in optimizers or self.optimizers + self.twins:
            optimizer.step()
            optimizer.zero_grad()

    def check(self):
        ours = [each.detach().cpu().double() for each in self.values()]
        torch.testing.assert_close(ours, [each.detach() for each in self.dense], rtol=2e-4, atol=2e-4)


@pytest.mark.parametrize("location", ["device", "cached"])
@pytest.mark.parametrize("kind", RULES)
def test_gradients_accumulate_and_a_scheduler_sets_the_rate(device, kind, location):
    pair = Pair(device, kind, location=location)
    schedulers = [torch.optim.lr_scheduler.ExponentialLR(each[0], 0.5) for each in (pair.optimizers, pair.twins)]
    for passes in (3, 1, 2):
        for number in range(passes):
            indices, offsets = draw(30 + number)
            pair.backward(indices, offsets, torch.rand(len(indices)) if number == 1 else None)
        pair.check()
        pair.step()
        pair.check()
        for scheduler in schedulers:
            scheduler.step()
    assert pair.module.state_dict()["step"] == 3


def test_one_pass_and_a_step_give_the_bits_of_the_fused_update(device):
    stepped, fused = (make(device, "adam", dtype=torch.float16, update=update) for update in ("step", "backward"))
    fused.load_state_dict(stepped.state_dict())
    batch = [each.to(device) for each in draw()]
    for module in (stepped, fused):
        module(*batch).square().sum().backward()
    ws.optim.TableOptimizer(stepped).step()
    assert_same(stepped, fused)


@pytest.mark.parametrize("max_norm", [None, 0.5, 1e6])
@pytest.mark.parametrize("limit", [None, 0.05])
def test_a_grad_scaler_unscales_skips_and_lets_us_clip(device, limit, max_norm):
    pair, scaler = Pair(device, "adam", max_gradient=limit), torch.amp.GradScaler(device.type, 2.0**10)
    for overflows in (False, True, False):
        for batch in (draw(), draw()):
            scaler.scale(pair.loss(*batch) * (torch.inf if overflows else 1)).backward()
            if not overflows:
                pair.twin_loss(*batch, limit=limit).backward()
        if max_norm:
            for optimizer in pair.optimizers:
                scaler.unscale_(optimizer)
            norm = pair.optimizers[0].clip_grad_norm_(max_norm, pair.head)
            exact = torch.nn.utils.clip_grad_norm_(pair.dense, max_norm)
            assert overflows or float(norm) == pytest.approx(float(exact), rel=1e-4)
        for optimizer in pair.optimizers:
            scaler.step(optimizer)
            optimizer.zero_grad()
        scaler.update()
        pair.step(pair.twins)
        pair.check()
    assert (scaler.get_scale(), pair.module.state_dict()["step"]) == (2.0**9, 2)


@pytest.mark.parametrize("side", ["tables", "dense"])
def test_an_overflow_on_one_side_of_a_joint_clip_spoils_neither(device, side):
    pair, scaler = Pair(device, "adam"), torch.amp.GradScaler(device.type, 2.0**10)
    spoiled = pair.head if side == "dense" else pair.module(*(each.to(device) for each in draw()))
    scaler.scale(pair.loss(*draw()) + (spoiled * torch.inf).sum()).backward()
    for optimizer in pair.optimizers:
        scaler.unscale_(optimizer)
    assert not pair.optimizers[0].clip_grad_norm_(1, pair.head).isfinite()
    for optimizer in pair.optimizers:
        scaler.step(optimizer)
    pair.check()
    assert pair.module.state_dict()["step"] == 0


def test_clipping_reaches_only_the_passes_before_it(device):
    pair = Pair(device)
    for _ in range(2):
        pair.backward(*draw())
        norm = pair.optimizers[0].clip_grad_norm_(0.5, [pair.head])
        assert float(norm) == pytest.approx(float(torch.nn.utils.clip_grad_norm_(pair.dense, 0.5)), rel=1e-4)
    pair.backward(*draw())
    pair.step()
    pair.check()


@pytest.mark.parametrize("use_reentrant", [False, True])
def test_activation_checkpointing(device, use_reentrant):
    pair, batches = Pair(device, "adagrad"), [draw(), draw()]
    weights = [torch.rand(len(indices), requires_grad=True) for indices, _ in batches]
    twins = [each.detach().clone().requires_grad_() for each in weights]
    losses = [checkpoint(pair.loss, *b, w, use_reentrant=use_reentrant) for b, w in zip(batches, weights, strict=True)]
    sum(losses).backward()
    sum(pair.twin_loss(*b, w) for b, w in zip(batches, twins, strict=True)).backward()
    pair.step()
    pair.check()
    torch.testing.assert_close([each.grad for each in weights], [each.grad for each in twins], rtol=1e-3, atol=1e-4)


def test_a_compiled_module_accumulates_too(device):
    torch.compiler.reset()
    pair = Pair(device, "adagrad")
    pair.module.compile(fullgraph=True, dynamic=True)
    for _ in range(2):
        pair.backward(*draw())
    pair.step()
    pair.check()


@pytest.mark.parametrize("owner", ["optimizer", "module", "model in place", "model after a dense step", "by hand"])
def test_zero_grad_forgets_the_passes_before_it(owner):
    pair = Pair("cpu")
    pair.loss(*draw()).backward()
    pair.head.grad = None
    if owner == "model after a dense step":
        torch.optim.SGD(pair.module.parameters()).step()
    if owner == "by hand":
        next(pair.module.parameters()).grad = None
    else:
        owners = {"optimizer": pair.optimizers[0], "module": pair.module}
        owners.get(owner, torch.nn.Sequential(pair.module)).zero_grad(set_to_none=owner != "model in place")
    pair.backward(*draw())
    pair.step()
    pair.step()
    pair.check()
    assert pair.module.state_dict()["step"] == 1


def test_a_dense_optimizer_that_has_all_parameters_may_go_first():
    pair = Pair("cpu")
    pair.optimizers = [torch.optim.SGD([pair.head, *pair.module.parameters()], 0.1), pair.optimizers[0]]
    for _ in range(2):
        pair.backward(*draw())
        pair.step()
    pair.check()


def test_a_fused_dense_optimizer_may_go_first_too():
    module, twin = make(), make()
    twin.load_state_dict(module.state_dict())
    batch, dense = draw(), torch.optim.Adam(module.parameters(), fused=True)
    for each in (module, twin):
        each(*batch).sum().backward()
        dense.step()
        dense.zero_grad()
        ws.optim.TableOptimizer(each).step()
    assert_same(module, twin)


def test_a_gradient_buffer_may_be_reused_for_the_next_pass_but_not_before_the_step(monkeypatch):
    monkeypatch.setattr(accumulation, "MOST_BYTES_TO_COPY", 0)
    pair, buffer = Pair("cpu"), torch.empty(30, COLUMNS)
    for batch in (draw(), draw()):
        output = pair.module(*batch)
        output.backward(buffer.normal_())
        oracle.forward(pair.dense[:-1], FEATURES, *batch, "sum").backward(buffer.double())
    pair.step()
    pair.check()
    pair.module(*draw()).backward(buffer)
    buffer.zero_()
    with pytest.raises(RuntimeError, match="changed in place between backward"):
        pair.step()


def test_a_compiled_train_step_may_hold_the_optimizers():
    def train(*batch):
        pair.loss(*batch).backward()
        pair.optimizers[0].clip_grad_norm_(0.5, pair.head)
        pair.step(pair.optimizers)

    torch.compiler.reset()
    pair, batch, compiled = Pair("cpu"), draw(), torch.compile(train, backend="aot_eager")
    for _ in range(2):
        compiled(*batch)
        pair.twin_loss(*batch).backward()
        torch.nn.utils.clip_grad_norm_(pair.dense, 0.5)
        pair.step(pair.twins)
    pair.check()


def test_each_module_has_a_group_whose_rate_is_saved():
    model = torch.nn.ModuleList([make(), make(kind="adam"), make(update="backward")])
    optimizer = ws.optim.TableOptimizer(model)
    model[1].set_learning_rate(0.25)
    resumed = ws.optim.TableOptimizer(list(copy.deepcopy(model)[:2]))
    optimizer.param_groups[0]["lr"] = 0.5
    resumed.load_state_dict(through_a_file(optimizer.state_dict()))
    assert [group["lr"] for group in resumed.param_groups] == [0.5, 0.25]


def test_a_pickled_optimizer_steps_its_own_copy_of_the_module():
    module, batch = make(), draw()
    pairs = [(module, ws.optim.TableOptimizer(module))]
    for each, optimizer in [*pairs, twin := through_a_file(pairs[0])]:
        each(*batch).sum().backward()
        optimizer.step()
    assert_same(module, twin[0])
    assert module.state_dict()["step"] == 1


@pytest.mark.gpu
def test_a_whole_step_replays_in_a_graph():
    pair, graph = Pair("cuda", "adagrad"), torch.cuda.CUDAGraph()
    indices, offsets = (each.cuda() for each in draw())
    with torch.cuda.graph(graph):
        pair.loss(indices, offsets).backward()
        pair.optimizers[0].clip_grad_norm_(0.5, pair.head)
        pair.step(pair.optimizers)
    for _ in range(3):
        indices.random_(ROWS[0])
        graph.replay()
        pair.twin_loss(indices.cpu(), offsets.cpu()).backward()
        torch.nn.utils.clip_grad_norm_(pair.dense, 0.5)
        pair.step(pair.twins)
        pair.check()


@pytest.mark.parametrize("update", ["step", "auto"])
def test_a_scaler_and_clipping_count_the_tables_once_if_two_optimizers_hold_them(update):
    pair, scaler, batch = Pair("cpu", update=update), torch.amp.GradScaler("cpu", 2.0**10), draw()
    parameters = [pair.head, *pair.module.parameters()]
    pair.optimizers[1] = torch.optim.SGD(parameters, 0.1)
    scaler.scale(pair.loss(*batch)).backward()
    pair.twin_loss(*batch).backward()
    for optimizer in pair.optimizers:
        scaler.unscale_(optimizer)
    norms = [pair.optimizers[0].clip_grad_norm_(0.5, parameters), torch.nn.utils.clip_grad_norm_(parameters, 0.2)]
    exact = [torch.nn.utils.clip_grad_norm_(pair.dense, limit) for limit in (0.5, 0.2)]
    assert list(map(float, norms)) == pytest.approx(list(map(float, exact)), rel=1e-4)
    for optimizer in reversed(pair.optimizers):
        scaler.step(optimizer)
    pair.step(pair.twins)
    pair.check()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: make(update="later"), ValueError, "update is 'later'"),
        (lambda: make(optimizer=None), ValueError, "optimizer is None"),
        (lambda: ws.optim.TableOptimizer(make(update="backward")), ValueError, "that has update='step'"),
        (lambda: ws.optim.TableOptimizer(make().parameters()), TypeError, "an item of modules"),
        (lambda: ws.optim.TableOptimizer(make()).clip_grad_norm_(-1), ValueError, "max_norm is -1"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
