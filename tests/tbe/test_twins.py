"""By default, a model trains as it would on torch.nn.EmbeddingBag, or is refused before anything changes."""

import copy
import gc
import operator
import random
import weakref

import pytest
import torch
from torch.nn.utils import clip_grad_norm_, clip_grad_value_, parameters_to_vector, vector_to_parameters
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

import warpsmith as ws
from support import run_python
from tbe.support import assert_same, through_a_file
from tbe.twins import COLUMNS, ROWS, RULES, Twins, draw, make

PLACES = ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)]


def each_gradient(change):
    return lambda model: [change(each) for each in model.parameters() if each.grad is not None] and None


def norm_by_hand(model):
    return sum(each.grad.detach().pow(2).sum().cpu() for each in model.parameters() if each.grad is not None) ** 0.5


# What loops do between backward() and step(). Those that return a number must agree on it.
CHANGES = [
    lambda model: clip_grad_norm_(model.parameters(), 0.3),
    lambda model: clip_grad_norm_(model.parameters(), 1e4, foreach=False),
    lambda model: clip_grad_norm_(model.parameters(), 0.1, "inf", foreach=True),
    lambda model: clip_grad_norm_(model.parameters(), 2, 1),
    lambda model: clip_grad_value_(model.parameters(), 0.05),
    lambda model: clip_grad_value_(model.parameters(), 0.02, foreach=False),
    lambda model: torch._foreach_div_([each.grad for each in model.parameters() if each.grad is not None], 3) and None,
    each_gradient(lambda each: each.grad.div_(2)),
    each_gradient(lambda each: each.grad.data.mul_(torch.tensor(0.7))),
    each_gradient(lambda each: setattr(each, "grad", each.grad / 4 + each.grad)),
    each_gradient(lambda each: setattr(each.grad, "data", each.grad.data.clamp(-0.1, 0.1))),
    norm_by_hand,
]
ZEROINGS = [
    lambda model, optimizer: optimizer.zero_grad(),
    lambda model, optimizer: optimizer.zero_grad(set_to_none=False),
    lambda model, optimizer: model.zero_grad(),
    lambda model, optimizer: model.zero_grad(set_to_none=False),
    lambda model, optimizer: [setattr(each, "grad", torch.zeros_like(each)) for each in model.parameters()],
]


def drawn_loop(seed, steps=4, compiles=False):
    def loop(model, optimizer):
        choose, numbers = random.Random(seed), []
        scaler = torch.amp.GradScaler(model.head.device.type, 2.0**10, enabled=choose.random() < 0.5)
        if compiles and isinstance(model.tables, ws.TableBatchedEmbedding):
            model.block = torch.compile(model.block, backend="aot_eager", fullgraph=True, dynamic=True)

        def backward(gain=1.0):
            batches = [draw() for _ in range(choose.choice([1, 1, 2, 3]))]
            loss = model(batches, choose.random() < 0.3, choose.choice([None, None, False, True]))
            scaler.scale(loss * gain).backward()

        def gather():
            if choose.random() < 0.3:  # a batch that the loop then drops
                backward()
                choose.choice(ZEROINGS)(model, optimizer)
            overflows = scaler.is_enabled() and choose.random() < 0.25
            for _ in range(choose.choice([1, 1, 2, 3])):
                backward(torch.inf if overflows else 1.0)
                if not scaler.is_enabled() and choose.random() < 0.2:
                    numbers.append(choose.choice(CHANGES)(model))
            if changes := choose.sample(CHANGES, choose.choice([0, 0, 1, 2])):
                scaler.unscale_(optimizer)
                found = [change(model) for change in changes]
                numbers.extend([] if overflows else found)

        for _ in range(steps):
            if not scaler.is_enabled() and choose.random() < 0.3:
                optimizer.step(gather)
            else:
                gather()
                scaler.step(optimizer)
                scaler.update()
            if scaler.is_enabled() or choose.random() < 0.8:
                choose.choice(ZEROINGS)(model, optimizer)
        return [float(each) for each in (*numbers, scaler.get_scale()) if each is not None]

    return loop


