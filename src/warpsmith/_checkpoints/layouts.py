"""How each public layout stores a weight.

A weight goes by the key that it would have in floats, such as `q_proj.weight`. A layout names its tensors after that.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import gcd
from typing import ClassVar, NamedTuple

import torch
from torch import Tensor

from warpsmith._checkpoints.standard import Standard, for_each_row
from warpsmith._families.fp8.scales import FLOATS
from warpsmith._families.linear.weight_only_formats import GROUP_SIZES, SYMMETRIC_ZERO
from warpsmith._families.mx4.reference import bytes_of, nibbles_of
from warpsmith._families.weight_only.codings import NVFP4_BLOCK, viewed
from warpsmith.codegen.expressions import ceil_div
from warpsmith.generated.shared.gemm import SCALE_BLOCK
from warpsmith.generated.shared.mx4 import SCALE_GROUP

Shape = tuple[int, ...]
Tensors = Mapping[str, Tensor]

FP8 = (torch.float8_e4m3fn, torch.float8_e4m3fnuz)
_EXPONENTS = (torch.uint8, torch.float8_e8m0fnu)
_INTEGERS = (torch.int32, torch.int64)
_AWQ_NIBBLES = [0, 4, 1, 5, 2, 6, 3, 7]  # in which a word has each of its eight columns


class Part(NamedTuple):
    """One tensor of a weight."""

    # Its key has one of these. A name that starts with a dot stands in for `.weight`, and any other follows it.
    names: Sequence[str]
    dtypes: Sequence[torch.dtype]
    shapes: Sequence[Shape]
    is_optional: bool = False


def key_of(weight: str, name: str) -> str:
    return weight.removesuffix(".weight") + name if name.startswith(".") else weight + name


@dataclass(frozen=True)
class Layout(ABC):
    codes: ClassVar[str]  # the name of the tensor that has them

    @property
    @abstractmethod
    def format(self) -> str: ...

    @abstractmethod
    def shape_of(self, codes: Shape) -> Shape:
        """The weight's [..., N, K]."""

    @abstractmethod
    def parts(self, shape: Shape) -> dict[str, Part]: ...

    @abstractmethod
    def read(self, tensors: Tensors, shape: Shape) -> Standard:
        """The tensors are those of parts(), and may be stacked. Then `shape` has that dimension too."""

    def write(self, weight: Standard) -> dict[str, Tensor]:
        """By their first names."""
        raise NotImplementedError(f"{type(self).__name__} is only read")


@dataclass(frozen=True)
class Fp8(Layout):
    codes = ""
    strategies: tuple[str, ...]  # what a scale may cover: "tensor", "channel" or "block"
    scale_names: tuple[str, ...] = ("_scale", "_scale_inv", ".scale")
    weight_only: bool = False
    transposed: bool = False  # as the float experts of some models are

    @property
    def format(self) -> str:
        return "fp8_weight_only" if self.weight_only else "fp8_block" if self.strategies == ("block",) else "fp8_row"

    def shape_of(self, codes: Shape) -> Shape:
        return self._turned(codes)

    def scale_shapes(self, shape: Shape) -> dict[str, list[Shape]]:
        *groups, n, k = shape
        shapes = {
            "block": [self._turned((*groups, ceil_div(n, SCALE_BLOCK), ceil_div(k, SCALE_BLOCK)))],
            "channel": [(*groups, n, 1), (*groups, n), (*groups, 1, n)],
            "tensor": [(*groups, 1), (*groups,), (*groups, 1, 1), (), (1,)],
        }
        return {strategy: shapes[strategy] for strategy in self.strategies}

    def parts(self, shape: Shape) -> dict[str, Part]:
        shapes = [each for own in self.scale_shapes(shape).values() for each in own]
        return {
            "codes": Part([self.codes], FP8[:1] if self.weight_only else FP8, [self._turned(shape)]),
            "scales": Part(self.scale_names, (*FLOATS, *_EXPONENTS), shapes),
        }

    def read(self, tensors: Tensors, shape: Shape) -> Standard:
        data, scales = tensors["codes"].mT if self.transposed else tensors["codes"], tensors["scales"]
        scales = (scales.view(torch.float8_e8m0fnu) if scales.dtype == torch.uint8 else scales).float()
        if self.strategies == ("block",):
            return Standard(self.format, data, scales.mT if self.transposed else scales, in_blocks=True)
        return Standard(self.format, data, for_each_row(scales, data)[..., None])

    def write(self, weight: Standard) -> dict[str, Tensor]:
        return {"": weight.data, self.scale_names[0]: weight.scales}

    def _turned(self, shape: Shape) -> Shape:
        return (*shape[:-2], shape[-1], shape[-2]) if self.transposed else shape


