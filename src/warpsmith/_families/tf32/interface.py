"""ws.mm. It is one PyTorch operator, so that compiled code too picks the precision when it runs."""

from typing import Any

import torch
from torch import Tensor

from warpsmith._core.runtime import checks, overrides, staging
from warpsmith._core.runtime.eager import is_plain_call, is_tracked
from warpsmith._core.runtime.execution import Executor
from warpsmith._core.runtime.explain import EXPLAINERS, Explanation, explain_operator
from warpsmith._core.runtime.registration import LIBRARY, define
from warpsmith._families.tf32 import cublas, ieee
from warpsmith._families.tf32.handover import Arguments, handover_on
from warpsmith._families.tf32.precision import check_precision, mm_precision, mode_on
from warpsmith.generated.ops.tf32_mm import OPERATOR as _TF32

_TF32_NAMES = [argument.name for argument in _TF32.arguments]
_run_tf32, _run_tf32_into = _TF32.run, Executor(_TF32).run_into


def mm(
    a: Tensor, b: Tensor, *, bias: Tensor | None = None, precision: str | None = None, out: Tensor | None = None
) -> Tensor:
    """a @ b + bias in float32.

    Args:
        a: [M, K], of any strides.
        b: [K, N], of any strides.
        bias: [N].
        precision: "ieee", "tf32", or "tf32x3" for float32's accuracy from three TF32 products. None follows
            PyTorch's setting. ws.mm_precision says what will run.
        out: Where to write the result.
    """
    if precision is not None:
        check_precision("precision", precision)
    direct = a is not None and b is not None and is_plain_call(a, b, bias) and not is_tracked(a, b, bias)
    if not direct:
        checks.expect("a", a, Tensor)
        checks.expect("b", b, Tensor)
        checks.expect_optional("bias", bias, Tensor)
        checks.check_no_tangent(a, b, bias)
    if out is None:
        result: Tensor = (run_mm if direct else torch.ops.warpsmith.mm.default)(a, b, bias, precision)
        return result
    checks.check_no_grad("out", a, b, bias)
    checks.expect_out("out", out, 1)
    (_run_into if direct and is_plain_call(out) else torch.ops.warpsmith.mm.into)(out, a, b, bias, precision)
    return out


def _tf32_arguments(a: Tensor, b: Tensor, bias: Tensor | None, mode: str) -> Arguments:
    """Those of tf32_mm. A column-major operand is passed as its transpose, without a copy."""
    b_strides = b.stride()
    if a.ndim != 2 or len(b_strides) != 2:
        _check(a, b, bias)
    flip_a, flip_b = not a.is_contiguous() and a.stride()[0] == 1, b_strides[0] == 1
    return a.t() if flip_a else a, b.t() if flip_b else b, bias, flip_a, flip_b, mode


def _check(a: Tensor, b: Tensor, bias: Tensor | None, out: Tensor | None = None) -> tuple[int, int]:
    checks.check_rank("a", a, "[M, K]", exactly=2)
    checks.check_rank("b", b, "[K, N]", exactly=2)
    (m, k), n = a.shape, b.shape[1]
    for name, tensor, shape in [("a", a, (m, k)), ("b", b, (k, n)), ("bias", bias, (n,)), ("out", out, (m, n))]:
        checks.check_tensor(name, tensor, shape, torch.float32, a.device)
    return m, n


def run_mm(a: Tensor, b: Tensor, bias: Tensor | None, precision: str | None, out: Tensor | None = None) -> Tensor:
    device = a.device
    mode = mode_on(device, precision)
    if mode != "ieee":
        arguments, handover = _tf32_arguments(a, b, bias, mode), handover_on(device, overrides.current)
        if handover and handover.reason(arguments):
            if out is not None:
                _check(a, b, bias, out)
                staging.check_writable("out", out, ())
            return cublas.multiply(*arguments, out)
        try:
            if out is None:
                product: Tensor = _run_tf32(*arguments)
                return product
            _run_tf32_into(out, *arguments)
            return out
        except (TypeError, ValueError) as error:
            refusal = error
        _check(a, b, bias, out)  # says it in the caller's terms, in which no operand is transposed
        raise refusal
    check_precision("precision", precision)
    _check(a, b, bias, out)
    with torch.no_grad():
        result = ieee.multiply(a, b, bias)
        if out is None:
            return result
        staging.check_writable("out", out, ())
        return out.copy_(result)


def _run_into(out: Tensor, a: Tensor, b: Tensor, bias: Tensor | None, precision: str | None) -> None:
    run_mm(a, b, bias, precision, out)
    torch.autograd.graph.increment_version(out)


def _fake(a: Tensor, b: Tensor, bias: Tensor | None, precision: str | None) -> Tensor:
    return a.new_empty(_check(a, b, bias))


def _fake_into(out: Tensor, a: Tensor, b: Tensor, bias: Tensor | None, precision: str | None) -> None:
    _check(a, b, bias, out)


def _remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    a, b, _, ctx.precision = inputs
    ctx.save_for_backward(a, b)


def _backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    (a, b), needs = ctx.saved_tensors, ctx.needs_input_grad

    def product(left: Tensor, right: Tensor, like: Tensor) -> Tensor:
        """In the operand's own layout, or autograd would copy it."""
        if like.is_contiguous():
            return mm(left, right, precision=ctx.precision)
        return mm(right.T, left.T, precision=ctx.precision).T

    of_a, of_b = product(grad, b.T, a) if needs[0] else None, product(a.T, grad, b) if needs[1] else None
    return of_a, of_b, grad.sum(0) if needs[2] else None, None


def _explain(
    a: Tensor, b: Tensor, *, bias: Tensor | None = None, precision: str | None = None, out: Tensor | None = None
) -> Explanation:
    _check(checks.expect("a", a, Tensor), checks.expect("b", b, Tensor), bias, out)
    if (mode := mm_precision(a.device, precision)) != "ieee":
        arguments, handover = _tf32_arguments(a, b, bias, mode), handover_on(a.device, overrides.current)
        if not (reason := handover and handover.reason(arguments, may_time=False)):
            return explain_operator("tf32_mm", **dict(zip(_TF32_NAMES, arguments, strict=True)))
        arithmetic = "TF32" if mode == "tf32" else "IEEE"
        reasons = {"backend": reason, "precision": f"which cuBLAS serves in {arithmetic} arithmetic"}
        return Explanation("mm", "cublas", None, None, {"precision": mode}, reasons)
    reasons = {
        "backend": "an IEEE product is PyTorch's own",
        "precision": f"for a request of {precision} on {a.device}",
    }
    return Explanation("mm", "torch", None, None, {"precision": mode}, reasons)


_PARAMETERS = ["Tensor a", "Tensor b", "Tensor? bias", "str? precision"]
define("mm", _PARAMETERS, ["Tensor"], run_mm, _fake, differentiable=True)
define("mm.into", ["Tensor(out!) out", *_PARAMETERS], [], _run_into, _fake_into)
torch.library.register_autograd("warpsmith::mm", _backward, setup_context=_remember, lib=LIBRARY)
EXPLAINERS["mm"] = _explain
