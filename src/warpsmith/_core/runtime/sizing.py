"""Check a call's arguments against the operator's model, work out its sizes, and word what is wrong.

Nothing here branches on a symbolic size. A check that reads one is left to the real call, which makes them all.
"""

import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import torch

from warpsmith._core.runtime import checks, staging
from warpsmith._core.runtime.devices import count_multiprocessors
from warpsmith._core.runtime.model import Buffer, Call, first_tensor, named_tensors, spelled, tensors_in
from warpsmith._core.runtime.operator import Operator
from warpsmith.codegen.expressions import Expression
from warpsmith.codegen.model import MESSAGE_FIELD, Argument, Rule, Shape, Symbol
from warpsmith.codegen.solving import DIMENSION

_SYMBOLIC = (torch.SymInt, torch.SymFloat, torch.SymBool)


def describe(operator: Operator, arguments: Sequence[Any]) -> Call:
    """`arguments` are those of PyTorch's schema, and of the right types."""
    return _Sizer(operator, arguments).call()


def summaries(name: str, items: Sequence[Any]) -> dict[str, Any]:
    least, most = (functools.reduce(each, items) if items else 0 for each in (torch.sym_min, torch.sym_max))
    return {f"{name}_sum": sum(items), f"{name}_min": least, f"{name}_max": most}


def buffer_of(
    operator: Operator, tensor: Argument, known: Mapping[str, Any], leading: Mapping[str, Sequence[int]]
) -> Buffer:
    assert tensor.shape is not None
    dims = [operator.evaluate(dim, known) for dim in tensor.shape.dims]
    return tuple(tensor.shape.around(leading.get(tensor.shape.batch or "", ()), dims)), dtypes_of(tensor, known)[0]


def dtypes_of(tensor: Argument, known: Mapping[str, Any]) -> list[torch.dtype]:
    return [known[name] if name.endswith("dtype") else getattr(torch, name) for name in tensor.dtypes]


def checked_count(operator: Operator, value: int, dim: Expression, tensor: Argument) -> int:
    if not 0 <= value < 2**63:
        source = next((size.expression for size in operator.model.sizes if size.name == dim.code), dim)
        raise checks.bad_size(f"{dim.text}, a dimension of {tensor.name},", value, "a count", source)
    return value


