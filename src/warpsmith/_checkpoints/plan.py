"""Which layers a checkpoint fills with quantised weights, and which of its tensors are left to Transformers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor

from warpsmith._checkpoints.files import Stored
from warpsmith._checkpoints.inventory import Piece, is_turned, quantised_pieces
from warpsmith._checkpoints.layouts import Shape, key_of
from warpsmith._checkpoints.methods import Method
from warpsmith._checkpoints.places import Places
from warpsmith._core.runtime.model import spelled
from warpsmith._families.fp8.scales import FLOATS
from warpsmith._quantize.layers import FloatLayer, Unconvertible, is_transposed
from warpsmith._quantize.survey import tied_modules

_STRAY = re.compile(r"(.*\.weight)_(scale|scale_inv|zero_point|global_scale)|(.*)\.(qzeros|g_idx)")


@dataclass
class Layer:
    floats: FloatLayer
    weights: list[list[list[Piece]]]  # for each parameter, its one or two halves, each with all its experts' pieces
    biases: list[Stored] = field(default_factory=list)  # that the file has, and the float layer lacks

    @property
    def pieces(self) -> list[Piece]:
        return [piece for halves in self.weights for half in halves for piece in half]


@dataclass
class Plan:
    layers: dict[str, Layer] = field(default_factory=dict)
    rest: dict[str, Any] = field(default_factory=dict)  # by key, what gives the tensor when it is indexed
    dequantised: dict[str, list[Piece]] = field(default_factory=lambda: defaultdict(list))  # by the reason


@dataclass(frozen=True)
class _Dequantised:
    """A weight that the model needs in floats."""

    piece: Piece
    turned: bool

    def __getitem__(self, index: Any) -> Tensor:
        piece = self.piece
        assert piece.layout
        tensors = {name: each.read(torch.device("cpu")) for name, each in piece.tensors.items()}
        values = piece.layout.read(tensors, piece.shape).values()
        return (values.mT.contiguous() if self.turned else values)[index]


def plan_quantised(model: Any, places: Places, method: Method, files: Mapping[str, Stored]) -> Plan:
    by_module, plan, tied = _by_module(quantised_pieces(model, places, method, files)), Plan(), tied_once_loaded(model)
    rest = _without(files, (piece for pieces in by_module.values() for piece in pieces))
    in_floats = _by_module(_float_pieces(model, places, rest))
    for name, pieces in by_module.items():
        try:
            floats = FloatLayer(model, [name], tied)
            others = [each for each in in_floats.get(name, []) if each.place.parameter in floats.parameters]
            if any(0 not in each.shape for each in others):
                raise Unconvertible("only some of its weights are quantised")
            layer = plan.layers[name] = _layer_of(name, floats, pieces)
        except Unconvertible as reason:
            _dequantise(plan, model, pieces, str(reason))
            continue
        for each in others:  # placeholders, which make a loader fail that would leave these experts random
            del rest[each.key]
        if not floats.has_bias:  # GPTQ gives every layer one
            layer.biases = [rest.pop(key) for each in pieces if (key := key_of(each.key, ".bias")) in rest]
    _check_strays(rest, places)
    plan.rest |= {key: each.source for key, each in rest.items()}
    return plan


def plan_floats(model: Any, places: Places, layers: Mapping[str, FloatLayer], files: Mapping[str, Stored]) -> Plan:
    """A layer that Transformers must rearrange first is not in it."""
    plan = Plan()
    for name, pieces in _by_module(_float_pieces(model, places, files)).items():
        own = [each for each in pieces if name in layers and each.place.parameter in layers[name].parameters]
        if own and all(each.place.is_plain for each in own):
            plan.layers[name] = _layer_of(name, layers[name], own)
    rest = _without(files, (piece for layer in plan.layers.values() for piece in layer.pieces))
    plan.rest = {key: each.source for key, each in rest.items()}
    return plan


def tied_once_loaded(model: Any) -> set[str]:
    """Transformers ties them only after loading."""
    names = {name.rpartition(".")[0] for pair in model.all_tied_weights_keys.items() for name in pair}
    return names | tied_modules(model)


def _by_module(pieces: Iterable[Piece]) -> dict[str, list[Piece]]:
    grouped = defaultdict(list)
    for piece in pieces:
        grouped[piece.place.module].append(piece)
    return grouped


def _without(files: Mapping[str, Stored], pieces: Iterable[Piece]) -> dict[str, Stored]:
    taken = {key for piece in pieces for key in piece.keys()}  # noqa: SIM118 (it is no mapping)
    return {key: each for key, each in files.items() if key not in taken}


def _float_pieces(model: Any, places: Places, files: Mapping[str, Stored]) -> Iterable[Piece]:
    for key, stored in files.items():
        if len(shape := stored.shape) < 2 or not (place := places.of(key)):
            continue
        if stored.dtype not in (*FLOATS, torch.float64) and model.get_parameter(place.name).is_floating_point():
            raise ValueError(
                f"the dtype of {key} is {spelled(stored.dtype)}; expected floats, as nothing says how it is quantised"
            )
        if place.expert is None and place.is_plain and is_turned(model, places, place, shape):
            yield Piece(key, place, (*shape[:-2], shape[-1], shape[-2]), {"turned": stored})
        else:
            yield Piece(key, place, shape, {"values": stored})


def _check_strays(rest: Mapping[str, Stored], places: Places) -> None:
    for key in rest:
        if (found := _STRAY.fullmatch(key)) and places.of(weight := found[1] or f"{found[3]}.weight"):
            raise ValueError(f"the checkpoint has {key}, but no codes for {weight}")
        # AWQ has such scales for Falcon, StarCoder2 and their kin.
        if key.endswith(".scales") and not (places.of(key) or places.of(key.removesuffix("scales") + "weight")):
            raise ValueError(f"Warpsmith cannot load this checkpoint: {key} scales an activation")


def _dequantise(plan: Plan, model: Any, pieces: list[Piece], reason: str) -> None:
    for piece in pieces:
        place = piece.place
        if place.expert is not None and not place.operations:
            raise ValueError(f"Warpsmith cannot load {place.module}: {reason}")
        # FP8 experts lie in the file as the float ones do, and any other weight as [N, K].
        turned = getattr(piece.layout, "transposed", False) or is_transposed(model.get_submodule(place.module))
        plan.rest[piece.key] = _Dequantised(piece, turned and place.expert is None)
        plan.dequantised[reason].append(piece)


def _layer_of(name: str, floats: FloatLayer, pieces: list[Piece]) -> Layer:
    if not all(each.place.is_plain and each.place.parameter in floats.parameters for each in pieces):
        raise Unconvertible("Transformers rearranges its weights")
    weights = [
        _halves(f"{name}.{parameter}", shape, [each for each in pieces if each.place.parameter == parameter])
        for parameter, shape in zip(floats.parameters, floats.shapes, strict=True)
    ]
    if len({each.layout and each.layout.format for each in pieces}) > 1 or any(
        piece.kind != halves[0][0].kind for halves in weights for half in halves for piece in half
    ):
        raise Unconvertible("its experts are not all quantised alike")
    return Layer(floats, weights)


def _halves(name: str, shape: Shape, pieces: list[Piece]) -> list[list[Piece]]:
    if not pieces:
        raise ValueError(f"the checkpoint lacks {name}")
    first = pieces[0].place
    experts = [None] if first.expert is None else range(shape[0])
    halves = [None] if first.half is None else [0, 1]
    expected = shape if first.expert is None else (shape[1] // len(halves), shape[2])
    found = {(each.place.half, each.place.expert): each for each in pieces}
    for piece in pieces:
        if piece.place.expert not in experts or piece.place.half not in halves:
            raise ValueError(f"the checkpoint has {piece.key}, for which {name} of {list(shape)} has no place")
        if piece.shape != expected:
            key = next(iter(piece.tensors.values())).key
            raise ValueError(f"{key} holds a weight of {list(piece.shape)}; expected {list(expected)}, for {name}")
    for half, expert in ((half, expert) for half in halves for expert in experts if (half, expert) not in found):
        part = "part" if half is None else ("gate projection", "up projection")[half]
        raise ValueError(f"the checkpoint lacks expert {expert}'s {part} of {name}, such as {pieces[0].key} is")
    return [[found[half, expert] for expert in experts] for half in halves]
