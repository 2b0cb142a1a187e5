"""A validated spec, in the generator's own terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from .errors import Location
from .expressions import Expression
from .spelling import format_bytes

Value = bool | int | str
Variant = dict[str, Value]
AxisKind = Literal["dtype", "bytes", "int", "bool", "enum"]


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    backend: str
    warp_size: int
    smem_per_block: int
    features: tuple[str, ...]
    portable: bool
    formerly: str | None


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
class Declared:
    """A record or a group, by the names that C++ and Python give it."""

    name: str
    namespace: str
    file: str  # the stem of its file in specs/shared/


@dataclass(frozen=True)
class Argument:
    """An input, an output or a workspace. A parameter of type `group` has members, which are the arguments."""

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
    declared: Declared | None = None  # a group's type, or that of a tensor's records
    members: tuple["Argument", ...] = ()
    grouped: bool = False
    layout: str = "contiguous"
    zeroed: bool = False
    saved: bool = False
    differentiable: bool = True
    trusted: bool = False  # a direct call checks nothing about it

    @property
    def required(self) -> bool:
        return self.default is None and not self.optional

    @property
    def is_field(self) -> bool:
        """The kernel receives it. An axis is a constant, and an optional integer reaches it only by way of sizes."""
        return self.type in ("tensor", "seed", "float", "group") or (self.type in ("int", "bool") and not self.optional)

    @property
    def stride_count(self) -> int:
        """How many strides the kernel receives. Leading dimensions have one between them."""
        return len(self.shape.dims) + bool(self.shape.batch) if self.shape and self.layout != "contiguous" else 0

    @property
    def dtype_axes(self) -> list[str]:
        """A group's template parameters."""
        return list(dict.fromkeys(member.dtype.name for member in self.members if isinstance(member.dtype, Axis)))


@dataclass(frozen=True)
class Field:
    name: str
    enum: str | None
    doc: str


@dataclass(frozen=True)
class Record:
    name: str
    doc: str
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class Shared:
    """A file of specs/shared/. Its groups take their final form in the operators that use them."""

    name: str
    file: str
    is_local: bool  # or else a user's spec has it from Warpsmith
    namespace: str
    constants: Mapping[str, int]
    enums: Mapping[str, Sequence[str]]
    records: Mapping[str, Record]


@dataclass(frozen=True)
class Symbol:
    """A size that is read off an input: one dimension, counted from the end, or all those before `index`."""

    name: str
    tensor: str
    index: int
    batch: bool
    solution: Expression | None = None  # if that dimension is an expression of it


