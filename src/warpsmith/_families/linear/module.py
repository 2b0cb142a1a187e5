"""nn.QuantizedLinear."""

from typing import Any

import torch
from torch import Tensor

from warpsmith._core.torch_private import view_as_dtype
from warpsmith._families.linear.held import FORMATS
from warpsmith._families.linear.holder import WeightHolder, in_16_bits, is_ready
from warpsmith._families.linear.interface import linear
from warpsmith._families.linear.weight import QuantizedWeight, held_by, wrapped


class QuantizedLinear(WeightHolder):
    """ws.linear in place of torch.nn.Linear, with a frozen weight. A float32 input is rounded to bfloat16.

    Args:
        weight: [out_features, in_features].
        bias: [out_features].
    """

    bias: Tensor | None

    def __init__(self, weight: QuantizedWeight, bias: Tensor | None = None) -> None:
        super().__init__()
        held = held_by("weight", weight)
        if len(held.form.shape) != 2:
            raise ValueError(f"weight has shape {list(held.form.shape)}; expected [out_features, in_features]")
        self.out_features, self.in_features = held.form.shape
        self._hold("weight", held)
        self._hold_bias("bias", bias, held)

    @property
    def weight(self) -> QuantizedWeight:
        return wrapped(self._held("weight"))

    def forward(self, input: Tensor) -> Tensor:
        buffers: dict[str, Any] = self._buffers  # the module's own lookup takes a microsecond for each
        parameters = self._parameters
        bias = parameters["bias"] if "bias" in parameters else self.bias  # noqa: SIM401
        if is_ready(input) and not (input.requires_grad or (bias is not None and bias.requires_grad)):
            form, codes, dtype = self._forms["weight"], buffers["_weight_codes"], self._code_dtypes["weight"]
            codes = codes if dtype is torch.uint8 else view_as_dtype(codes, dtype)
            operator, weight = FORMATS[form.format].linear(form, codes, buffers["_weight_factors"])
            return operator(input, *weight, bias)
        x, dtype = in_16_bits(input)
        return linear(x, self.weight, bias).to(dtype)

    def extra_repr(self) -> str:
        sizes = f"in_features={self.in_features}, out_features={self.out_features}"
        return f"{sizes}, bias={self.bias is not None}, format={self.weight.format}"


class PreparingLinear(QuantizedLinear):
    """For a checkpoint whose input is reordered, as under GPTQ's activation order, or clamped to a bound."""

    weight_order: Tensor | None  # the input's column for each of the weight's

    def __init__(self, weight: QuantizedWeight, bias: Tensor | None, order: Tensor | None, bound: float | None) -> None:
        super().__init__(weight, bias)
        self.bound = bound
        self.register_buffer("weight_order", order)

    def forward(self, input: Tensor) -> Tensor:
        if (order := self.weight_order) is not None and input.shape[-1:] == order.shape:
            input = input.index_select(-1, order)
        return super().forward(input if self.bound is None else input.clamp(-self.bound, self.bound))
