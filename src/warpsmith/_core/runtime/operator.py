"""An operator with its model and its libraries, and the list of all of them."""

import ast
import importlib
import itertools
import pkgutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic

import torch
from typing_extensions import TypeVar

from warpsmith._core.jit.recipe import Recipe
from warpsmith._core.jit.toolchains import toolchain_for
from warpsmith._core.runtime.checks import ZeroDivisor
from warpsmith._core.runtime.model import Argument, Axis, Group, in_torch, spelled
from warpsmith._core.targets import HOST, Target
from warpsmith.codegen import model, packing
from warpsmith.codegen.expressions import BadShift, Expression
from warpsmith.codegen.storage import load_model

Result = TypeVar("Result", default=Any)
Variant = dict[str, Any]

OPERATORS: dict[str, "Operator"] = {}  # by key
SHIPPED = "warpsmith"  # the namespace of our own operators

_SHIPPED_HEADERS = tuple((Path(__file__).parents[2] / folder).resolve() for folder in ("templates", "generated"))
TEMPLATES = _SHIPPED_HEADERS[0]
_SUFFIXES = {"cuda": "cu", "hip": "hip"}


@dataclass(frozen=True, eq=False)
class Sources:
    """Where an operator's files are."""

    root: Path  # holds specs/ and templates/
    generated: Path
    rendered: Mapping[str, str] | None = None  # for a user's folder, the text that stands for `generated`
    is_extension: bool = False  # it has only the variants that it adds to a shipped operator

    def read(self, path: str) -> str:
        return self.rendered[path] if self.rendered else (self.generated / path).read_text("utf-8")