@dataclass(frozen=True)
class Kernel:
    header: str
    function: str
    cuda_only: bool
    defines: Mapping[str, Value | float]
    include_dirs: tuple[str, ...]
    flags: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Operator:
    name: str
    doc: str
    private: bool
    includes: tuple[Shared, ...]
    location: Location
    kernel: Kernel
    reference: str
    backward: str | None
    cost: str | None
    parameters: tuple[Argument, ...]  # of the binding: the arguments, and one of type `out` if there are outputs
    symbols: tuple[Symbol, ...]
    sizes: tuple[tuple[str, Expression], ...]
    counts_multiprocessors: bool
    checks: tuple[Rule, ...]
    outputs: tuple[Argument, ...]
    workspaces: tuple[Argument, ...]
    axes: tuple[Axis, ...]
    tiles: tuple[Variant, ...]
    rules: tuple[Rule, ...]

    @property
    def arguments(self) -> list[Argument]:
        """As PyTorch's schema has them, with groups flattened."""
        return [each for given in self.parameters if given.type != "out" for each in given.members or [given]]

    @property
    def groups(self) -> list[Argument]:
        return [parameter for parameter in self.parameters if parameter.members]

    @property
    def fields(self) -> list[Argument]:
        """Those of the kernel's Call, up to its sizes."""

        def of_type(*types: str) -> list[Argument]:
            return [parameter for parameter in self.parameters if parameter.type in types and parameter.is_field]

        buffers = [*of_type("tensor", "seed"), *self.outputs, *self.workspaces]
        return [*self.groups, *buffers, *of_type("float"), *of_type("int", "bool")]

    @property
    def flat_fields(self) -> list[Argument]:
        return [each for field in self.fields for each in field.members or [field] if each.is_field]

    @property
    def integers(self) -> list[Argument]:
        return [argument for argument in self.arguments if argument.type in ("int", "bool")]

    @property
    def settled_axes(self) -> list[Axis]:
        return [axis for axis in self.axes if self.decider(axis)]

    @property
    def entry_axes(self) -> list[Axis]:
        """Those that name a variant in a source."""
        return [axis for axis in self.bound_at("module", "call") if axis.name != "warp_size"]

    @property
    def value_names(self) -> list[str]:
        """All that is known of a call before its variant is chosen."""
        return [axis.name for axis in self.settled_axes] + [each.name for each in self.integers] + self.size_names

    @property
    def is_seen_by_autograd(self) -> bool:
        """It has a gradient, or it writes floats, through which a backward pass must raise."""
        written = [*(each for each in self.outputs if each.differentiable), *(t for t in self.tensors if t.mutated)]
        dtypes = [
            name for each in written for name in (each.dtype.values if isinstance(each.dtype, Axis) else [each.dtype])
        ]
        return bool(self.backward) or any("float" in str(name) for name in dtypes)

    @property
    def has_choice(self) -> bool:
        """More than one variant may be able to serve a call."""
        open_axes = [axis for axis in self.bound_at("module", "call") if not self.decider(axis)]
        return any(len(axis.values) > 1 and axis.name != "warp_size" for axis in open_axes)

    @property
    def size_rules(self) -> list[Rule]:
        """The rules that are judged at each call. The others hold for all calls with the same axes."""
        static = {"target", *(axis.name for axis in self.axes)}
        return [rule for rule in self.rules if not static.issuperset(rule.condition.names)]

    def reads_variant(self, rule: Rule) -> bool:
        return not set(rule.condition.names) <= set(self.value_names)

    @property
    def variant_names(self) -> list[str]:
        """What a call reads of the chosen variant, in its rules and its workspaces: axes, or the target."""
        expressions = [rule.condition for rule in self.size_rules]
        for tensor in self.workspaces:
            assert tensor.shape is not None
            expressions += filter(None, [*tensor.shape.dims, tensor.when])
        return sorted({name for expression in expressions for name in expression.names} - set(self.value_names))

    def binds_all_of(self, tensor: Argument) -> bool:
        """Its shape is new names alone, so that any tensor of that rank fits it."""
        assert tensor.shape is not None
        bound = sum(symbol.tensor == tensor.name and not symbol.solution for symbol in self.symbols)
        return bound > 0 and bound == len(tensor.shape.dims) + bool(tensor.shape.batch)

    @property
    def out(self) -> str | None:
        return next((parameter.name for parameter in self.parameters if parameter.type == "out"), None)

    @property
    def size_names(self) -> list[str]:
        ranks = [f"{tensor.name}_rank" for tensor in self.tensors if tensor.broadcast]
        read = [symbol.name for symbol in self.symbols if not self.axis_named(symbol.name)]
        return read + ranks + ["multiprocessors"] * self.counts_multiprocessors + [name for name, _ in self.sizes]

    @property
    def strided(self) -> list[Argument]:
        return [tensor for tensor in self.tensors if tensor.stride_count]

    def axis_named(self, name: str) -> Axis | None:
        return next((axis for axis in self.axes if axis.name == name), None)

    def is_count(self, expression: Expression) -> bool:
        """It is sure to be from 0 up, in 64 bits."""
        return not expression.can_overflow and expression.only_grows and self._signed.isdisjoint(expression.names)

    @cached_property
    def _signed(self) -> set[str]:
        """The names that may be negative."""
        signed = {each.name for each in self.arguments if each.type == "int"}
        signed |= {axis.name for axis in self.axes if axis.kind == "int" and min(map(int, axis.values)) < 0}
        for name, expression in self.sizes:
            signed |= set() if expression.only_grows and signed.isdisjoint(expression.names) else {name}
        return signed

    def applies_if(self, check: Rule) -> list[str]:
        """The optional floats that must be given for a check to apply. One that mentions None sees to that itself."""
        optional = {each.name for each in self.arguments if each.type == "float" and each.optional}
        return [] if check.condition.asks_about_none else [name for name in check.condition.names if name in optional]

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

    def bound_at(self, *times: str) -> list[Axis]:
        return [axis for axis in self.axes if axis.bind in times]

    def decider(self, axis: Axis) -> Argument | None:
        """The argument that sets the axis. Without one, the planner or the kernel chooses."""
        candidates = [argument for argument in self.arguments if argument.axis is axis]
        candidates += sorted((each for each in self.tensors if each.dtype is axis), key=lambda each: each.optional)
        candidates += [
            each for each in self.tensors if (axis.name, each.name) in {(s.name, s.tensor) for s in self.symbols}
        ]
        return next(iter(candidates), None)
