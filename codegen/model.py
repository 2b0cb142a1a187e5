"""A validated spec, in the generator's own terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .errors import Location
from .expressions import Expression
from .spelling import format_bytes

Value = bool | int | str
Variant = dict[str, Value]
AxisKind = Literal["dtype", "bytes", "int", "bool", "enum"]


@dataclass(frozen=True)
class Target:
    name: str
    backend: str
    warp_size: int
    smem_per_block: int
    features: tuple[str, ...]
    portable: bool


@dataclass(frozen=True)
class Axis:
    name: str
    kind: AxisKind
    bind: str
    values: tuple[Value, ...]
    location: Location
    fallback: Value | None = None

    def label(self, value: Value) -> str:
        """The value's canonical spelling."""
        if self.kind == "bytes":
            return format_bytes(int(value))
        return str(value).lower() if self.kind == "bool" else str(value)


@dataclass(frozen=True)
class Rule:
    condition: Expression
    why: str


@dataclass(frozen=True)
class Shape:
    batch: str | None  # the name of the leading dimensions, and of their product
    dims: tuple[Expression, ...]

    def __str__(self) -> str:
        batch = [f"{self.batch}..."] if self.batch else []
        return f"[{', '.join(batch + [dim.text for dim in self.dims])}]"


@dataclass(frozen=True)
class Argument:
    """An input, an output or a workspace."""

    name: str
    type: str
    doc: str
    dtype: Axis | str | None = None
    shape: Shape | None = None
    align: int = 1
    mutated: bool = False
    broadcast: bool = False
    optional: bool = False
    default: Value | float | None = None
    keyword_only: bool = False
    axis: Axis | None = None
    when: Expression | None = None

    @property
    def required(self) -> bool:
        return self.default is None and not self.optional


@dataclass(frozen=True)
class Symbol:
    """A size that is read off an input: one dimension, counted from the end, or all those before `index`."""

    name: str
    tensor: str
    index: int
    batch: bool


@dataclass(frozen=True)
class Operator:
    name: str
    doc: str
    location: Location
    header: str
    function: str
    reference: str
    backward: str | None
    cost: str | None
    parameters: tuple[Argument, ...]  # of the binding: the arguments, and one of type `out` if there are outputs
    symbols: tuple[Symbol, ...]
    sizes: tuple[tuple[str, Expression], ...]
    checks: tuple[Rule, ...]
    outputs: tuple[Argument, ...]
    workspaces: tuple[Argument, ...]
    axes: tuple[Axis, ...]
    tiles: tuple[Variant, ...]
    rules: tuple[Rule, ...]

    @property
    def arguments(self) -> list[Argument]:
        return [parameter for parameter in self.parameters if parameter.type != "out"]

    @property
    def out(self) -> str | None:
        return next((parameter.name for parameter in self.parameters if parameter.type == "out"), None)

    @property
    def size_names(self) -> list[str]:
        ranks = [f"{tensor.name}_rank" for tensor in self.tensors if tensor.broadcast]
        return [symbol.name for symbol in self.symbols] + ranks + [name for name, _ in self.sizes]

    @property
    def tensors(self) -> list[Argument]:
        return [argument for argument in self.arguments if argument.type == "tensor"]

    @property
    def input_sizes(self) -> list[tuple[str, Expression]]:
        """The derived sizes that the inputs' shapes depend on."""
        return self._sizes_behind(self.tensors)

    @property
    def visible_sizes(self) -> list[tuple[str, Expression]]:
        """The derived sizes that a caller meets, in shapes and checks."""
        return self._sizes_behind([*self.tensors, *self.outputs], self.checks)

    def _sizes_behind(self, tensors: Sequence[Argument], rules: Sequence[Rule] = ()) -> list[tuple[str, Expression]]:
        needed = {name for tensor in tensors if tensor.shape for dim in tensor.shape.dims for name in dim.names}
        needed |= {name for rule in rules for name in rule.condition.names}
        for name, expression in reversed(self.sizes):
            needed |= set(expression.names if name in needed else ())
        return [size for size in self.sizes if size[0] in needed]

    @property
    def workspace_names(self) -> list[str]:
        """The sizes and axes that the workspaces depend on."""
        names = set()
        for tensor in self.workspaces:
            assert tensor.shape is not None
            names |= {name for part in (*tensor.shape.dims, tensor.when) if part for name in part.names}
            names |= {tensor.dtype.name} if isinstance(tensor.dtype, Axis) else set()
        return sorted(names)

    def bound_at(self, *times: str) -> list[Axis]:
        return [axis for axis in self.axes if axis.bind in times]

    def decider(self, axis: Axis) -> Argument | None:
        """The argument that sets the axis. Without one, the planner or the kernel chooses."""
        candidates = [argument for argument in self.arguments if argument.axis is axis]
        candidates += sorted((each for each in self.tensors if each.dtype is axis), key=lambda each: each.optional)
        return next(iter(candidates), None)
