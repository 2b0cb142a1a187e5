"""All three kinds of layer under PyTorch's tools for training."""

import pytest
import torch
from torch.utils.checkpoint import checkpoint

from distributed.ranks import checks_in, runner_of
from linear.support import BF16, FP16
from training.model import Model, batch, check_against_twin, gradients_of

each_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])


def step(model, run, x, ids, dtype=BF16):
    model.zero_grad()
    with torch.autocast(x.device.type, dtype):
        loss = run(x, ids)
    loss.backward()
    return gradients_of(model)


@each_device
def test_autocast_and_both_kinds_of_activation_checkpointing(device):
    model, (x, ids) = Model().to(device), batch(device=device)
    plain = step(model, model, x.requires_grad_(), ids)
    check_against_twin(plain, model.twin(), x, ids)
    for reentrant in (False, True):
        again = step(model, lambda *given, kind=reentrant: checkpoint(model, *given, use_reentrant=kind), x, ids)
        assert all(torch.equal(again[name], each) for name, each in plain.items())


@each_device
def test_a_grad_scaler_skips_steps_until_nothing_overflows(device):
    model, (x, ids) = Model().to(device), batch(device=device)
    scaler = torch.amp.GradScaler(device, init_scale=2.0**34, backoff_factor=2**-6)
    optimizer, twin, skipped = torch.optim.SGD(model.parameters(), 0.1), model.twin(), 0
    while torch.equal(model.first.weight.double(), twin.first.weight) and skipped < 6:
        gradients = step(model, lambda *given: scaler.scale(model(*given)), x, ids, FP16)
        scaler.step(optimizer)
        scaler.update()
        skipped += 1
    assert 1 < skipped < 6
    check_against_twin(gradients, twin, x, ids)


@each_device
@pytest.mark.slow
def test_compiled_whole_for_any_number_of_tokens(device):
    torch.compiler.reset()
    model = Model().to(device)
    compiled = torch.compile(model, fullgraph=True, backend="inductor" if device == "cuda" else "aot_eager")
    for tokens in (48, 37):
        x, ids = batch(tokens, device)
        check_against_twin(step(model, compiled, x, ids), model.twin(), x, ids)
    with torch.compiler.set_stance("fail_on_recompile"):
        step(model, compiled, *batch(21, device))


@pytest.mark.slow
@pytest.mark.parametrize("strict", [False, True])
def test_an_exported_layer_gives_the_same_result_and_refuses_a_gradient(strict):
    model, (x, ids) = Model().bfloat16(), batch()
    x = x.bfloat16().requires_grad_()
    for layer, arguments in [(model.first, (x,)), (model.experts, (x, ids)), (model.frozen[0], (x,))]:
        y = torch.export.export(layer, arguments, strict=strict).module()(*arguments)
        assert torch.equal(y, layer(*arguments))
        with pytest.raises(RuntimeError, match="have no gradient"):
            (y + x).sum().backward()


@pytest.mark.slow
def test_on_two_gloo_ranks():
    with runner_of("training_checks") as run:
        for check in checks_in("training_checks"):
            run(check, 2)
