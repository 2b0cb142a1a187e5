"""Random arguments for an operator, made from its spec."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import torch

from warpsmith._core.runtime.checks import expect
from warpsmith._core.runtime.model import Buffer
from warpsmith._core.runtime.operator import Operator
from warpsmith._core.runtime.sizing import buffer_of, dtypes_of, summaries
from warpsmith._core.runtime.staging import dense_transpose
from warpsmith.codegen.model import Argument

InputMaker = Callable[[dict[str, Any]], Mapping[str, Any]]

STAND_INS = {"float": 1.5, "bool": False}  # for required arguments that a case leaves out


def made_inputs(operator: Operator, make_inputs: InputMaker, case: dict[str, Any]) -> dict[str, Any]:
    """What a user's function makes of a case's sizes and axes, with groups flattened."""
    made = make_inputs(case)
    if not isinstance(made, Mapping):
        raise TypeError(f"make_inputs returns a {type(made).__name__}; expected a dict of arguments by name")
    flat = dict(made)
    for group in operator.groups:
        if group.name in flat:
            flat |= expect(group.name, flat.pop(group.name), group.kind)._asdict()
    names = [argument.name for argument in operator.arguments]
    for name in flat:
        if name not in names:
            raise ValueError(f"make_inputs returns {name}; expected some of {', '.join(names)}")
    return flat


def free_names(operator: Operator) -> list[str]:
    """The sizes and integer arguments that have no default."""
    return [name for name in operator.free_names if name not in _defaults(operator)]


def sample_arguments(
    operator: Operator, given: Mapping[str, Any], device: torch.device, *, optional: bool = False, turn: int = 0
) -> dict[str, Any]:
    """`given` holds sizes, axes and scalar arguments. Optional tensors are made only on request.

    A tensor that may have several dtypes takes them in `turn`.
    """
    known = _defaults(operator) | dict(given)
    if missing := [name for name in free_names(operator) if name not in known]:
        raise ValueError(f"{operator.name} needs a value for {', '.join(missing)}")
    buffers = _layouts(operator, known)
    arguments: dict[str, Any] = {}
    for argument in operator.arguments:
        if argument.type == "tensor" and (optional or not argument.optional):
            dtypes = dtypes_of(argument, known)
            shapes = [shape for shape, _ in (buffers[argument.name] if argument.length else [buffers[argument.name]])]
            tensors = [_random((shape, dtypes[turn % len(dtypes)]), device) for shape in shapes]
            arguments[argument.name] = tensors if argument.length else tensors[0]
            if argument.layout == "matrix" and known.get(f"{argument.name}_transposed"):
                arguments[argument.name] = dense_transpose(arguments[argument.name]).t()
        elif argument.name in known:
            arguments[argument.name] = (buffers if argument.length else known)[argument.name]
    return arguments


def _layouts(operator: Operator, given: Mapping[str, Any]) -> dict[str, Any]:
    """The Buffer of each tensor, or a list of them, from values for the operator's `free_names`.

    One integer stands for a list of such. It is the first item, and the others are smaller.
    """
    model, known = operator.model, dict(given)
    for size in model.sizes_behind(model.arguments):
        with suppress(KeyError):  # it sums a list up
            known[size.name] = operator.evaluate(size.expression, known)
    lengths = {each.name: operator.evaluate(each.length, known) for each in model.lists if each.length}
    lengths |= {symbol.name: lengths[symbol.tensor] for symbol in model.item_symbols}
    for name in model.integer_lists:
        if isinstance(first := known[name], int):
            known[name] = [-(-first // (index + 1)) for index in range(lengths[name])]
        known |= summaries(name, known[name])
    for size in model.sizes_behind(model.tensors):
        known[size.name] = operator.evaluate(size.expression, known)

    def buffer(tensor: Argument, index: int) -> Buffer:
        own = known | {
            each.name: known[each.name][index] for each in model.item_symbols if len(known[each.name]) > index
        }
        batches = {each.name: (own[each.name],) for each in (*model.symbols, *model.item_symbols) if each.batch}
        return buffer_of(operator, tensor, own, batches)

    return {each.name: known[each.name] for each in model.lists if each.type == "int"} | {
        each.name: [buffer(each, index) for index in range(lengths[each.name])] if each.length else buffer(each, 0)
        for each in model.tensors
    }


def _defaults(operator: Operator) -> dict[str, Any]:
    scalars = [argument for argument in operator.arguments if argument.type not in ("tensor", "seed")]
    firsts = {name: next(iter(axis.labels)) for name, axis in operator.axes.items()}
    return firsts | {each.name: each.default for each in scalars if each.default is not None or each.optional}


def _random(layout: Buffer, device: torch.device) -> torch.Tensor:
    shape, dtype = layout
    if min(shape, default=0) < 0:
        raise ValueError(f"these sizes give a tensor the shape {list(shape)}; expected no negative dimension")
    if dtype in (torch.uint8, torch.float8_e8m0fnu, torch.float4_e2m1fn_x2):
        return torch.randint(256, shape, dtype=torch.uint8, device=device).view(dtype)
    if dtype.is_floating_point:
        return torch.randn(shape, device=device).to(dtype)
    return torch.randint(2 if dtype == torch.bool else 100, shape, device=device).to(dtype)
