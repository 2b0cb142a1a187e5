"""Argument checks. Each names the argument, what came and what was expected."""

import numbers
from collections.abc import Sequence
from typing import Any, TypeVar

import torch
from torch.autograd import forward_ad
from torch.compiler import is_compiling

from warpsmith._core.runtime.model import either, spelled
from warpsmith._core.torch_private import in_forward_mode
from warpsmith.codegen.expressions import Expression

T = TypeVar("T")

_NUMBERS: dict[type, Any] = {int: (numbers.Integral, torch.SymInt), float: (numbers.Real, torch.SymInt, torch.SymFloat)}


def expect(name: str, value: Any, kind: type[T]) -> T:
    """The value as that type. PyTorch's dispatcher would raise RuntimeError for a wrong one."""
    if kind is int and type(value) is int:
        if not is_compiling() and not -(2**63) <= value < 2**63:  # when compiling, it may be a symbol
            raise ValueError(f"{name} is {value}; expected an integer of 64 bits")
    elif kind is int or kind is float:
        if isinstance(value, bool) or not isinstance(value, _NUMBERS[kind]):
            raise _wrong_type(name, value, kind)
        value = (
            value if isinstance(value, (torch.SymInt, torch.SymFloat)) else int(value) if kind is int else float(value)
        )
    elif not isinstance(value, kind):
        raise _wrong_type(name, value, kind)
    elif kind is torch.Tensor and not _is_dense(value):  # type: ignore[arg-type]
        raise TypeError(f"{name} is sparse or nested; expected a dense tensor")
    return value  # type: ignore[no-any-return]


def _is_dense(tensor: torch.Tensor) -> bool:
    # Dynamo refuses to read a layout in a backward pass.
    return not (tensor.is_nested or (tensor.is_sparse if is_compiling() else tensor.layout != torch.strided))


def expect_optional(name: str, value: Any, kind: type[T]) -> T | None:
    return None if value is None else expect(name, value, kind)


def expect_list(name: str, value: Any, kind: type[T]) -> list[T]:
    if not isinstance(value, (list, tuple)):
        raise TypeError(f"{name} is of type {type(value).__name__}; expected a list of {kind.__name__}")
    return [expect(f"{name}[{index}]", item, kind) for index, item in enumerate(value)]


def expect_argument(name: str, value: Any, kind: type, optional: bool, is_list: bool) -> Any:
    return (expect_list if is_list else expect_optional if optional else expect)(name, value, kind)


def check_not_empty(name: str, first: object) -> None:
    """For a call's first argument, which sets the device."""
    if isinstance(first, (list, tuple)) and not first:
        raise ValueError(f"{name} is empty; expected at least one tensor")


def _wrong_type(name: str, value: object, kind: type) -> TypeError:
    return TypeError(f"{name} is of type {type(value).__name__}; expected {kind.__name__}")


def expect_out(name: str, out: object, count: int, optional: bool = False) -> list[Any]:
    given = [out] if count == 1 else out
    if not isinstance(given, (tuple, list)) or len(given) != count:
        raise TypeError(f"{name} is of type {type(out).__name__}; expected a tuple of {count} tensors")
    tensors = [(expect_optional if optional else expect)(name, tensor, torch.Tensor) for tensor in given]
    check_no_grad(name, *tensors)
    return tensors


def check_no_grad(out: str, *tensors: torch.Tensor | None) -> None:
    if torch.is_grad_enabled() and any(tensor is not None and tensor.requires_grad for tensor in tensors):
        raise ValueError(f"{out} is given and a tensor requires grad; expected none to, as autograd cannot follow it")


def check_first_derivative(name: str) -> None:
    """For a backward function. Its results would otherwise count as constants in a second derivative."""
    if torch.is_grad_enabled():
        raise RuntimeError(f"{name} has no second derivative; expected a backward pass without create_graph=True")


