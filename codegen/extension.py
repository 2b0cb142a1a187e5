"""A spec that `extends` a shipped operator: it adds values to that one's axes, or tiles to its list."""

from dataclasses import dataclass, replace

from .axes import parse_tile, parse_value, with_values
from .document import Document
from .errors import SpecError, suggest
from .model import Operator
from .packing import words_of
from .schema import ExtensionFile, validate


@dataclass(frozen=True)
class Extension:
    shipped: Operator
    operator: Operator  # with the shipped variants and the added ones
    documents: tuple[Document, ...]


def is_extension(document: Document) -> bool:
    return isinstance(document.data, dict) and "extends" in document.data


def extend(earlier: Extension, document: Document) -> Extension:
    """What the operator has already is passed over, since a later release may ship what a folder once added."""
    file, operator, at = validate(document, ExtensionFile), earlier.operator, document.at
    if not (file.axes or file.tiles):
        raise SpecError(at("extends"), "the file adds nothing", "give it `axes` or `tiles`")
    axes = {axis.name: axis for axis in operator.axes}
    kinds = {name: axes[name].kind for tile in operator.tiles[:1] for name in tile}
    for name, section in file.axes.items():
        if name not in axes:
            raise SpecError(at("axes", name), f"{operator.name} has no axis {name!r}", suggest(name, axes))
        if name in kinds:
            raise SpecError(at("axes", name), f"{name} belongs to the tiles", "add a whole line under `tiles`")
        locations = [at("axes", name, "values", index) for index in range(len(section.values))]
        added = [
            (parse_value(axes[name].kind, each, where), where)
            for each, where in zip(section.values, locations, strict=True)
        ]
        before, axes[name] = axes[name], with_values(axes[name], added)
        if before.bind == "device" and before.values != axes[name].values:
            raise SpecError(at("axes", name), f"{name} is a branch inside every shipped kernel", "copy the whole spec")
    tiles, tile_locations = list(operator.tiles), list(operator.tile_locations)
    for index, line in enumerate(file.tiles):
        if not kinds:
            raise SpecError(at("tiles"), f"{operator.name} has no tiles", "add values under `axes`")
        if (tile := parse_tile(kinds, line, where := at("tiles", index))) not in tiles:
            tiles.append(tile)
            tile_locations.append(where)
            axes |= {name: with_values(axes[name], [(value, where)]) for name, value in tile.items()}
    extended = replace(
        operator,
        axes=tuple(axes.values()),
        tiles=tuple(tiles),
        tile_locations=tuple(tile_locations),
        inherited_words=tuple(words_of(earlier.shipped)),
    )
    return Extension(earlier.shipped, extended, (*earlier.documents, document))