class Operator(Generic[Result]):
    # The binding replaces `call` and `run`, once a kernel has been needed.
    call: Callable[..., Result]  # takes the parameters of `signature`, all by position
    interpret: Callable[..., Result]  # the same in Python, which is all that torch.compile can trace
    run: Callable[..., Any]  # takes the arguments of PyTorch's schema and then `out`, below the dispatcher
    run_in_python: Callable[..., Any]
    plans: Any

    def __init__(self, signature: Callable[..., Result], sources: Sources) -> None:
        self.signature, self.name, self.own_sources = signature, signature.__name__, sources
        self._package = signature.__module__.removesuffix(f".generated.ops.{self.name}")
        self.namespace = self._package.replace(".", "_")
        self.shipped_name = self.name if self.namespace == SHIPPED else None
        self.key = self.shipped_name or f"{self.namespace}::{self.name}"
        self.front_recipes: list[Recipe] = []  # of any native function that a family puts in front of the binding
        self.adopt(sources)
        own = self.model
        self.model_text = sources.read(f"models/{self.name}.json")
        self.reference, self.backward, self.cost, self.out = own.reference, own.backward, own.cost, own.out or "out"
        self.arguments = [Argument.of(each, own.arguments) for each in own.arguments]
        self.argument_names = [each.name for each in own.arguments]
        self.outputs = [Argument.of_output(each) for each in own.outputs]
        self.buffers = [*self.outputs, *map(Argument.of_output, own.counters)]  # all that a call allocates
        self.groups = [
            Group(each.name, signature.__annotations__[each.name], own.arguments.index(each.members[0]))
            for each in own.groups
        ]
        self._functions: dict[str, Callable[..., Any]] = {}

    def adopt(self, sources: Sources, narrower: Sequence[Sources] = ()) -> None:
        """Take the variants from these sources. One that any of the `narrower` has is built from the first such."""
        *models, own = (load_model(each.read(f"models/{self.name}.json")) for each in (*narrower, sources))
        self._narrower = list(zip(narrower, models, strict=True))
        self.axes = {axis.name: Axis.of(axis, self.shipped_name) for axis in own.axes}
        self.tiles = [{name: in_torch(name, value) for name, value in tile.items()} for tile in own.tiles] or [{}]
        self.model, self.sources = own, sources
        for name in ("set_by_arguments", "words"):
            vars(self).pop(name, None)

    def evaluate(
        self, expression: Expression, known: Mapping[str, Any], function: Callable[..., Any] | None = None
    ) -> Any:
        """Raises KeyError if it reads a name that is not known. `function` replaces the usual compiled form."""
        if not (function := function or self._functions.get(expression.code)):
            function = self._functions[expression.code] = expression.compiled()
        values = [known[name] for name in expression.names]
        try:
            return function(*[spelled(each) if type(each) is torch.dtype else each for each in values])
        except ZeroDivisionError:
            divisors = " and ".join(map(ast.unparse, expression.divisors))
            raise ZeroDivisor(
                f"the expression at {expression.location} divides by zero; expected {divisors} not to be 0"
            ) from None
        except BadShift as error:
            raise ValueError(f"the expression at {expression.location} {error}") from None

    def allows(self, rule: model.Rule, known: Mapping[str, Any]) -> bool:
        """A rule about something that is not known yet forbids nothing."""
        try:
            return bool(self.evaluate(rule.condition, known))
        except KeyError:
            return True

    @cached_property
    def shapes(self) -> dict[str, model.Shape]:
        return {each.name: each.shape for each in self.arguments if each.shape}

    @cached_property
    def set_by_arguments(self) -> list[tuple[Axis, model.Argument]]:
        """The axes that a dtype or an argument sets, each with that argument. A dimension may set others."""
        deciders = [(axis, self.model.decider(axis)) for axis in self.model.axes]
        return [(self.axes[axis.name], by) for axis, by in deciders if by and (by.axis_kind or axis.kind == "dtype")]

    @cached_property
    def free_names(self) -> list[str]:
        """The sizes, axes and integers from which the inputs' shapes and dtypes follow."""
        own = self.model
        integer_lists = [each for each in own.lists if each.type == "int"]
        return list(
            dict.fromkeys(
                each.name
                for group in (own.symbols, own.item_symbols, own.settled_axes, own.integers, integer_lists)
                for each in group
            )
        )

    @cached_property
    def layout_names(self) -> list[str]:
        """The sizes that say which of its matrices are column-major."""
        return [f"{each.name}_transposed" for each in self.arguments if each.layout == "matrix"]

    @cached_property
    def slots(self) -> list[packing.Slot]:
        return packing.slots_of(self.model)

    @cached_property
    def words(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(packing.words_of(self.model))}

    @cached_property
    def variant_facts(self) -> list[Expression]:
        return packing.variant_facts(self.model)

    @property
    def host_recipes(self) -> list[Recipe]:
        """Its binding's comes first."""
        return [
            self.host_recipe(f"{self.name}-binding", self.sources, f"bindings/{self.name}.cpp"),
            *self.front_recipes,
        ]

    def host_recipe(self, name: str, sources: Sources, path: str | Path) -> Recipe:
        source, rendered = sources.generated / path, sources.rendered
        return Recipe(name, source, (), (TEMPLATES,), HOST, op=self.name, rendered=rendered, folder=sources.root)

    @cache  # noqa: B019 - operators live as long as the process
    def function(self, dotted_name: str) -> Any:
        """A function that the spec names. Imported late, so that a typo in one spec cannot break the package."""
        try:
            if not dotted_name.startswith("."):
                return pkgutil.resolve_name(dotted_name)
            module, _, name = dotted_name.rpartition(".")
            return getattr(importlib.import_module(module, self._package), name)
        except (AttributeError, ImportError) as error:
            raise ImportError(
                f"the spec of {self.name} names {dotted_name}, which cannot be imported: {error}. "
                f"A name that starts with a dot is looked up in {self.own_sources.root}, and any other on Python's path"
            ) from error

    def grouped(self, arguments: Sequence[Any]) -> list[Any]:
        """From the arguments of PyTorch's schema to those that the spec's own functions take."""
        nested = list(arguments)
        for group in reversed(self.groups):
            members = slice(group.start, group.start + len(group.kind._fields))
            nested[members] = [group.kind(*nested[members])]
        return nested

    def bound_at(self, *times: str) -> list[Axis]:
        return [axis for axis in self.axes.values() if axis.bind in times]

    def combinations(self, pinned: Mapping[str, Any]) -> Iterator[Variant]:
        """Every choice of the module and call axes that agrees with `pinned`, whatever the rules say."""
        choices = {
            axis.name: [value for value in axis.labels if pinned.get(axis.name, value) == value]
            for axis in self.bound_at("module", "call")
            if axis.name not in self.tiles[0]
        }
        return (
            dict(zip(choices, values, strict=True)) | tile
            for tile in self.tiles
            if all(pinned.get(name, value) == value for name, value in tile.items())
            for values in itertools.product(*choices.values())
        )

    def variants(self, target: Target) -> list[Variant]:
        """The variants that were generated for a target."""
        return [
            variant
            for variant in self.combinations({"warp_size": target.warp_size})
            if variant.get("smem_tier", 0) <= target.smem_per_block
            and all(self.allows(rule, {**variant, "target": target}) for rule in self.model.rules)
        ]

    def labels(self, variant: Variant) -> dict[str, str]:
        return {name: self.axes[name].labels[value] for name, value in variant.items()}

    def variant_name(self, variant: Variant) -> str:
        """For messages and stored timings: its library, and then its call axes."""
        labels = self.labels(variant)
        return " ".join(
            [self.model.library_pattern.format_map(labels), *(labels[axis.name] for axis in self.bound_at("call"))]
        )

    def entry_name(self, variant: Variant) -> str:
        """As in the source's table. Any axis that `variant` lacks is a *."""
        labels = self.labels(variant)
        return " ".join(labels.get(axis.name, "*") for axis in self.model.entry_axes)

    def recipe(self, variant: Variant, target: Target) -> Recipe:
        """The whole library that has this variant."""
        return self._recipe(variant, target, [axis.name for axis in self.bound_at("module")])

    def part(self, variant: Variant, target: Target) -> Recipe:
        """As much of that library as a first call compiles at once: one tile, for the axes that its arguments set."""
        if target.simulated:  # which compiles quickly, and mostly to test every variant
            return self.recipe(variant, target)
        modules = [axis.name for axis in self.bound_at("module")]
        of_tile = [name for name in self.tiles[0] if name not in self.model.listed_axes]
        return self._recipe(variant, target, [*modules, *(axis.name for axis in self.model.settled_axes), *of_tile])

    def alone(self, variant: Variant, target: Target) -> Recipe:
        """A library of only this variant."""
        return self._recipe(variant, target, list(self.axes))

    def sources_of(self, variant: Variant) -> Sources:
        values = {name: spelled(each) if type(each) is torch.dtype else each for name, each in variant.items()}
        for sources, own in self._narrower:
            has_values = all(values.get(axis.name, axis.values[0]) in axis.values for axis in own.axes)
            if has_values and any(tile.items() <= values.items() for tile in own.tiles or [{}]):
                return sources
        return self.sources

    def _recipe(self, variant: Variant, target: Target, fixed: Sequence[str]) -> Recipe:
        sources, kernel = self.sources_of(variant), self.model.kernel
        library = self.model.library_pattern.format_map(self.labels(variant))
        root, generated = sources.root, sources.generated
        own_headers = [generated / "headers" / library] * kernel.is_template
        own_headers += [] if sources.is_extension else [root / "templates"]
        own_headers += [generated, *(root / each for each in kernel.include_dirs)]
        stand_ins = [] if toolchain_for(target).name == "cuda" else [TEMPLATES / "dialect/headers"]
        stand_ins += [TEMPLATES / "simulator/headers"] if target.simulated else []
        return Recipe(
            library,
            generated / target.backend / f"{self.name}.{_SUFFIXES[target.backend]}",
            (self.entry_name({name: variant[name] for name in fixed if name in variant}),),
            (*own_headers, *_SHIPPED_HEADERS, *stand_ins),
            target,
            kernel.flags.get(toolchain_for(target).name, ()),
            self.namespace,
            self.name,
            sources.rendered,
            root,
        )


def key_of(op: str | Callable[..., Any]) -> str:
    """For a key, a signature, a member of torch.ops, or a shipped function with its operator's name."""
    if isinstance(op, str):
        return op.removeprefix(f"{SHIPPED}::")
    registered = str(op).split(".")[:2]  # a member of torch.ops prints as namespace.name, and perhaps an overload
    for key, operator in OPERATORS.items():
        if operator.signature is op or registered == [operator.namespace, operator.name]:
            return key
    return registered[-1] if registered[0] == SHIPPED else getattr(op, "__name__", repr(op))


def find_operators(names: Sequence[str]) -> list[Operator]:
    """The named operators, or all if none is named."""
    for name in names:
        if name not in OPERATORS:
            raise ValueError(f"op is {name}; expected one of {', '.join(OPERATORS)}")
    return [OPERATORS[name] for name in names or OPERATORS]