def check_no_tangent(*tensors: torch.Tensor | None) -> None:
    """PyTorch would give a custom operator a tangent of zero."""
    if in_forward_mode():
        for tensor in tensors:
            if tensor is not None and forward_ad.unpack_dual(tensor).tangent is not None:
                raise NotImplementedError("this operator has no forward-mode derivative")


class ZeroDivisor(ValueError, ZeroDivisionError):
    """An expression of a spec divides by zero."""


def bad_size(what: str, value: int, expected: str, source: Expression) -> ValueError:
    cause = "" if source.code.isidentifier() else f" by the expression at {source.location}"
    return ValueError(f"{what} is {value}{cause}; expected {expected} of 64 bits")


def wrong_shape(name: str, tensor: torch.Tensor, shape: str) -> ValueError:
    return ValueError(f"{name} has shape {list(tensor.shape)}; expected {shape}")


def check_rank(name: str, tensor: torch.Tensor, shape: str, *, at_least: int = 0, exactly: int | None = None) -> None:
    if tensor.dim() < at_least or exactly not in (None, tensor.dim()):
        raise wrong_shape(name, tensor, shape)


def may_hold(condition: Any) -> bool:
    """For a comparison of sizes. One that depends on data cannot be judged while tracing, and is assumed."""
    if type(condition) is bool and not is_compiling():
        return condition
    from torch.fx.experimental.symbolic_shapes import guard_or_true  # which brings SymPy

    return guard_or_true(condition)


def check_dtype(name: str, tensor: torch.Tensor, *dtypes: torch.dtype) -> None:
    if tensor.dtype not in dtypes:
        raise TypeError(f"the dtype of {name} is {spelled(tensor.dtype)}; expected {either([*map(spelled, dtypes)])}")


def check_device(name: str, tensor: torch.Tensor, device: torch.device, like: str = "the first argument") -> None:
    if tensor.device != device:
        raise ValueError(f"{name} is on {tensor.device}; expected {device}, like {like}")


def fits(tensor: torch.Tensor, shape: Sequence[int | None], broadcast: bool = False) -> bool:
    """Sizes that are symbols, or None, agree with any."""

    def agree(size: object, expected: object) -> bool:
        return not (isinstance(size, int) and isinstance(expected, int)) or may_hold(size == expected)

    missing = max(len(shape) - tensor.dim(), 0) if broadcast and (tensor.dim() or agree(1, shape[-1])) else 0
    return tensor.dim() == len(shape) - missing and all(map(agree, tensor.shape, shape[missing:]))


def check_shape(name: str, tensor: torch.Tensor, shape: Sequence[int | None], broadcast: bool = False) -> None:
    if not fits(tensor, shape, broadcast):
        expected = ", ".join("any" if size is None else str(size) for size in shape)
        raise wrong_shape(name, tensor, f"[{expected}]{', or its last dimensions' * broadcast}")


def check_tensor(
    name: str, tensor: torch.Tensor | None, shape: Sequence[int], dtype: torch.dtype, device: torch.device
) -> None:
    if tensor is not None:
        check_dtype(name, tensor, dtype)
        check_device(name, tensor, device)
        check_shape(name, tensor, shape)


def draw_seed(name: str, generator: torch.Generator | None, device: torch.device) -> torch.Tensor:
    """A seed that stays on the device: no synchronisation, and a new one at each replay of a CUDA graph."""
    if generator is None:
        return torch.randint(2**62, (1,), device=device)
    if generator.device.type != device.type:
        raise ValueError(f"{name} is on {generator.device}; expected {device}, like the first argument")
    return torch.randint(2**62, (1,), device=device, generator=generator)


def check_seed(name: str, seed: torch.Tensor | None, device: torch.device, *, needed: bool) -> None:
    if needed and seed is None:
        raise ValueError(f"{name} is None; expected an int64 tensor that holds one seed")
    check_tensor(name, seed, (1,), torch.int64, device)
