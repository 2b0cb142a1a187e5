"""The typed model of an operator's call. The templates render it, and the interpreter runs it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeVar

from .errors import Location
from .expressions import Expression
from .spelling import DTYPES, format_bytes

Value = bool | int | str
Variant = dict[str, Value]
AxisKind = Literal["dtype", "bytes", "int", "bool", "enum"]
_Item = TypeVar("_Item")

SUMMARIES = ("sum", "min", "max")  # of a list of integers `n`, the sizes n_sum, n_min and n_max
MESSAGE_FIELD = re.compile(r"\{(\w+)\}")
_FOR_TEMPLATES = {"only_for_templates": True}  # storage.py leaves it out


@dataclass(frozen=True, eq=False)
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
    locations: tuple[Location, ...] = ()  # of each value, unless all stand at `location`
    enumerators: tuple[str, ...] = field(default=(), metadata=_FOR_TEMPLATES)  # all that its kernel knows

    def location_of(self, value: Value) -> Location:
        return self.locations[self.values.index(value)] if self.locations else self.location

    def label(self, value: Value) -> str:
        """The value's canonical spelling."""
        if self.kind == "bytes":
            return format_bytes(int(value))
        return str(value).lower() if self.kind == "bool" else str(value)


@dataclass(frozen=True)
class Rule:
    condition: Expression
    why: str
    message: str = ""  # a check's whole error, with a MESSAGE_FIELD for each value

    def __str__(self) -> str:
        return f"`{self.condition.text}` at {self.condition.location} ({self.why})"


@dataclass(frozen=True)
class Size:
    name: str
    expression: Expression


@dataclass(frozen=True)
class Shape:
    batch: str | None = None  # the name of the dimensions that `...` stands for, and of their product
    dims: tuple[Expression, ...] = ()
    batch_at: int = 0  # how many of `dims` come before those

    def around(self, batch: Sequence[_Item], dims: Sequence[_Item]) -> list[_Item]:
        """Something for each of `dims`, with `batch` in the place of the `...`."""
        return [*dims[: self.batch_at], *batch, *dims[self.batch_at :]]

    def __str__(self) -> str:
        batch = [f"{self.batch}..."] if self.batch else []
        return f"[{', '.join(self.around(batch, [dim.text for dim in self.dims]))}]"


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
    type: str = "tensor"
    doc: str = field(default="", metadata=_FOR_TEMPLATES)
    dtypes: tuple[str, ...] = ()  # each a dtype, or the name of an axis
    shape: Shape | None = None
    align: int = 1
    mutated: bool = False
    broadcast: bool = False
    optional: bool = False
    default: Value | float | None = None
    keyword_only: bool = False
    axis_kind: AxisKind | None = None
    when: Expression | None = None
    declared: Declared | None = field(default=None, metadata=_FOR_TEMPLATES)  # the type of a group, or of records
    members: tuple["Argument", ...] = ()
    grouped: bool = False
    layout: str = "contiguous"
    zeroed: bool = False
    saved: bool = False
    differentiable: bool = True
    length: Expression | None = None  # if it is a list
    precedes_required: bool = False  # so Python can give it no default
    counter: str | None = None  # of an output: where the kernel reports how much of the first dimension it used

    @property
    def has_run_time_dtype(self) -> bool:
        return len(self.dtypes) > 1

    @property
    def required(self) -> bool:
        return self.precedes_required or (self.default is None and not self.optional)

    @property
    def may_be_absent(self) -> bool:
        """A list may be empty."""
        return self.optional or bool(self.length)

    @property
    def is_field(self) -> bool:
        """The kernel receives it. An axis is a constant, and an optional integer reaches it only by way of sizes."""
        return self.type in ("tensor", "seed", "float", "group") or (self.type in ("int", "bool") and not self.optional)

    @property
    def stride_count(self) -> int:
        """How many strides the kernel receives. The dimensions of a `...` have one between them."""
        return len(self.shape.dims) + bool(self.shape.batch) if self.shape and self.layout in ("rows", "any") else 0

    @property
    def dtype_axes(self) -> list[str]:
        """A group's template parameters."""
        return list(dict.fromkeys(name for member in self.members for name in member.dtypes if name not in DTYPES))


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
    enums: Mapping[str, Mapping[str, int]]
    wide_enums: Collection[str]  # those of 64 bits
    records: Mapping[str, Record]


