"""A quantised weight as the kernels take it, and what a format must say about one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_tensor, expect, wrong_shape
from warpsmith._core.runtime.model import spelled

Bound = tuple[Callable[..., Tensor], tuple[Any, ...]]  # an operator, and the arguments that it takes after x

FORMATS: dict[str, "Format"] = {}  # by name


class Form(NamedTuple):
    format: str
    shape: tuple[int, ...]
    data_dtype: torch.dtype  # as they were given
    scales_dtype: torch.dtype
    group_size: int = 0  # of INT4
    scales_shape: tuple[int, ...] = ()  # where the panels do not tell it
    extras: tuple[str, ...] = ()  # the names of its other parts

    @property
    def parts(self) -> tuple[str, ...]:
        """As QuantizedWeight and a state_dict() name them."""
        return "data", "scales", *self.extras


class Held(NamedTuple):
    form: Form
    codes: Tensor
    factors: Tensor | None  # the scales that the format does not pack among the codes

    @property
    def format(self) -> "Format":
        return FORMATS[self.form.format]

    def data(self) -> Tensor:
        return self.format.data(self)

    def scales(self) -> Tensor:
        return self.format.scales(self)

    def part(self, name: str) -> Tensor:
        return getattr(self.format, name)(self)  # type: ignore[no-any-return]

    def parts(self) -> dict[str, Tensor]:
        return {name: self.part(name) for name in self.form.parts}

    def to(self, device: torch.device | str | int) -> "Held":
        with torch.inference_mode(False):
            codes, factors = (each if each is None else each.to(torch.device(device)) for each in self[1:])
            return self.format.native(Held(self.form, codes, factors))  # type: ignore[arg-type]


class Format(ABC):
    """A subclass with a `name` is a format. Its specs name a Decoder: see templates/gemm/decoding/panels.h.

    For each of its `extras`, it has a method of that name, which is like data().
    """

    name: ClassVar[str]
    bits: ClassVar[float]  # that it holds for each value, or a little more
    data_dtypes: ClassVar[tuple[torch.dtype, ...]]
    extras: ClassVar[tuple[str, ...]] = ()  # the parts that it may have beside data and scales
    stores_bytes: ClassVar[bool] = False  # in a checkpoint, in place of dtypes that few libraries know
    rows_per_scale: ClassVar[int] = 1
    k_multiple: ClassVar[int] = 1

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            FORMATS[cls.name] = cls()

    def claims(self, data: Tensor, scales: Tensor) -> bool:
        """Whether these tensors alone say that a weight is in this format."""
        return data.dtype in self.data_dtypes

    @abstractmethod
    def hold(self, data: Tensor, scales: Tensor) -> Held:
        """From the standard layout, and any extras by name. The scales may say that it is a sibling format."""

    @abstractmethod
    def data(self, held: Held) -> Tensor:
        """In the standard layout, as are the scales."""

    @abstractmethod
    def scales(self, held: Held) -> Tensor: ...

    @abstractmethod
    def empty_like(self, weight: Tensor, group_size: int | None) -> dict[str, Tensor]:
        """The parts. quantize() fills the data and the scales, and any other has its value for each matrix."""

    @abstractmethod
    def quantize(self, rows: Tensor, data: Tensor, scales: Tensor, *extras: Tensor) -> None:
        """Some rows of one matrix."""

    @abstractmethod
    def dequantize(self, held: Held, dtype: torch.dtype) -> Tensor: ...

    @abstractmethod
    def linear(self, form: Form, codes: Tensor, factors: Any) -> Bound:
        """The bias, the offsets and the epilogue's arguments follow."""

    @abstractmethod
    def moe(self, up: Held, down: Held) -> Bound:
        """A Layer follows."""

    def coding_of(self, held: Held) -> str:
        """As the spec of input_gradient names it."""
        return self.name

    def native(self, held: Held) -> Held:
        """For the matrix units of the device that it is on."""
        return held

    def source_of(self, held: Held, part: str) -> Tensor:
        """The tensor that holds it."""
        return held.codes if part == "data" or held.factors is None else held.factors

    def check_overwrite(self, old: Held, new: Held) -> None:  # noqa: B027
        """Raises ValueError if load_state_dict() needs assign=True for it. The shapes are equal."""

    def overwrite(self, old: Held, new: Held) -> Held:
        """In place if it can be, so that a CUDA graph and any layer that shares the weight follow."""
        old.codes.copy_(new.codes)
        if old.factors is not None and new.factors is not None:
            old.factors.copy_(new.factors.reshape(old.factors.shape))
        return old._replace(form=new.form)


@torch.inference_mode(False)  # an inference tensor has no version, by which a copy knows that it is stale
def hold(parts: Mapping[str, Tensor | None], format: str | None = None) -> Held:
    """A part that is None is left out. `format` is for one that no tensors claim."""
    given = {
        name: expect(name, part, Tensor).detach()
        for name, part in parts.items()
        if part is not None or name in ("data", "scales")
    }
    data, scales, *_ = given.values()
    kind = FORMATS.get(format or "")
    if not (kind and data.dtype in kind.data_dtypes and not kind.claims(data, scales)):
        kind = next((each for each in FORMATS.values() if each.claims(data, scales)), None)
    if not kind:
        known = dict.fromkeys(spelled(dtype) for each in FORMATS.values() for dtype in each.data_dtypes)
        raise TypeError(f"the dtype of data is {spelled(data.dtype)}; expected one of {', '.join(known)}")
    for name, part in given.items():
        check_tensor(name, part, part.shape, part.dtype, data.device)
        if name not in ("data", "scales", *kind.extras):
            owners = " or ".join(each.name for each in FORMATS.values() if name in each.extras)
            raise ValueError(f"{name} is given; expected None, as only {owners} has it, and this is {kind.name}")
    return kind.hold(**given)


def check_rank(data: Tensor) -> None:
    if data.dim() not in (2, 3):
        raise wrong_shape("data", data, "the rows of a weight of [N, K] or [E, N, K]")


def empty_rows(weight: Tensor, columns: int, dtype: torch.dtype) -> Tensor:
    """With an element for each so many of the weight's columns."""
    return weight.new_empty((*weight.shape[:-1], weight.shape[-1] // columns), dtype=dtype)
