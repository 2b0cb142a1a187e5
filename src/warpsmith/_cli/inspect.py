"""`warpsmith inspect`: what an operator's variants compile to."""

import re
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import torch
from rich.console import Console
from rich.table import Table

from warpsmith._cli.prebuild import targets_named
from warpsmith._cli.selection import select_operator
from warpsmith._core.errors import BuildError
from warpsmith._core.jit import pool
from warpsmith._core.jit.compilers import FINDERS, Unavailable
from warpsmith._core.jit.inspection import Inspection, serialised_wgmma
from warpsmith._core.jit.recipe import Recipe, Snapshot
from warpsmith._core.runtime.operator import Operator, Variant

DEFAULT_TARGET = "sm_90a"  # for a machine without a GPU


def inspect(name: str, pairs: Sequence[str], arch: str | None, show: str | None) -> None:
    """`show` is source, ptx or sass, or None for a table of resources."""
    operator = select_operator(name)
    target = targets_named([arch] if arch else [] if torch.cuda.is_available() else [DEFAULT_TARGET])[0]
    if show == "ptx" and target.backend != "cuda":
        raise ValueError(f"{target.arch} has no PTX; expected --sass, which shows an AMD GPU's assembly")
    pins = _pins(operator, pairs)
    libraries: dict[Recipe, list[Variant]] = {}
    for variant in operator.variants(target):
        if pins.items() <= variant.items():
            libraries.setdefault(operator.recipe(variant, target), []).append(variant)
    if not libraries:
        raise ValueError(f"{operator.name} has no variant for {' '.join([target.arch, *pairs])}")
    recipes = [replace(each, selection=tuple(map(operator.entry_name, some))) for each, some in libraries.items()]
    if show == "source":
        return _print_sources(recipes)
    try:
        compiler = FINDERS[target.backend]()
    except Unavailable as error:
        raise BuildError(f"{operator.name} cannot be inspected: {error}") from None
    with tempfile.TemporaryDirectory(prefix="warpsmith-") as home, ThreadPoolExecutor(pool.default_jobs()) as threads:
        inspections = threads.map(lambda each: Inspection(each, compiler, Path(tempfile.mkdtemp(dir=home))), recipes)
        if not show:
            return _print_table(f"{operator.name} for {target.arch}", operator, [*libraries.values()], [*inspections])
        for recipe, inspection in zip(recipes, inspections, strict=True):
            print(f"// {recipe}", inspection.ptx() if show == "ptx" else inspection.machine_code(), sep="\n")
    return None


def _pins(operator: Operator, pairs: Sequence[str]) -> Variant:
    axes, pins = [axis.name for axis in operator.bound_at("module", "call")], {}
    for axis, _, value in (pair.partition("=") for each in pairs for pair in each.split(",")):
        if axis not in axes:
            raise ValueError(f"{operator.name} has no {axis!r}; expected AXIS=VALUE pairs of {', '.join(axes)}")
        pins[axis] = operator.axes[axis].parse(value, axis)
    return pins


def _print_sources(recipes: Sequence[Recipe]) -> None:
    """The defines that pick each library, and then each file but the portability layer's, once."""
    snapshots = [Snapshot(recipe) for recipe in recipes]
    for snapshot in snapshots:
        print(f"// ==> {snapshot.recipe} <==\n{snapshot.stub}")
    for origin, content in {file.origin: file.content for each in snapshots for file in each.own_files()}.items():
        print(f"// ==> {origin} <==\n{content.decode(errors='replace')}")


def _print_table(
    title: str, operator: Operator, libraries: Sequence[Sequence[Variant]], inspections: Sequence[Inspection]
) -> None:
    variants = [variant for some in libraries for variant in some]
    varying = [axis for axis in variants[0] if len({variant[axis] for variant in variants}) > 1]
    columns = "kernel", "registers", "spills", "stack", "static smem"
    table = Table(*varying, *columns, title=f"{title}, with sizes in bytes", title_justify="left", box=None)
    for some, inspection in zip(libraries, inspections, strict=True):
        kernels = inspection.kernels_by_variant()
        for variant in some:
            labels = [operator.labels(variant)[axis] for axis in varying]
            for kernel, resources in kernels[operator.entry_name(variant)].items():
                table.add_row(*labels, _short_name(kernel), *map(str, resources))
    Console(markup=False, highlight=False, width=240).print(table)
    for reason in dict.fromkeys(each for inspection in inspections for each in serialised_wgmma(inspection.report)):
        print(f"ptxas serialised a kernel's wgmma instructions, due to {reason}")


def _short_name(signature: str) -> str:
    """Without its namespaces, template arguments and parameters."""
    name = signature.replace("(anonymous namespace)", "").removeprefix("void ")
    return re.split(r"[<(]", name)[0].rpartition("::")[2]