def check_drawn_loop(device, seed, **loop_options):
    choose = random.Random(seed)
    torch.manual_seed(seed)
    rule, location = choose.choice(list(RULES)), choose.choice(["device", "cached", "host"])
    twins = Twins(device, rule, location=location, update=choose.choice(["auto", "auto", "step"]))
    options = choose.choice([{}, {"foreach": True}] + [{"fused": True}] * (rule != "adagrad"))
    ours, theirs = twins.run(drawn_loop(seed, **loop_options), **options)
    assert ours == pytest.approx(theirs, rel=2e-3)


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("place", PLACES)
def test_any_loop_trains_as_its_twin_does(place, seed):
    check_drawn_loop(place, seed)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("place", PLACES)
def test_any_compiled_loop_does(place, seed):
    torch.compiler.reset()
    check_drawn_loop(place, 100 + seed, compiles=True)


def test_the_kernels_clamp_and_measure_the_rows_gradients(kernel_device):
    def loop(model, optimizer):
        model([draw(), draw()]).backward()
        found = [clip_grad_norm_(model.parameters(), 0.5, order) for order in (2, 1, torch.inf)]
        clip_grad_value_(model.parameters(), 0.003)
        model([draw()]).backward()
        optimizer.step()
        return list(map(float, found))

    ours, theirs = Twins(kernel_device).run(loop)
    assert ours == pytest.approx(theirs, rel=1e-3)


@pytest.mark.parametrize("reentrant", [None, False, True])
@pytest.mark.parametrize("compiles", [False, True])
@pytest.mark.parametrize("place", PLACES)
def test_without_a_holder_the_tables_step_once_when_backward_ends(place, compiles, reentrant):
    torch.compiler.reset()
    twins = Twins(place, "adam", location="cached")
    if compiles:
        twins.ours.block = torch.compile(twins.ours.block, backend="aot_eager", fullgraph=True, dynamic=True)
    optimizers = [twins.optimizer_of([twins.ours.head, twins.ours.gain]), twins.optimizer_of(twins.theirs.parameters())]
    for _ in range(2):
        batches = [draw(), draw()]
        for model, optimizer in zip(twins.models, optimizers, strict=True):
            (model(batches, True, reentrant) + model(batches[:1])).backward()
            optimizer.step()
            optimizer.zero_grad()
        twins.check()
    assert twins.ours.tables.state_dict()["step"] == 2


