"""An operator as its binding declares it, and the list of all of them."""

import importlib
import itertools
import pkgutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from warpsmith._core.jit.recipe import Recipe
from warpsmith._core.jit.toolchains import toolchain_for
from warpsmith._core.runtime.model import Argument, Axis, Buffer, Call, Group, Rule
from warpsmith._core.targets import Target

Variant = dict[str, Any]

OPERATORS: dict[str, "Operator"] = {}  # by key
SHIPPED = "warpsmith"  # the namespace of our own operators

_SHIPPED_HEADERS = tuple((Path(__file__).parents[2] / folder).resolve() for folder in ("templates", "generated"))
_SUFFIXES = {"cuda": "cu", "hip": "hip"}

# Users' copies of released specs name our functions by the places that they had then.
_MOVED = {
    "warpsmith._families.gemm.cost.fp8_": "warpsmith._families.fp8.cost.",
    "warpsmith._families.gemm.cost.tf32_": "warpsmith._families.tf32.cost.",
    **{
        f"warpsmith._reference.{each}.": f"warpsmith._{each}.reference." for each in ("embedding", "fp8", "mx4", "tf32")
    },
}


class Operator:
    def __init__(
        self,
        *,
        name: str,
        module: str,
        module_file: str,
        binding: Callable[..., Any],
        run: Callable[..., Any],
        describe: Callable[..., Call],
        layouts: Callable[..., Mapping[str, Buffer]],
        reference: str,
        backward: str | None = None,
        cost: str | None = None,
        out: str = "out",
        arguments: Sequence[Argument],
        outputs: Sequence[Argument],
        workspaces: Sequence[Argument] = (),
        groups: Sequence[Group] = (),
        settled: Sequence[str] = (),
        variant_names: Sequence[str] = (),
        axes: Sequence[Axis],
        tiles: Sequence[Variant] = ({},),
        rules: Sequence[Rule] = (),
        library: str,
        cuda_only: bool = False,
        include_dirs: Sequence[str] = (),
        flags: Mapping[str, tuple[str, ...]] | None = None,
    ) -> None:
        self.name, self.binding, self.describe, self.reference = name, binding, describe, reference
        self.arguments, self.outputs, self.groups, self.rules = arguments, outputs, groups, rules
        self.backward, self.cost, self.run, self.variant_names = backward, cost, run, variant_names
        self.layouts, self.out, self.tiles, self.workspaces = layouts, out, tiles, workspaces
        self.cuda_only, self._include_dirs, self._flags = cuda_only, include_dirs, flags or {}
        self.axes = {axis.name: axis for axis in axes}
        self._library, self._settled = library, settled  # the axes that arguments set
        self._entry_axes = [axis for axis in self.bound_at("module", "call") if axis.name != "warp_size"]
        self.module_file = module_file
        self._root = Path(module_file).resolve().parents[2]
        self._rendered: Mapping[str, str] | None = None
        self._package = module.removesuffix(f".generated.ops.{name}")
        self.namespace = self._package.replace(".", "_")
        self.key = name if self.namespace == SHIPPED else f"{self.namespace}::{name}"

    def use_rendered(self, root: Path, files: Mapping[str, str]) -> None:
        """Build from the text that was rendered with this binding, whatever root/generated holds."""
        self._root, self._rendered = root, files

    @cache  # noqa: B019 - operators live as long as the process
    def function(self, dotted_name: str) -> Any:
        """A function that the spec names. Imported late, so that a typo in one spec cannot break the package."""
        for old, new in _MOVED.items():
            dotted_name = dotted_name.replace(old, new)
        try:
            if not dotted_name.startswith("."):
                return pkgutil.resolve_name(dotted_name)
            module, _, name = dotted_name.rpartition(".")
            return getattr(importlib.import_module(module, self._package), name)
        except (AttributeError, ImportError) as error:
            raise ImportError(
                f"the spec of {self.name} names {dotted_name}, which cannot be imported: {error}. "
                f"A name that starts with a dot is looked up in {self._root}, and any other on Python's path"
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
            and all(rule.allows({**variant, "target": target}) for rule in self.rules)
        ]

    def labels(self, variant: Variant) -> dict[str, str]:
        return {name: self.axes[name].labels[value] for name, value in variant.items()}

    def variant_name(self, variant: Variant) -> str:
        """For messages and stored timings: its library, and then its call axes."""
        labels = self.labels(variant)
        return " ".join([self._library.format_map(labels), *(labels[axis.name] for axis in self.bound_at("call"))])

    def entry_name(self, variant: Variant) -> str:
        """As in the source's table. Any axis that `variant` lacks is a *."""
        return " ".join(axis.labels[variant[axis.name]] if axis.name in variant else "*" for axis in self._entry_axes)

    def recipe(self, variant: Variant, target: Target) -> Recipe:
        """The whole library that has this variant."""
        return self._recipe(variant, target, [axis.name for axis in self.bound_at("module")])

    def part(self, variant: Variant, target: Target) -> Recipe:
        """As much of that library as a first call compiles at once: one tile, for the axes that its arguments set."""
        if target.simulated:  # which compiles quickly, and mostly to test every variant
            return self.recipe(variant, target)
        modules = [axis.name for axis in self.bound_at("module")]
        return self._recipe(variant, target, [*modules, *self._settled, *self.tiles[0]])

    def _recipe(self, variant: Variant, target: Target, fixed: Sequence[str]) -> Recipe:
        generated = self._root / "generated"
        own_headers = self._root / "templates", generated, *(self._root / each for each in self._include_dirs)
        stand_ins = [] if toolchain_for(target).name == "cuda" else [_SHIPPED_HEADERS[0] / "dialect/headers"]
        stand_ins += [_SHIPPED_HEADERS[0] / "simulator/headers"] if target.simulated else []
        return Recipe(
            self._library.format_map(self.labels(variant)),
            generated / target.backend / f"{self.name}.{_SUFFIXES[target.backend]}",
            (self.entry_name({name: variant[name] for name in fixed if name in variant}),),
            (*own_headers, *_SHIPPED_HEADERS, *stand_ins),
            target,
            self._flags.get(toolchain_for(target).name, ()),
            self.namespace,
            self._rendered,
        )


def key_of(op: str | Callable[..., Any]) -> str:
    """For a key, a binding, a member of torch.ops, or a shipped function with its operator's name."""
    if isinstance(op, str):
        return op.removeprefix(f"{SHIPPED}::")
    registered = str(op).split(".")[:2]  # a member of torch.ops prints as namespace.name, and perhaps an overload
    for key, operator in OPERATORS.items():
        if operator.binding is op or registered == [operator.namespace, operator.name]:
            return key
    return registered[-1] if registered[0] == SHIPPED else getattr(op, "__name__", repr(op))


def find_operators(names: Sequence[str]) -> list[Operator]:
    """The named operators, or all if none is named."""
    for name in names:
        if name not in OPERATORS:
            raise ValueError(f"op is {name}; expected one of {', '.join(OPERATORS)}")
    return [OPERATORS[name] for name in names or OPERATORS]