class _Sizer:
    def __init__(self, operator: Operator, arguments: Sequence[Any]) -> None:
        checks.check_not_empty(operator.argument_names[0], arguments[0])
        self._operator, self._model, self._device = operator, operator.model, first_tensor(arguments).device
        self._given = dict(zip(operator.argument_names, arguments, strict=True))
        self._known: dict[str, Any] = {}
        self._leading: dict[str, Sequence[int]] = {}
        self._vague: set[str] = set()  # the names that are symbolic, or that depend on one and so have no value

    def call(self) -> Call:
        self._read_scalars()
        self._read_lists()
        self._read_shapes()
        self._work_out_sizes()
        for check in self._model.checks:
            self._check(check)
        self._check_tensors()
        known, outputs = self._known, [] if self._vague else [self._output(each) for each in self._model.outputs]
        values = {name: known[name] for name in self._model.value_names if name in known}
        return Call(values, outputs, known, self._leading, is_symbolic=bool(self._vague))

    def _set(self, name: str, value: Any) -> None:
        self._known[name] = value
        if isinstance(value, _SYMBOLIC):
            self._vague.add(name)

    def _exact(self, expression: Expression) -> bool:
        return not self._vague or self._vague.isdisjoint(expression.names)

    def _value(self, expression: Expression) -> Any:
        return self._operator.evaluate(expression, self._known)

    def _read_scalars(self) -> None:
        for argument in self._operator.arguments:
            if argument.type not in ("tensor", "seed"):
                self._set(argument.name, self._given[argument.name])
        for axis, setter in self._operator.set_by_arguments:
            given, what = self._given[setter.name], setter.name
            if setter.type == "tensor":
                names = [each.name for each in self._model.tensors_of(axis.name)]
                present = [(name, each.dtype) for name in names for each in tensors_in(self._given[name])]
                what, given = present[0] if present else (what, next(iter(axis.labels)))
                self._known[axis.name], what = given, f"the dtype of {what}"
            if axis.name not in self._vague:
                axis.check(given, what, may_grow=not (self._model.private and setter.type == "tensor"))

    def _read_lists(self) -> None:
        for symbol in self._model.item_symbols:
            items = named_tensors(symbol.tensor, self._given[symbol.tensor]).items()
            self._known[symbol.name] = [math.prod(self._dimensions(symbol, *item)) for item in items]
        for name in self._model.integer_lists:
            for summary, value in summaries(name, self._known[name]).items():
                if type(value) is int and not -(2**63) <= value < 2**63:
                    raise ValueError(f"{summary} is {value}; expected an integer of 64 bits")
                self._set(summary, value)

    def _read_shapes(self) -> None:
        for symbol in self._model.symbols:
            found = [
                (own, *item)
                for own in (symbol, *symbol.otherwise)
                for item in named_tensors(own.tensor, self._given[own.tensor]).items()
            ]
            if symbol.is_length:
                self._set(symbol.name, len(self._given[symbol.tensor]))
            elif found and symbol.solution:
                self._solve(symbol.solution, *found[0])
            else:
                self._leading[symbol.name] = dimensions = self._dimensions(*found[0]) if found else (0,)
                self._set(symbol.name, math.prod(dimensions))
            if symbol.name in self._operator.axes and symbol.name not in self._vague:
                what = f"{symbol.name}, {'the length' if symbol.is_length else 'in the shape'} of {symbol.tensor},"
                self._operator.axes[symbol.name].check(self._known[symbol.name], what)

    def _dimensions(self, symbol: Symbol, name: str, tensor: torch.Tensor) -> Sequence[int]:
        """Those that the symbol stands for: one, unless it is a `...`."""
        shape = self._operator.shapes[symbol.tensor]
        if (spare := tensor.dim() - len(shape.dims)) < 0 or (spare and not shape.batch):
            raise self._wrong_shape(name, tensor, shape)
        return tensor.shape[symbol.index : symbol.index + spare] if symbol.batch else (tensor.shape[symbol.index],)

    def _wrong_shape(self, name: str, tensor: torch.Tensor, shape: Shape) -> ValueError:
        """The shape as the spec has it, with the value of each integer argument that is a dimension."""
        dims = [str(self._given.get(dim.code, dim.text)) for dim in shape.dims]
        batch = [f"{shape.batch}..."] if shape.batch else []
        return checks.wrong_shape(name, tensor, f"[{', '.join(shape.around(batch, dims))}]")

    def _solve(self, solution: Expression, symbol: Symbol, name: str, tensor: torch.Tensor) -> None:
        shape = self._operator.shapes[symbol.tensor]
        self._vague.discard(DIMENSION)
        self._set(DIMENSION, size := self._dimensions(symbol, name, tensor)[0])
        if not self._exact(solution):
            self._vague.add(symbol.name)
            return
        self._known[symbol.name] = value = self._value(solution)
        if value < 0 or size != self._value(shape.dims[symbol.index]):
            raise self._wrong_shape(name, tensor, shape)

    def _work_out_sizes(self) -> None:
        for declared in self._model.tensors:
            name, tensor = declared.name, self._given[declared.name]
            if declared.broadcast:
                self._known[f"{name}_rank"] = 0 if tensor is None else tensor.dim()
            elif declared.layout == "matrix" and self._vague:
                self._vague.add(f"{name}_transposed")
            elif declared.layout == "matrix":
                self._known[f"{name}_transposed"] = int(tensor is not None and staging.is_column_major(tensor))
        if self._model.counts_multiprocessors:
            self._known["multiprocessors"] = count_multiprocessors(self._device)
        for size in self._model.sizes:
            if not self._exact(size.expression):
                self._vague.add(size.name)
                continue
            self._known[size.name] = value = self._value(size.expression)
            if type(value) is int and not -(2**63) <= value < 2**63:
                raise checks.bad_size(size.name, value, "an integer", size.expression)

    def _check(self, check: Rule) -> None:
        known, condition = self._known, check.condition
        applies = self._exact(condition) and all(known[name] is not None for name in self._model.applies_if(check))
        if not applies or self._value(condition):
            return
        if check.message:
            raise ValueError(MESSAGE_FIELD.sub(lambda field: self._spelled(field[1]), check.message))
        if self._model.private:  # whose names mean nothing to the caller of the function in front of it
            raise ValueError(check.why)
        given = ", ".join(f"{name} = {self._spelled(name)}" for name in condition.names)
        raise ValueError(f"{check.why}: expected {condition.text}, with {given}")

    def _spelled(self, name: str) -> str:
        value = self._known.get(name, self._given.get(name))
        return spelled(list(value.shape) if isinstance(value, torch.Tensor) else value)

    def _check_tensors(self) -> None:
        for each in self._model.lists:
            assert each.length
            if self._exact(each.length) and (found := len(self._given[each.name])) != (
                length := self._value(each.length)
            ):
                raise ValueError(f"{each.name} has {found} items; expected {length}")
        for declared in self._operator.arguments:
            name, given = declared.name, self._given[declared.name]
            if declared.type == "seed":
                is_needed = not declared.when or (self._exact(declared.when) and self._value(declared.when))
                checks.check_seed(f"{name}_seed", given, self._device, needed=bool(is_needed))
            elif declared.shape:
                for index, item in enumerate(named_tensors(name, given).items()):
                    self._check_tensor(declared, declared.shape, index, *item)

    def _check_tensor(self, declared: Argument, written: Shape, index: int, name: str, tensor: torch.Tensor) -> None:
        """`index` is its place in a list."""
        own = {
            each.name: self._dimensions(each, f"{each.tensor}[{index}]", self._given[each.tensor][index])
            for each in self._model.item_symbols
            if declared.length and index < len(self._given[each.tensor])
        }
        dims = [
            own[dim.code][0] if dim.code in own else self._value(dim) if self._exact(dim) else None
            for dim in written.dims
        ]
        shape = written.around({**self._leading, **own}.get(written.batch or "", ()), dims)
        first = self._model.parameters[0]
        checks.check_dtype(name, tensor, *dtypes_of(declared, self._known))
        checks.check_device(name, tensor, self._device, f"the {first.name}" if first.members else "the first argument")
        if name == first.name and not checks.fits(tensor, shape):  # it is the source of its other sizes
            raise self._wrong_shape(name, tensor, written)
        checks.check_shape(name, tensor, shape, broadcast=declared.broadcast)

    def _output(self, output: Argument) -> Buffer | None:
        if output.when and not self._value(output.when):
            return None
        assert output.shape is not None
        for dim in output.shape.dims:
            checked_count(self._operator, self._value(dim), dim, output)
        return buffer_of(self._operator, output, self._known, self._leading)
