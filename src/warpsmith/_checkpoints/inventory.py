"""The quantised weights among a checkpoint's tensors. Each is checked against its layout before any is read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import torch

from warpsmith._checkpoints import layouts
from warpsmith._checkpoints.files import Stored, stacked
from warpsmith._checkpoints.layouts import FP8, Layout, Shape, key_of
from warpsmith._checkpoints.methods import Method
from warpsmith._checkpoints.places import Place, Places
from warpsmith._checkpoints.standard import Standard
from warpsmith._core.runtime.model import spelled
from warpsmith._quantize.layers import is_transposed

_CODES = ("_packed", "_blocks", ".qweight")
_NARROW = (*FP8, torch.float8_e5m2, torch.int8)
# Those of static activations, and the zeros that older files hold for symmetric weights.
_UNUSED = (
    ".input_scale",
    ".activation_scale",
    "_activation_scale",
    ".input_global_scale",
    ".input_zero_point",
    ".input_scale_ub",
    "_zero_point",
)


class Piece(NamedTuple):
    """One weight of the file: a parameter, or one expert's part of it. In floats it has no layout."""

    key: str  # that it would have in floats
    place: Place
    shape: Shape  # [..., N, K]
    tensors: Mapping[str, Stored]
    layout: Layout | None = None

    @property
    def kind(self) -> object:
        """Pieces of one kind can be stacked."""
        return self.layout, [(name, each.shape, each.dtype) for name, each in self.tensors.items()]

    def keys(self) -> list[str]:
        return [*(each.key for each in self.tensors.values()), *(key_of(self.key, name) for name in _UNUSED)]


def read_pieces(pieces: Sequence[Piece], device: torch.device) -> Standard:
    """One whole parameter, or each expert's piece in turn."""
    first = pieces[0]
    assert first.layout
    names = [name for name in first.tensors if name != "shape"]
    if first.place.expert is None:
        return first.layout.read({name: first.tensors[name].read(device) for name in names}, first.shape)
    tensors = {name: stacked([each.tensors[name] for each in pieces], device) for name in names}
    return first.layout.read(tensors, (len(pieces), *first.shape))


def is_turned(model: Any, places: Places, place: Place, stored: Shape) -> bool:
    """Whether a whole parameter lies in its file as [..., K, N]."""
    turns = bool(place.operations) and not (place.operations[0].check_dims and stored == places.shapes[place.name])
    return is_transposed(model.get_submodule(place.module)) != turns


def quantised_pieces(model: Any, places: Places, method: Method, files: Mapping[str, Stored]) -> Iterator[Piece]:
    """Those of a part that the model lacks are left to Transformers, which reports them."""
    for key, codes in files.items():
        name = next((each for each in _CODES if key.endswith(each)), "")
        weight = key.removesuffix(name) + ".weight" * name.startswith(".")
        if not (name or codes.dtype in _NARROW) or not (place := places.of(weight)):
            continue
        if name and weight in files and files[weight].shape[:1] != (0,):
            raise ValueError(f"the checkpoint has both {key} and {weight}; expected one of them")
        module = model.get_submodule(place.module)
        names = [weight.removesuffix(".weight"), _name_in_the_model(place, weight)]
        classes = ["Linear", *(each.__name__ for each in type(module).__mro__)]
        ranks = [rule.rank(names, classes) if len(method.rules) > 1 else 1 for rule in method.rules]
        fitting = [rule.layout for rule, rank in zip(method.rules, ranks, strict=True) if rank == max(ranks) > 0]
        problems = []
        for layout in (each for each in fitting if each.codes == name):
            if isinstance(layout, layouts.Fp8) and len(codes.shape) == 3 and place.is_plain:
                layout = replace(layout, transposed=is_turned(model, places, place, codes.shape))
            try:
                yield _checked(weight, place, layout, codes, files)
                break
            except ValueError as problem:
                problems.append(problem)
        else:
            raise (
                problems[0] if problems else ValueError(f"{key} is quantised, but not as the quantization_config says")
            )


def _name_in_the_model(place: Place, weight: str) -> str:
    return place.module if place.expert is None else ".".join([place.module, *weight.split(".")[-3:-1]])


def _checked(weight: str, place: Place, layout: Layout, codes: Stored, files: Mapping[str, Stored]) -> Piece:
    if len(codes.shape) < 2 or 0 in codes.shape:
        raise ValueError(f"{codes.key} has shape {list(codes.shape)}; expected a matrix")
    shape, tensors = layout.shape_of(codes.shape), {}
    for role, part in layout.parts(shape).items():
        keys = [key_of(weight, name) for name in part.names]
        if not (stored := next((files[key] for key in keys if key in files), None)):
            if part.is_optional:
                continue
            raise ValueError(f"the checkpoint has {codes.key}, but lacks {' or '.join(keys)}")
        if stored.dtype not in part.dtypes:
            expected = " or ".join(map(spelled, part.dtypes))
            raise ValueError(f"the dtype of {stored.key} is {spelled(stored.dtype)}; expected {expected}")
        if stored.shape not in part.shapes:
            raise ValueError(
                f"{stored.key} has shape {list(stored.shape)}; expected {list(part.shapes[0])}, "
                f"to go with {codes.key} of {list(codes.shape)}"
            )
        tensors[role] = stored
    return Piece(weight, place, shape, tensors, layout)