@dataclass(frozen=True)
class Symbol:
    """A size that is read off an input, or off the first item of a list. It is 0 if there is no such tensor."""

    name: str
    tensor: str
    index: int  # of its dimension, from the end if negative. For a `...`, the dimensions before it
    batch: bool
    solution: Expression | None = None  # if that dimension is an expression of it
    is_length: bool = False  # of a list, and no dimension
    otherwise: tuple["Symbol", ...] = ()  # other optional tensors that have it


@dataclass(frozen=True)
class Kernel:
    header: str
    function: str
    cuda_only: bool
    warps: str
    defines: Mapping[str, Value | float]
    include_dirs: tuple[str, ...]
    flags: Mapping[str, tuple[str, ...]]

    @property
    def is_template(self) -> bool:
        return self.header.endswith(".j2")


@dataclass(frozen=True, kw_only=True)
class Operator:
    name: str
    doc: str = field(default="", metadata=_FOR_TEMPLATES)
    private: bool = False
    includes: tuple[Shared, ...] = field(default=(), metadata=_FOR_TEMPLATES)
    location: Location
    kernel: Kernel
    reference: str
    backward: str | None = None
    cost: str | None = None
    parameters: tuple[Argument, ...]  # of its function: the arguments, and one of type `out` if there are outputs
    symbols: tuple[Symbol, ...] = ()
    item_symbols: tuple[Symbol, ...] = ()  # those that have a value for each item of a list
    sizes: tuple[Size, ...] = ()
    counts_multiprocessors: bool = False
    checks: tuple[Rule, ...] = ()
    outputs: tuple[Argument, ...] = ()
    counters: tuple[Argument, ...] = ()  # outputs that no caller sees, for the lengths that the kernel reports
    workspaces: tuple[Argument, ...] = ()
    axes: tuple[Axis, ...]
    tiles: tuple[Variant, ...] = ()
    tile_locations: tuple[Location, ...] = ()
    listed_axes: tuple[str, ...] = ()  # a tile's line gives them lists, whose variants are compiled together
    rules: tuple[Rule, ...] = ()
    inherited_words: tuple[str, ...] = ()  # an extended operator numbers these as the shipped one does

    @cached_property
    def arguments(self) -> list[Argument]:
        """As PyTorch's schema has them, with groups flattened."""
        return [each for given in self.parameters if given.type != "out" for each in given.members or [given]]

    @cached_property
    def groups(self) -> list[Argument]:
        return [parameter for parameter in self.parameters if parameter.members]

    @cached_property
    def fields(self) -> list[Argument]:
        """Those of the kernel's Call, up to its sizes."""

        def of_type(*types: str) -> list[Argument]:
            return [parameter for parameter in self.parameters if parameter.type in types and parameter.is_field]

        buffers = [*of_type("tensor", "seed"), *self.outputs, *self.counters, *self.workspaces]
        return [*self.groups, *buffers, *of_type("float"), *of_type("int", "bool")]

    @cached_property
    def integers(self) -> list[Argument]:
        return [each for each in self.arguments if each.type in ("int", "bool") and not each.length]

    @cached_property
    def lists(self) -> list[Argument]:
        return [argument for argument in self.arguments if argument.length]

    @cached_property
    def integer_lists(self) -> list[str]:
        """The names of the arguments that are such, and of the sizes that each item of a list has for itself."""
        return [each.name for each in self.lists if each.type == "int"] + [each.name for each in self.item_symbols]

    @cached_property
    def settled_axes(self) -> list[Axis]:
        return [axis for axis in self.axes if self.decider(axis)]

    @cached_property
    def entry_axes(self) -> list[Axis]:
        """Those that name a variant in a source."""
        return [axis for axis in self.bound_at("module", "call") if axis.name != "warp_size"]

    @cached_property
    def value_names(self) -> list[str]:
        """All that is known of a call before its variant is chosen."""
        return [axis.name for axis in self.settled_axes] + [each.name for each in self.integers] + self.size_names

    @cached_property
    def is_seen_by_autograd(self) -> bool:
        """It has a gradient, or it writes floats, through which a backward pass must raise."""
        written = [*(each for each in self.outputs if each.differentiable), *(t for t in self.tensors if t.mutated)]
        return bool(self.backward) or any("float" in name for each in written for name in self.dtypes_of(each))

    def dtypes_of(self, tensor: Argument) -> list[str]:
        """All that it can have."""
        axes = [self.axis_named(name) for name in tensor.dtypes]
        return [
            str(each)
            for name, axis in zip(tensor.dtypes, axes, strict=True)
            for each in (axis.values if axis else [name])
        ]

    @cached_property
    def has_choice(self) -> bool:
        """More than one variant may be able to serve a call."""
        open_axes = [axis for axis in self.bound_at("module", "call") if not self.decider(axis)]
        return any(len(axis.values) > 1 and axis.name != "warp_size" for axis in open_axes)

    @cached_property
    def size_rules(self) -> list[Rule]:
        """The rules that are judged at each call. The others hold for all calls with the same axes."""
        static = {"target", *(axis.name for axis in self.axes)}
        return [rule for rule in self.rules if not static.issuperset(rule.condition.names)]

    def reads_variant(self, rule: Rule) -> bool:
        return not set(rule.condition.names) <= set(self.value_names)

    @cached_property
    def call_expressions(self) -> list[Expression]:
        """All that a call works out."""
        parts = (*self.arguments, *self.outputs, *self.workspaces)
        expressions = [dim for each in parts if each.shape for dim in each.shape.dims]
        expressions += [own for each in parts for own in (each.when, each.length) if own]
        expressions += [symbol.solution for symbol in self.symbols if symbol.solution]
        return [
            *expressions,
            *(size.expression for size in self.sizes),
            *(each.condition for each in (*self.checks, *self.size_rules)),
        ]

    @cached_property
    def out(self) -> str | None:
        return next((parameter.name for parameter in self.parameters if parameter.type == "out"), None)

    @cached_property
    def size_names(self) -> list[str]:
        ranks = [f"{tensor.name}_rank" for tensor in self.tensors if tensor.broadcast]
        ranks += [f"{tensor.name}_transposed" for tensor in self.tensors if tensor.layout == "matrix"]
        ranks += [f"{name}_{summary}" for name in self.integer_lists for summary in SUMMARIES]
        read = [symbol.name for symbol in self.symbols if not self.axis_named(symbol.name)]
        return read + ranks + ["multiprocessors"] * self.counts_multiprocessors + [size.name for size in self.sizes]

    @cached_property
    def strided(self) -> list[Argument]:
        return [tensor for tensor in self.tensors if tensor.stride_count]

    def axis_named(self, name: str) -> Axis | None:
        return next((axis for axis in self.axes if axis.name == name), None)

    def applies_if(self, check: Rule) -> list[str]:
        """The optional floats that must be given for a check to apply. One that mentions None sees to that itself."""
        optional = {each.name for each in self.arguments if each.type == "float" and each.optional}
        return [] if None in check.condition.constants else [name for name in check.condition.names if name in optional]

    @cached_property
    def tensors(self) -> list[Argument]:
        return [argument for argument in self.arguments if argument.type == "tensor"]

    @cached_property
    def visible_sizes(self) -> list[Size]:
        """The derived sizes that a caller meets, in shapes and checks."""
        return self.sizes_behind([*self.tensors, *self.outputs], self.checks)

    def sizes_behind(self, tensors: Sequence[Argument], rules: Sequence[Rule] = ()) -> list[Size]:
        """The derived sizes that these depend on."""
        expressions = [dim for tensor in tensors if tensor.shape for dim in tensor.shape.dims]
        expressions += [own for tensor in tensors for own in (tensor.when, tensor.length) if own]
        expressions += [rule.condition for rule in rules]
        needed = {name for expression in expressions for name in expression.names}
        for size in reversed(self.sizes):
            needed |= set(size.expression.names if size.name in needed else ())
        return [size for size in self.sizes if size.name in needed]

    @cached_property
    def library_pattern(self) -> str:
        """The name of a library, with a field for the label of each module axis."""

        def prefix(axis: Axis) -> str:
            return "warp" if axis.name == "warp_size" else axis.name if axis.kind in ("int", "bool") else ""

        return "-".join([self.name, *(f"{prefix(axis)}{{{axis.name}}}" for axis in self.bound_at("module"))])

    def bound_at(self, *times: str) -> list[Axis]:
        return [axis for axis in self.axes if axis.bind in times]

    def tensors_of(self, axis_name: str) -> list[Argument]:
        """Those from which a dtype axis is read: the first that is given counts."""
        tensors = [each for each in self.tensors if each.dtypes == (axis_name,)]
        return [each for each in tensors if not each.may_be_absent][:1] or tensors

    def decider(self, axis: Axis) -> Argument | None:
        """The argument that sets the axis. Without one, the planner or the kernel chooses."""
        candidates = [argument for argument in self.arguments if argument.axis_kind and argument.name == axis.name]
        candidates += self.tensors_of(axis.name)
        candidates += [
            each for each in self.arguments if (axis.name, each.name) in {(s.name, s.tensor) for s in self.symbols}
        ]
        return next(iter(candidates), None)
