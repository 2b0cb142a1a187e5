"""ws.mm. It is one PyTorch operator, so that compiled code too picks the precision when it runs."""

from typing import Any

import torch
from torch import Tensor
from torch.compiler import is_compiling, is_dynamo_compiling

from warpsmith._core.runtime import checks
from warpsmith._core.runtime.eager import is_plain_call, is_tracked
from warpsmith._core.runtime.explain import EXPLAINERS, Explanation, explain_operator
from warpsmith._core.runtime.registration import LIBRARY, define
from warpsmith._core.torch_private import call_without_mode, has_only_default_device_mode
from warpsmith._families.tf32 import cublas
from warpsmith._families.tf32.precision import check_precision, mm_precision
from warpsmith._families.tf32.routing import Router, check_operands, reason_for_cublas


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
    if out is None and not is_dynamo_compiling():
        return ROUTER.call(a, b, bias, precision)
    return _interpret(a, b, bias, precision, out)


def _interpret(a: Tensor, b: Tensor, bias: Tensor | None, precision: str | None, out: Tensor | None = None) -> Tensor:
    if out is None and not is_compiling() and has_only_default_device_mode():
        return call_without_mode(ROUTER.call, a, b, bias, precision)
    check_precision("precision", precision)
    checks.expect("a", a, Tensor)
    checks.expect("b", b, Tensor)
    checks.expect_optional("bias", bias, Tensor)
    checks.check_no_tangent(a, b, bias)
    is_direct = is_plain_call(a, b, bias) and not is_tracked(a, b, bias)
    if out is None:
        result: Tensor = (_run if is_direct else torch.ops.warpsmith.mm.default)(a, b, bias, precision)
        return result
    checks.check_no_grad("out", a, b, bias)
    checks.expect_out("out", out, 1)
    (_run_into if is_direct and is_plain_call(out) else torch.ops.warpsmith.mm.into)(out, a, b, bias, precision)
    return out


ROUTER = Router(_interpret)


def _run(a: Tensor, b: Tensor, bias: Tensor | None, precision: str | None) -> Tensor:
    return ROUTER.run(a, b, bias, precision)


def _run_into(out: Tensor, a: Tensor, b: Tensor, bias: Tensor | None, precision: str | None) -> None:
    ROUTER.run_in_python(a, b, bias, precision, out)


def _fake(a: Tensor, b: Tensor, bias: Tensor | None, precision: str | None) -> Tensor:
    return a.new_empty(check_operands(a, b, bias))


def _fake_into(out: Tensor, a: Tensor, b: Tensor, bias: Tensor | None, precision: str | None) -> None:
    check_operands(a, b, bias, out)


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
    check_operands(checks.expect("a", a, Tensor), checks.expect("b", b, Tensor), bias, out)
    if (mode := mm_precision(a.device, precision)) != "ieee":
        reason = reason_for_cublas(a, b, bias, mode, may_time=False)
        if not (reason and cublas.is_ready(a.get_device())):
            return explain_operator("tf32_mm", a, b, bias, precision=mode)
        arithmetic = "TF32" if mode == "tf32" else "IEEE"
        reasons = {"backend": reason, "precision": f"which cuBLAS serves in {arithmetic} arithmetic"}
        return Explanation("mm", "cublas", None, None, {"precision": mode}, reasons)
    reasons = {
        "backend": "an IEEE product is PyTorch's own",
        "precision": f"for a request of {precision} on {a.device}",
    }
    return Explanation("mm", "torch", None, None, {"precision": mode}, reasons)


_PARAMETERS = ["Tensor a", "Tensor b", "Tensor? bias", "str? precision"]
define("mm", _PARAMETERS, ["Tensor"], _run, _fake, differentiable=True)
define("mm.into", ["Tensor(out!) out", *_PARAMETERS], [], _run_into, _fake_into)
torch.library.register_autograd("warpsmith::mm", _backward, setup_context=_remember, lib=LIBRARY)
EXPLAINERS["mm"] = _explain
