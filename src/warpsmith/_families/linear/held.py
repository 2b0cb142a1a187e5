"""A quantised weight as the kernels take it, and what a format must say about one."""

from abc import ABC, abstractmethod
from collections.abc import Callable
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


class Held(NamedTuple):
    form: Form
    codes: Tensor
    factors: Tensor | None  # the scales, unless the format packs them among the codes

    @property
    def format(self) -> "Format":
        return FORMATS[self.form.format]

    def data(self) -> Tensor:
        return self.format.data(self)

    def scales(self) -> Tensor:
        return self.format.scales(self)

    def to(self, device: torch.device | str | int) -> "Held":
        with torch.inference_mode(False):
            codes, factors = (each if each is None else each.to(torch.device(device)) for each in self[1:])
            return self.format.native(Held(self.form, codes, factors))  # type: ignore[arg-type]


class Format(ABC):
    """A subclass with a `name` is a format. Its specs name a Decoder: see templates/gemm/decoding/panels.h."""

    name: ClassVar[str]
    data_dtypes: ClassVar[tuple[torch.dtype, ...]]
    stores_bytes: ClassVar[bool] = False  # in a checkpoint, in place of dtypes that few libraries know
    rows_per_scale: ClassVar[int] = 1
    k_multiple: ClassVar[int] = 1

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            FORMATS[cls.name] = cls()

    @abstractmethod
    def hold(self, data: Tensor, scales: Tensor) -> Held:
        """From the standard layout. The scales may say that it is another format of the same `data_dtypes`."""

    @abstractmethod
    def data(self, held: Held) -> Tensor:
        """In the standard layout, as are the scales."""

    @abstractmethod
    def scales(self, held: Held) -> Tensor: ...

    @abstractmethod
    def quantize(self, weight: Tensor, out: tuple[Tensor, Tensor] | None = None) -> tuple[Tensor, Tensor]: ...

    @abstractmethod
    def dequantize(self, held: Held, dtype: torch.dtype) -> Tensor: ...

    @abstractmethod
    def linear(self, form: Form, codes: Tensor, factors: Any) -> Bound:
        """The bias, the offsets and the epilogue's arguments follow."""

    @abstractmethod
    def moe(self, up: Held, down: Held) -> Bound:
        """A Layer follows."""

    def empty_like(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        """For quantize() to fill."""
        data, scales = (torch.empty_like(each, device=weight.device) for each in self.quantize(weight.to("meta")))
        return data, scales

    def native(self, held: Held) -> Held:
        """For the matrix units of the device that it is on."""
        return held

    def scales_source(self, held: Held) -> Tensor:
        return held.codes

    def check_overwrite(self, old: Held, new: Held) -> None:  # noqa: B027
        """Raises ValueError if load_state_dict() needs assign=True for it. The shapes are equal."""

    def overwrite(self, old: Held, new: Held) -> Held:
        """In place if it can be, so that a CUDA graph and any layer that shares the weight follow."""
        old.codes.copy_(new.codes)
        return old


@torch.inference_mode(False)  # an inference tensor has no version, by which a copy knows that it is stale
def hold(data: Tensor, scales: Tensor) -> Held:
    data, scales = expect("data", data, Tensor).detach(), expect("scales", scales, Tensor).detach()
    formats = {dtype: format for format in FORMATS.values() for dtype in format.data_dtypes}
    if data.dtype not in formats:
        raise TypeError(
            f"the dtype of data is {spelled(data.dtype)}; expected one of {', '.join(map(spelled, formats))}"
        )
    check_tensor("scales", scales, scales.shape, scales.dtype, data.device)
    return formats[data.dtype].hold(data, scales)


def check_rank(data: Tensor) -> None:
    if data.dim() not in (2, 3):
        raise wrong_shape("data", data, "the rows of a weight of [N, K] or [E, N, K]")
