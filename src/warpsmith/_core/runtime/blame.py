"""A library that does not build: find the variant at fault, and the line of the spec that lists it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from warpsmith._core.errors import BadInstance, BuildError
from warpsmith._core.jit.libraries import build_missing
from warpsmith._core.runtime.operator import Operator, Variant
from warpsmith._core.targets import Target
from warpsmith.codegen.errors import Location


def blame_library(operator: Operator, variants: Sequence[Variant], target: Target, failure: BuildError) -> BuildError:
    """`variants` are those of one library. Halving them finds the first that fails."""
    if not isinstance(failure, BadInstance):
        return failure
    while len(variants) > 1:
        half = variants[: len(variants) // 2]
        recipe = replace(operator.recipe(half[0], target), selection=tuple(map(operator.entry_name, half)))
        if isinstance(result := build_missing([recipe])[recipe], BuildError):
            variants, failure = half, result
        else:
            variants = variants[len(half) :]
    return blame_variant(operator, variants[0], target, failure)


def blame_variant(operator: Operator, variant: Variant, target: Target, failure: BuildError) -> BuildError:
    """A value is at fault if the variant builds with another in its place. If none is, the header is."""
    trials = {operator.alone(other, target): blame for other, blame in _neighbours(operator, variant, target)}
    culprits = [trials[recipe] for recipe, result in build_missing(trials).items() if isinstance(result, Path)]
    if not culprits:
        return failure
    where = f"{operator.name} in {operator.sources_of(variant).root} for {target.arch}"
    diagnostics = str(failure).partition("\n")[2]
    return BuildError(f"{' with '.join(sorted(culprits))} of {where} did not build:\n{diagnostics}")


def _neighbours(operator: Operator, variant: Variant, target: Target) -> Iterator[tuple[Variant, str]]:
    """For each axis, and for the tile, a variant that differs in only that, and where this one's value is listed."""
    model, labels, tiled = operator.model, operator.labels(variant), set(operator.tiles[0])
    lines: list[tuple[set[str], Location]] = [
        ({axis.name}, axis.location_of(axis.values[list(operator.axes[axis.name].labels).index(variant[axis.name])]))
        for axis in model.entry_axes
        if axis.name not in tiled
    ]
    if tiled:
        lines.append((tiled, model.tile_locations[operator.tiles.index({name: variant[name] for name in tiled})]))
    others = [(other, {name for name in other if other[name] != variant[name]}) for other in operator.variants(target)]
    for names, location in lines:
        if neighbour := next((other for other, differing in others if differing and differing <= names), None):
            yield neighbour, f"{location}: {', '.join(f'{name}={labels[name]}' for name in labels if name in names)}"