def test_a_backward_pass_inside_another_is_not_the_outermost():
    class Inner(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            with torch.enable_grad():
                ctx.loss = module(*draw()).sum()
            return x.clone()

        @staticmethod
        def backward(ctx, grad):
            ctx.loss.backward()
            return grad

    module = make()
    Inner.apply(Inner.apply(module(*draw()))).sum().backward()
    assert module.state_dict()["step"] == 1


def test_a_backward_pass_that_raises_trains_nothing_then_or_later():
    module, x = make(), torch.ones(1, requires_grad=True)
    twin, batch, early = copy.deepcopy(module), draw(), x * 2
    early.register_hook(lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        (module(*draw()) * early).sum().backward()
    for each in (module, twin):
        each(*batch).sum().backward()
    assert_same(module, twin)


@pytest.mark.parametrize("is_held", [False, True])
def test_one_lookup_and_one_backward_give_the_bits_of_the_fused_update(device, is_held):
    auto, fused = (make(device, "adam", dtype=torch.float16, update=update) for update in ("auto", "backward"))
    fused.load_state_dict(auto.state_dict())
    optimizer = torch.optim.SGD(auto.parameters() if is_held else [torch.zeros(1)])
    batch = [each.to(device) for each in draw()]
    for module in (auto, fused):
        module(*batch).square().sum().backward()
    optimizer.step()
    assert_same(auto, fused)


@pytest.mark.parametrize("compiles", [False, True])
def test_the_gradient_of_sample_weights_has_the_rows_that_its_lookup_saw(device, compiles):
    torch.compiler.reset()
    module, batch = make(device, location="cached"), [each.to(device) for each in draw()]
    call = torch.compile(module, backend="aot_eager", fullgraph=True) if compiles else module
    weights = [torch.ones(len(batch[0]), device=device, requires_grad=True) for _ in range(2)]
    for output in [call(*batch, each) for each in weights]:
        output.square().sum().backward()
    torch.testing.assert_close(weights[1].grad, weights[0].grad, rtol=1e-4, atol=1e-3)


@pytest.mark.parametrize("update", ["auto", "backward", "step"])
@pytest.mark.parametrize("place", PLACES)
def test_a_compiled_lookup_that_the_loss_leaves_out_trains_nothing(place, update):
    def three(first, second):
        return module(*first), module(*second), dense * 2

    torch.compiler.reset()
    eager = module = make(place, "adam", update=update)
    compiled, dense = copy.deepcopy(eager), torch.ones(1, device=place, requires_grad=True)
    offsets = torch.arange(4, device=place)
    batches = [(torch.full((3,), row, device=place), offsets) for row in (1, 2)]
    for module, call in [(eager, three), (compiled, torch.compile(three, fullgraph=True))]:
        optimizer = torch.optim.SGD(module.parameters())
        for used in (1, 2, 0):
            call(*batches)[used].sum().backward()
            optimizer.step()
            optimizer.zero_grad()
    assert_same(eager, compiled)
    assert compiled.state_dict()["step"] == 2


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("backend", ["aot_eager", "inductor"])
def test_tables_that_are_parameters_compile_whole(place, backend):
    def loop(model, optimizer):
        if model is twins.ours:
            model.block = torch.compile(model.block, backend=backend, fullgraph=True, dynamic=True)
        first, second = model.tables.parameters()
        model([draw()]).backward(inputs=[model.head])
        returned = torch.autograd.grad(model([draw(), draw()]), second)[0]
        assert first.grad is second.grad is None
        for thawed, reentrant in [(False, None), (True, False), (True, True)]:
            first.requires_grad_(thawed)
            model([draw(), draw()], weighted=True, reentrant=reentrant).backward()
            assert second.grad.is_sparse == (model is twins.ours)
            optimizer.step()
            optimizer.zero_grad()
        return returned.to_dense().cpu().double()

    torch.compiler.reset()
    torch.testing.assert_close(*(twins := Twins(place, optimizer=None)).run(loop), rtol=1e-4, atol=1e-5)


def test_a_compiled_lookup_notices_that_its_parameters_changed():
    module, (indices, offsets) = make(optimizer=None), draw()
    weights = torch.ones(len(indices), requires_grad=True)
    output = torch.compile(module, backend="aot_eager", fullgraph=True)(indices, offsets, weights)
    with torch.no_grad():
        module.weight_1.mul_(2)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        output.sum().backward()


@pytest.mark.parametrize("place", PLACES)
def test_a_whole_train_step_compiles(place):
    def loop(model, optimizer):
        def train(*batch):
            model([batch]).backward()
            norm = clip_grad_norm_(model.parameters(), 0.3)
            optimizer.step()
            optimizer.zero_grad()
            return norm

        step = torch.compile(train, backend="aot_eager") if model is twins.ours else train
        batch = draw()
        return [float(step(*batch)) for _ in range(3)]

    torch.compiler.reset()
    ours, theirs = (twins := Twins(place, "adam")).run(loop)
    assert ours == pytest.approx(theirs, rel=1e-3)


@pytest.mark.parametrize("compiles", [False, True])
def test_autograd_grad_trains_nothing_until_its_result_is_assigned(compiles):
    def loop(model, optimizer):
        call = torch.compile(model, backend="aot_eager", fullgraph=True) if compiles and model is twins.ours else model
        before, parameters = model.values(), list(model.parameters())
        gradients = torch.autograd.grad(call([draw(), draw()]), parameters)
        torch.testing.assert_close(model.values(), before, rtol=0, atol=0)
        for parameter, gradient in zip(parameters, gradients, strict=True):
            parameter.grad = gradient
        optimizer.step()

    torch.compiler.reset()
    (twins := Twins(rule="adam")).run(loop)


def test_an_optimizer_for_each_parameter_may_step_in_the_backward_pass():
    twins, batch = Twins(), draw()
    for model in twins.models:
        optimizers = {each: twins.optimizer_of([each]) for each in model.parameters()}
        for parameter in optimizers:
            parameter.register_post_accumulate_grad_hook(lambda own, of=optimizers: of[own].step())
        model([batch]).backward()
    twins.check()


def test_an_optimizer_that_calls_its_base_steps_the_tables_once():
    class Logged(torch.optim.SGD):
        def step(self, closure=None):
            return super().step(closure)

    module = make()
    optimizers = [torch.optim.SGD([torch.zeros(1)]), Logged(module.parameters())]
    module(*draw()).sum().backward()
    for optimizer in optimizers:
        optimizer.step()
    assert module.state_dict()["step"] == 1


@pytest.mark.parametrize("duplicate", [copy.deepcopy, through_a_file])
def test_a_copied_optimizer_holds_the_copied_tables(duplicate):
    module = make()
    optimizer, twin = duplicate([torch.optim.Adam(module.parameters()), module])
    twin(*draw()).sum().backward()
    assert_same(twin, module)
    optimizer.step()
    assert (twin.state_dict()["step"], module.state_dict()["step"]) == (1, 0)


def test_so_does_one_that_a_new_process_unpickles_first(tmp_path):
    module = make()
    torch.save([torch.optim.SGD(module.parameters()), module, draw()], tmp_path / "run.pt")
    script = """
import torch
optimizer, module, batch = torch.load("run.pt", weights_only=False)
module(*batch).sum().backward()
print(int(module.step), optimizer.step(), int(module.step))
"""
    assert "0 None 1" in run_python("-c", script, cwd=tmp_path)


def test_a_move_keeps_the_gradient():
    def loop(model, optimizer):
        model([draw()]).backward()
        model.tables._apply(torch.clone)
        optimizer.step()

    Twins(location="cached").run(loop)


def test_nothing_keeps_the_tables_alive():
    gc.disable()
    try:
        module = make(location="cached")
        optimizer, own = torch.optim.Adam(module.parameters()), ws.optim.TableOptimizer(module)
        module(*draw()).sum().backward()
        own.step()
        storage = weakref.ref(module._storage)
        del module, own
        assert storage() is None and optimizer.param_groups
    finally:
        gc.enable()


@pytest.mark.parametrize("reentrant", [None, True])
@pytest.mark.parametrize("update", ["auto", "backward"])
@pytest.mark.parametrize("place", PLACES)
def test_a_scaled_loss_is_refused_where_the_step_cannot_wait(place, update, reentrant):
    model, scaler = Twins(place, update=update).ours, torch.amp.GradScaler(place)
    optimizer = torch.optim.SGD(model.parameters() if update == "backward" else [model.head])
    before = model.values()
    with pytest.raises(RuntimeError, match="a GradScaler has scaled this loss"):
        scaler.scale(model([draw()], reentrant=reentrant)).backward()
    torch.testing.assert_close(model.values(), before, rtol=0, atol=0)
    model([draw()]).backward()
    assert model.tables.state_dict()["step"] == 1 and optimizer.param_groups


def ema_by_hand(mean, model):
    for old, new in zip(mean.parameters(), model.parameters(), strict=True):
        old.data.mul_(0.9).add_(new.data * 0.1)


def restore_a_shadow(mean, model):
    shadow = [each.detach().clone() for each in mean.parameters()]
    mean(*draw()).sum().backward()
    for parameter, old in zip(mean.parameters(), shadow, strict=True):
        parameter.data = old


@pytest.mark.parametrize(
    "average",
    [
        lambda mean, model: AveragedModel(model).update_parameters(model),
        lambda mean, model: get_ema_multi_avg_fn(0.9)(list(mean.parameters()), list(model.parameters()), None),
        ema_by_hand,
        restore_a_shadow,
        lambda mean, model: vector_to_parameters(parameters_to_vector(mean.parameters()), mean.parameters()),
        lambda mean, model: torch.nn.init.uniform_(*mean.parameters()),
        lambda mean, model: next(mean.parameters()).data.clamp_(-1, 1),
        lambda mean, model: next(mean.parameters()).data.add_(torch.randn(1)),
        lambda mean, model: [setattr(each, "data", each.data / 2) for each in mean.parameters()],
    ],
)
def test_changing_the_parameter_in_place_of_the_rows_is_refused(average):
    with pytest.raises(RuntimeError, match=r"copy or average its table_weights\(\)"):
        average(make(), make())


def test_a_step_by_hand_leaves_the_tables_to_step_themselves():
    module = make()
    module(*draw()).sum().backward()
    for parameter in module.parameters():
        parameter.data = parameter.data - 0.1 * parameter.grad
        parameter.data -= 0.1 * parameter.grad
        parameter.data.add_(parameter.grad, alpha=-0.1)
    module.zero_grad(set_to_none=False)
    assert module.state_dict()["step"] == 1


@pytest.mark.parametrize("change", CHANGES[:9])
def test_a_change_to_the_gradient_after_their_own_step_is_refused(change):
    module, asked_for = make(), make(update="backward")
    for each in (module, asked_for):
        each(*draw()).sum().backward()
    change(asked_for)
    with pytest.raises(RuntimeError, match="comes too late"):
        change(module)


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("compiles", [False, True])
@pytest.mark.parametrize("update", ["auto", "unheld", "backward"])
def test_a_hook_changes_the_sum_of_the_lookups_gradients(place, compiles, update):
    def loop(model, _):
        is_ours = isinstance(model.tables, ws.TableBatchedEmbedding)
        held = [model.head, model.gain] if is_ours and update == "unheld" else model.parameters()
        optimizer = torch.optim.SGD(held, 0.1)
        if compiles and is_ours:
            model.block = torch.compile(model.block, backend="aot_eager", fullgraph=True)
        handles = [each.register_hook(lambda grad: grad.clamp(-0.01, 0.01) * 5) for each in model.parameters()]
        for step in range(3):
            model([draw() for _ in range(1 if update == "backward" else 2)]).backward()
            optimizer.step()
            optimizer.zero_grad()
            for handle in handles if step else ():
                handle.remove()

    twins = Twins(place, update=update.replace("unheld", "auto"))
    twins.optimizer_of = lambda _: None
    torch.compiler.reset()
    twins.run(loop)


MEASURES = [
    lambda grad: grad.abs().max(),
    lambda grad: grad.detach().abs().min(),
    lambda grad: grad.data.abs().sum(),
    lambda grad: grad.amax(0, keepdim=True),
    lambda grad: grad.sum(),
    lambda grad: grad.mean(),
    lambda grad: grad.float().std(),
    lambda grad: grad.cpu().median(),
    lambda grad: (grad * grad).mean().sqrt(),
    lambda grad: (grad - grad.mean()).abs().max(),
    lambda grad: (grad.abs() + 1).log().sum(),
    lambda grad: (grad == 0).sum(),
    lambda grad: (grad > 0).double().mean(),
    lambda grad: grad.count_nonzero(),
    lambda grad: grad.isfinite().all(),
    lambda grad: grad.isnan().any(),
    lambda grad: (1 / grad).isinf().any(),
    lambda grad: torch.where(grad > 0, grad, 0).norm(3),
    lambda grad: grad.double().histc(5, -0.13, 0.21),
    lambda grad: torch.cat([grad.view(-1), torch.ones(3, device=grad.device)]).abs().mean(),
]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("uses", ["no row", "some rows", "every row"])
def test_a_measure_of_the_gradient_is_that_of_the_tables(place, uses):
    def loop(model, optimizer):
        for _ in range(2):
            indices, offsets = draw()
            model([(indices % 5 if uses == "some rows" else indices, offsets)]).backward()
        if uses == "no row":
            optimizer.zero_grad(set_to_none=False)
        grads = [each.grad.flatten() for each in model.tables.parameters()]
        with torch.inference_mode(uses == "some rows"):
            return [each(grads[0] if len(grads) == 1 else torch.cat(grads)).cpu().double() for each in MEASURES]

    torch.testing.assert_close(*Twins(place).run(loop), rtol=1e-4, atol=1e-6)


def test_the_gradient_can_be_logged_and_the_parameter_saved(tmp_path):
    parameter = next((module := make()).parameters())
    optimizer = torch.optim.SGD([parameter])
    module(*draw()).sum().backward()
    assert "TableGradient" in repr(parameter.grad) and f"{parameter.grad.norm():.3f}" != "0.000"
    optimizer.step()
    torch.save(dict(module.named_parameters()), tmp_path / "parameters.pt")
    assert len(torch.load(tmp_path / "parameters.pt")) == 1


@pytest.mark.parametrize("compiles", [False, True])
def test_a_penalty_on_all_parameters_is_refused_unless_it_is_zero(compiles):
    def loss(weight):
        return module(*batch).sum() + weight * sum(each.square().sum() for each in module.parameters())

    torch.compiler.reset()
    module, batch = make(), draw()
    call = torch.compile(loss, backend="aot_eager") if compiles else loss
    with pytest.raises(RuntimeError, match="give the tables' own optimizer a weight_decay"):
        call(0.01).backward()
    call(0).backward()
    assert module.state_dict()["step"] == 1


@pytest.mark.parametrize(
    "misuse",
    [
        lambda parameter: parameter.grad.add_(torch.randn(1)),
        lambda parameter: parameter.grad.sign_(),
        lambda parameter: parameter.grad.cpu().numpy(),
        lambda parameter: parameter.grad.abs().tolist(),
        lambda parameter: parameter.grad.item(),
        lambda parameter: parameter.grad.argmax(),
        lambda parameter: parameter.grad.mul_(parameter.grad.abs() > 1),
        lambda parameter: parameter.grad.abs() * torch.ones(3),
        lambda parameter: torch.cat([parameter.grad, torch.ones(3)])[1:],
        lambda parameter: setattr(parameter, "grad", parameter.grad + 1),
        lambda parameter: parameter.grad.clamp_(min=1),
        lambda parameter: parameter.data.sub_(0.1 * parameter.grad),
        lambda parameter: setattr(parameter, "grad", parameter.grad.tanh()),
        lambda parameter: torch.zeros(1).copy_(parameter.grad),
        lambda parameter: operator.iadd(torch.zeros(1), parameter.grad),
        lambda parameter: operator.isub(parameter.data, parameter.grad),
        lambda parameter: parameter.grad.add_(parameter.data, alpha=0.1),
    ],
)
def test_what_cannot_be_done_to_the_tables_gradient_is_refused_and_changes_nothing(misuse):
    def loop(model, optimizer):
        model([draw()]).backward()
        if isinstance(model.tables, ws.TableBatchedEmbedding):
            with pytest.raises(RuntimeError, match=r"scaled, clamped, zeroed and measured|has none of the rows"):
                misuse(next(model.tables.parameters()))
        optimizer.step()

    Twins().run(loop)


def test_a_holder_that_ascends_is_refused():
    twins = Twins()
    optimizer = torch.optim.SGD(twins.ours.parameters(), maximize=True)
    twins.ours([draw()]).backward()
    with pytest.raises(ValueError, match="negated loss"):
        optimizer.step()
    twins.check()


def test_a_line_search_is_refused():
    module = make()
    with pytest.raises(RuntimeError, match="LBFGS tries several values"):
        torch.optim.LBFGS(module.parameters()).step(lambda: module(*draw()).sum().backward())
    assert module.state_dict()["step"] == 0


def captured(work):
    gc.collect()  # an earlier test's graph would spoil the capture if it were collected during it
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        work()
    return graph


@pytest.mark.gpu
@pytest.mark.parametrize("location", ["device", "cached"])
@pytest.mark.parametrize("part", ["the whole step", "each half", "the backward pass", "a graphed callable"])
def test_a_captured_loop_trains_as_its_twin_does(part, location):
    def loop(model, optimizer):
        is_ours = model is twins.ours
        batches = [[each.to(model.head.device) for each in draw()] for _ in range(2)]
        scaler = torch.amp.GradScaler(
            model.head.device.type, 2.0**10, enabled=part not in ("the whole step", "each half")
        )
        scaler.scale(model.gain)
        if is_ours and part == "a graphed callable":
            model.tables = torch.cuda.make_graphed_callables(model.tables, tuple(batches[0]))
            batches[1] = batches[0] = [each.clone() for each in batches[0]]
        elif part == "a graphed callable":
            batches[1] = batches[0]

        def backward():
            for batch in batches:
                scaler.scale(model([batch])).backward()

        def step():
            scaler.unscale_(optimizer)
            clip_grad_norm_(model.parameters(), 0.3)
            scaler.step(optimizer)
            scaler.update()

        parts = [backward, step]
        if is_ours and part == "the whole step":
            parts = [captured(lambda: (backward(), step())).replay]
        elif is_ours and part == "each half":
            parts = [captured(backward).replay, captured(step).replay]
        elif is_ours and part == "the backward pass":
            parts = [captured(backward).replay, step]
        for _ in range(3):
            for indices, _ in batches:
                indices.copy_(torch.randint(ROWS[0], indices.shape))
            if not is_ours or part == "a graphed callable":
                optimizer.zero_grad()
            for each in parts:
                each()

    (twins := Twins("cuda", location=location)).run(loop)


@pytest.mark.gpu
def test_host_tables_that_are_collected_during_a_capture_leave_it_whole():
    modules, count = [make("cuda", location="cached")], torch.zeros(1, device="cuda")
    pages = weakref.ref(modules[0]._storage.host._pages)
    captured(lambda: (modules.clear(), gc.collect(), count.add_(1))).replay()
    assert count == 1 and pages() is None


@pytest.mark.gpu
def test_a_graph_that_adds_to_another_graphs_gradient_is_refused():
    module, batch = make("cuda"), [each.cuda() for each in draw()]
    optimizer = torch.optim.SGD(module.parameters())
    module(*batch).sum().backward()
    optimizer.zero_grad()
    graph = captured(lambda: module(*batch).sum().backward())
    with pytest.raises(RuntimeError, match="Capture the whole step in one graph"):
        captured(lambda: module(*batch).sum().backward())
    graph.replay()
    optimizer.step()
    assert module.state_dict()["step"] == 1


@pytest.mark.gpu
@pytest.mark.parametrize("captures_step", [False, True])
def test_a_graph_that_adds_to_the_gradient_at_each_replay_is_refused(captures_step):
    module, batch = make("cuda"), [each.cuda() for each in draw()]
    optimizer = torch.optim.SGD(module.parameters())
    module(*batch).sum().backward()
    optimizer.zero_grad(set_to_none=False)
    captured(lambda: module(*batch).sum().backward()).replay()
    with pytest.raises(RuntimeError, match="Capture the whole step in one graph"):
        captured(optimizer.step) if captures_step else optimizer.step()


@pytest.mark.gpu
@pytest.mark.parametrize("is_held", [False, True])
def test_a_lookup_on_another_stream_is_waited_for(is_held):
    module, batch, stream = make("cuda"), [each.cuda() for each in draw()], torch.cuda.Stream()
    twin, grad = copy.deepcopy(module), torch.randn(30, COLUMNS, device="cuda")
    optimizer = torch.optim.SGD(module.parameters() if is_held else [grad])
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        output = module(*batch) * 2
        output.register_hook(lambda _: torch.cuda._sleep(10**8))
    output.backward(grad)
    optimizer.step()
    (twin(*batch) * 2).backward(grad)
    assert_same(module, twin)


@pytest.mark.gpu
def test_compiled_cuda_graphs_train_as_the_twin_does():
    def loop(model, optimizer):
        if model is twins.ours:
            model.block = torch.compile(model.block, mode="reduce-overhead", fullgraph=True)
        batch = draw()
        for _ in range(4):
            model([batch], weighted=True).backward()
            clip_grad_norm_(model.parameters(), 0.3)
            optimizer.step()
            optimizer.zero_grad()

    torch.compiler.reset()
    (twins := Twins("cuda")).run(loop)
