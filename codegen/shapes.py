"""Read a spec's shapes. Each new name in an input's, or as the length of a list, is a size that the input gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from .document import Key, KeyPath
from .errors import SpecError
from .expressions import Expression
from .model import SUMMARIES, Argument, Shape, Symbol
from .names import Names
from .parsing import MAX_LENGTH, parse_syntax
from .solving import DIMENSION, solve, unknowns_of

EACH = "each "  # marks a size that differs between the items of a list


@dataclass(frozen=True)
class Input:
    """As its spec has it."""

    section: str
    name: str
    shape: Sequence[str]
    length: str | None
    optional: bool

    @property
    def may_be_absent(self) -> bool:
        return self.optional or self.length is not None

    def path(self, position: int) -> KeyPath:
        return self.section, self.name, "shape", position

    def index(self, position: int) -> int:
        """As a Symbol counts it."""
        is_before_the_rest = any(item.endswith("...") for item in self.shape[position:])
        return position if is_before_the_rest else position - len(self.shape)


def shape_items(shape: Sequence[int | str]) -> list[str]:
    """A bare `...` is named `rest`."""
    items = (" ".join(str(item).split()) for item in shape)
    return [item.replace("...", "rest...") if item in ("...", f"{EACH}...") else item for item in items]


def bind_symbols(names: Names, inputs: Sequence[Input]) -> None:
    """Required tensors come first. Among them, an expression is solved only for a name that none gives directly."""
    for each in inputs:
        if each.length and _is_new(names, each.length):
            _add(names, Symbol(each.length, each.name, 0, False, is_length=True), (each.section, each.name, "list"))
    for may_be_absent in (False, True):
        some = [each for each in inputs if each.may_be_absent == may_be_absent]
        for each in some:
            _bind_plain_names(names, each)
        while sum(_solve_dimensions(names, each) for each in some):
            pass
    absent = {each.name: each for each in inputs if each.may_be_absent}
    for name, symbol in names.symbols.items():
        if symbol.tensor in absent and not symbol.is_length:
            written = absent[symbol.tensor].shape[symbol.index]
            others = [
                replace(symbol, tensor=each.name, index=each.index(each.shape.index(written)))
                for each in absent.values()
                if each.name != symbol.tensor and written in each.shape
            ]
            names.symbols[name] = replace(symbol, otherwise=tuple(others))


def resolve_shape(names: Names, written: Sequence[int | str], *path: Key, is_of_list: bool = False) -> Shape:
    items, location = shape_items(written), names.at(*path)

    def source_of(item: str) -> Mapping[str, Symbol]:
        if item.startswith(EACH) and not is_of_list:
            raise SpecError(location, f"{item!r} is in no list", "remove `each`")
        return names.item_symbols if item.startswith(EACH) else names.symbols

    def dimension(item: str) -> Expression:
        if source_of(item) is names.symbols:
            return names.portable(item, *path)
        return Expression(item, item.removeprefix(EACH), location)

    dims = tuple(dimension(item) for item in items if not item.endswith("..."))
    if len(dims) == len(items):
        return Shape(None, dims)
    if len(dims) < len(items) - 1:
        raise SpecError(location, "the shape has more than one `...`", "keep one")
    place, item = next(each for each in enumerate(items) if each[1].endswith("..."))
    symbol = source_of(item).get(item.removeprefix(EACH).removesuffix("..."))
    if not (symbol and symbol.batch):
        hint = "name those dimensions in an input, as in [rows..., K]"
        raise SpecError(location, f"{item!r} does not come from an input", hint)
    return Shape(symbol.name, dims, place)


def check_item_symbols(names: Names, arguments: Sequence[Argument]) -> None:
    lengths = {each.name: each.length.code for each in arguments if each.length}
    for each in arguments:
        used = [each.shape.batch, *(dim.code for dim in each.shape.dims)] if each.shape else []
        for name, symbol in names.item_symbols.items():
            if name in used and lengths[each.name] != lengths[symbol.tensor]:
                problem = f"{each.name} and {symbol.tensor} share {name}, and may differ in length"
                raise SpecError(names.declared[each.name], problem, "give both the same `list`")


def declare_summaries(names: Names, name: str, path: KeyPath) -> None:
    names.scope |= {names.declare(f"{name}_{summary}", *path) for summary in SUMMARIES}


def _is_new(names: Names, name: str) -> bool:
    return name.isidentifier() and name not in {*names.scope, *names.spec.sizes, *names.constants}


def _plain_names(tensor: Input) -> list[tuple[int, Symbol]]:
    return [
        (position, Symbol(item.removesuffix("..."), tensor.name, tensor.index(position), item.endswith("...")))
        for position, item in enumerate(tensor.shape)
    ]


def _bind_plain_names(names: Names, tensor: Input) -> None:
    for position, symbol in _plain_names(tensor):
        path, name = tensor.path(position), symbol.name.removeprefix(EACH)
        if name == symbol.name:
            # No axis has the value 0, which an absent tensor would give it.
            if _is_new(names, name) and not (tensor.may_be_absent and name in names.axes):
                _add(names, symbol, path)
        elif tensor.length is None:
            raise SpecError(names.at(*path), f"{tensor.name} is no list", "remove `each`, or give it a `list` length")
        elif name not in names.item_symbols:
            names.item_symbols[names.declare(name, *path)] = replace(symbol, name=name)
            declare_summaries(names, name, path)


def _solve_dimensions(names: Names, tensor: Input) -> bool:
    """Bind each name that is the only new one in a dimension. Says whether there was any."""
    count = len(names.symbols)
    for position, item in enumerate(tensor.shape):
        if item.endswith("...") or item.startswith(EACH) or len(item) > MAX_LENGTH:
            continue
        location = names.at(*tensor.path(position))
        tree = parse_syntax(item, location)
        unknowns = unknowns_of(tree, {*names.scope, *names.constants, "true", "false"})
        if len(unknowns) != 1 or (name := unknowns[0]) in names.spec.sizes or names.is_word(name):
            continue
        if tensor.may_be_absent and name in names.axes:
            continue
        if (solution := solve(tree, name)) is None:
            hint = "only +, - and * can be undone, so name the dimension and work the rest out under `sizes`"
            raise SpecError(location, f"unknown name {name!r}, and {item!r} cannot be solved for it", hint)
        expression = names.expression(solution, *tensor.path(position), scope={*names.scope, DIMENSION})
        _add(names, Symbol(name, tensor.name, tensor.index(position), False, expression), tensor.path(position))
    return len(names.symbols) > count


def _add(names: Names, symbol: Symbol, path: KeyPath) -> None:
    axis = names.axes.get(symbol.name)
    if symbol.batch or not axis or axis.kind != "int" or axis.bind == "device" or axis.name == "warp_size":
        names.declare(symbol.name, *path)
    names.scope.add(symbol.name)
    names.symbols[symbol.name] = symbol