@dataclass(frozen=True)
class Mxfp4(Layout):
    """As compressed-tensors has it."""

    codes, format = "_packed", "mxfp4"
    scale_names: ClassVar[tuple[str, ...]] = ("_scale",)

    def shape_of(self, codes: Shape) -> Shape:
        return (*codes[:-1], 2 * codes[-1])

    def parts(self, shape: Shape) -> dict[str, Part]:
        *rows, groups = (*shape[:-1], shape[-1] // SCALE_GROUP)
        return {
            "codes": Part([self.codes], (torch.uint8, torch.int8), [self._codes_shape(rows, groups)]),
            "scales": Part(self.scale_names, _EXPONENTS, [(*rows, groups)]),
        }

    def read(self, tensors: Tensors, shape: Shape) -> Standard:
        data, scales = (tensors[name].view(torch.uint8) for name in ("codes", "scales"))
        return Standard(self.format, data.reshape(*shape[:-1], -1), scales)

    def write(self, weight: Standard) -> dict[str, Tensor]:
        *rows, groups = weight.scales.shape
        data = weight.data.view(torch.uint8).reshape(self._codes_shape(rows, groups))
        return {self.codes: data, self.scale_names[0]: weight.scales.view(torch.uint8)}

    def _codes_shape(self, rows: Sequence[int], groups: int) -> Shape:
        return (*rows, groups * SCALE_GROUP // 2)


class Mxfp4InFp8(Mxfp4):
    """DeepSeek-V4's experts."""

    codes, scale_names = "", (".scale", "_scale_inv", "_scale")


class Mxfp4Blocks(Mxfp4):
    """gpt-oss's experts."""

    codes, scale_names = "_blocks", ("_scales",)

    def shape_of(self, codes: Shape) -> Shape:
        return (*codes[:-2], codes[-2] * SCALE_GROUP)

    def _codes_shape(self, rows: Sequence[int], groups: int) -> Shape:
        return (*rows, groups, SCALE_GROUP // 2)


@dataclass(frozen=True)
class Nvfp4(Layout):
    codes, format = "_packed", "nvfp4"

    def shape_of(self, codes: Shape) -> Shape:
        return (*codes[:-1], 2 * codes[-1])

    def parts(self, shape: Shape) -> dict[str, Part]:
        *rows, blocks = (*shape[:-1], shape[-1] // NVFP4_BLOCK)
        return {
            "codes": Part([self.codes], [torch.uint8], [(*rows, blocks * NVFP4_BLOCK // 2)]),
            "scales": Part(["_scale"], FP8[:1], [(*rows, blocks)]),
            "divisor": Part(["_global_scale"], FLOATS, [(*rows[:-1], 1), (*rows[:-1],)]),
        }

    def read(self, tensors: Tensors, shape: Shape) -> Standard:
        factors = for_each_row(tensors["divisor"].float().reciprocal(), tensors["codes"])
        return Standard(self.format, tensors["codes"], tensors["scales"], global_scale=factors)

    def write(self, weight: Standard) -> dict[str, Tensor]:
        assert weight.global_scale is not None
        if len(factors := weight.global_scale.unique()) > 1:
            raise ValueError("its rows have global scales of their own, for which compressed-tensors has no place")
        return {
            self.codes: weight.data.view(torch.uint8),
            "_scale": weight.scales,
            "_global_scale": factors.reciprocal(),
        }


@dataclass(frozen=True)
class _Int4(Layout):
    format = "int4"
    group_size: int | None  # or a whole row

    def groups_in(self, k: int) -> int:
        return ceil_div(k, self.group_size or k)

    def standard(self, codes: Tensor, scales: Tensor, zeros: Tensor | None, groups: Tensor | None) -> Standard:
        """From bytes or words of [..., N, K], scales and zeros of [..., N, groups], and the group of each column."""
        data, order = viewed(codes, torch.int32), None
        k = 8 * data.shape[-1]
        in_order = torch.arange(k, device=data.device) // (stored := min(self.group_size or k, k))
        if groups is not None and not (groups == in_order).all():
            groups, order = groups.sort(stable=True)
            if not (groups == in_order).all():
                raise ValueError(f"its g_idx does not put {stored} columns in each group")
            data = _words(_nibbles(data).take_along_dim(order[..., None, :], -1))
        weight = Standard(self.format, data, _in_16_bits(scales), zeros, order=order)
        if stored == k:
            return weight
        if (size := gcd(stored, k, GROUP_SIZES[0])) not in GROUP_SIZES:
            raise ValueError(f"it has {k} columns in groups of {stored}; expected a multiple of {GROUP_SIZES[-1]}")
        return weight.regrouped(stored, size)


@dataclass(frozen=True)
class PackedInt4(_Int4):
    """As compressed-tensors has it."""

    codes = "_packed"
    has_zeros: bool = False
    has_order: bool = False

    def shape_of(self, codes: Shape) -> Shape:
        return (*codes[:-1], 8 * codes[-1])

    def parts(self, shape: Shape) -> dict[str, Part]:
        *experts, n, k = shape
        zeros = Part(["_zero_point"], [torch.int32], [(*experts, ceil_div(n, 8), self.groups_in(k))])
        return {
            "codes": Part([self.codes], [torch.int32], [(*experts, n, k // 8)]),
            "scales": Part(["_scale"], FLOATS, [(*experts, n, self.groups_in(k))]),
            "shape": Part(["_shape"], _INTEGERS, [(len(shape),)], is_optional=True),
            "groups": Part(["_g_idx"], _INTEGERS, [(*experts, k)], is_optional=not self.has_order),
        } | ({"zeros": zeros} if self.has_zeros else {})

    def read(self, tensors: Tensors, shape: Shape) -> Standard:
        zeros = _nibbles(tensors["zeros"].mT)[..., : shape[-2]].mT if self.has_zeros else None
        return self.standard(tensors["codes"], tensors["scales"], zeros, tensors.get("groups"))

    def write(self, weight: Standard) -> dict[str, Tensor]:
        shape = torch.tensor(self.shape_of(weight.data.shape), device="cpu")
        tensors = {self.codes: weight.data, "_scale": weight.scales, "_shape": shape}
        return tensors if weight.zeros is None else tensors | {"_zero_point": _words(weight.zeros.mT).mT}


@dataclass(frozen=True)
class Gptq(_Int4):
    codes = ".qweight"
    zero_offset: int = 1  # version 1 stores each zero point less this
    has_order: bool = False

    def shape_of(self, codes: Shape) -> Shape:
        return (*codes[:-2], codes[-1], 8 * codes[-2])

    def parts(self, shape: Shape) -> dict[str, Part]:
        *experts, n, k = shape
        return {
            "codes": Part([self.codes], [torch.int32], [(*experts, k // 8, n)]),
            "scales": Part([".scales"], FLOATS, [(*experts, self.groups_in(k), n)]),
            "zeros": Part([".qzeros"], [torch.int32], [(*experts, self.groups_in(k), ceil_div(n, 8))]),
            "groups": Part([".g_idx"], _INTEGERS, [(*experts, k)], is_optional=not self.has_order),
        }

    def read(self, tensors: Tensors, shape: Shape) -> Standard:
        zeros = _nibbles(tensors["zeros"])[..., : shape[-2]].mT + self.zero_offset & 15
        return self.standard(tensors["codes"].mT, tensors["scales"].mT, zeros, tensors.get("groups"))

    def write(self, weight: Standard) -> dict[str, Tensor]:
        weight = weight.regrouped(weight.group_size, self.group_size or weight.group_size)
        columns = (
            torch.arange(8 * weight.data.shape[-1], device="cpu") if weight.order is None else weight.order.argsort()
        )
        zeros = (
            torch.full_like(weight.scales, SYMMETRIC_ZERO, dtype=torch.uint8) if weight.zeros is None else weight.zeros
        )
        return {
            self.codes: _words(_nibbles(weight.data)[:, columns]).mT,
            ".scales": weight.scales.mT,
            ".qzeros": _words(zeros.mT - self.zero_offset & 15),
            ".g_idx": (columns // weight.group_size).int(),
        }


@dataclass(frozen=True)
class Awq(_Int4):
    codes = ".qweight"

    def shape_of(self, codes: Shape) -> Shape:
        return (*codes[:-2], 8 * codes[-1], codes[-2])

    def parts(self, shape: Shape) -> dict[str, Part]:
        *experts, n, k = shape
        return {
            "codes": Part([self.codes], [torch.int32], [(*experts, k, n // 8)]),
            "scales": Part([".scales"], FLOATS, [(*experts, self.groups_in(k), n)]),
            "zeros": Part([".qzeros"], [torch.int32], [(*experts, self.groups_in(k), n // 8)]),
        }

    def read(self, tensors: Tensors, shape: Shape) -> Standard:
        if shape[-1] % 8:
            raise ValueError(f"it has {shape[-1]} columns; expected a multiple of 8")
        codes, zeros = (
            _nibbles(tensors[name]).unflatten(-1, (-1, 8))[..., _AWQ_NIBBLES].flatten(-2) for name in ("codes", "zeros")
        )
        return self.standard(bytes_of(codes.mT), tensors["scales"].mT, zeros.mT, None)


def _nibbles(words: Tensor) -> Tensor:
    return nibbles_of(viewed(words, torch.uint8))


def _words(nibbles: Tensor) -> Tensor:
    return viewed(bytes_of(torch.nn.functional.pad(nibbles, (0, -nibbles.shape[-1] % 8))), torch.int32)


def _in_16_bits(scales: Tensor) -> Tensor:
    """A float32 model's scales take whichever type is closer. Neither moves a weight by more than its own rounding."""
    if scales.dtype != torch.float32:
        return scales
    return min(
        (scales.half(), scales.bfloat16()), key=lambda each: float(((each - scales) / scales).nan_to_num(0).abs().max())
    )
