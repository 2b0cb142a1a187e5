"""nn.QuantizedExperts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from warpsmith._families.linear.holder import WeightHolder, in_16_bits, is_ready
from warpsmith._families.linear.interface import linear
from warpsmith._families.linear.weight import QuantizedWeight, held_by, wrapped
from warpsmith._families.moe.autograd import fused_operator, nonlinearity_of
from warpsmith._families.moe.interface import checked_weights, experts_nonlinearity, run_layer
from warpsmith._families.moe.unfused import activated, around_experts
from warpsmith.generated.shared.moe import Layer


class Adapter(NamedTuple):
    """Adds scale * second @ first to each expert's up or down weight."""

    weight: str
    first: Tensor  # [E, r, K]
    second: Tensor  # [E, N, r]
    scale: float


class QuantizedExperts(WeightHolder):
    """ws.moe on frozen weights, called as Transformers calls its experts. A float32 input is rounded to bfloat16.

    The arguments are those of ws.moe.
    """

    up_bias: Tensor | None
    down_bias: Tensor | None
    gated: bool = True  # a pickle that lacks these two has these values
    limit: float | None = None
    unpadded_inner: int | None = None  # if a checkpoint's experts were widened with zeros, to whole blocks
    was_transposed: bool = False  # the float weights were [E, K, N], and so are PEFT's adapters

    def __init__(
        self,
        up: QuantizedWeight,
        down: QuantizedWeight,
        *,
        up_bias: Tensor | None = None,
        down_bias: Tensor | None = None,
        activation: str | None = "silu",
        gated: bool = True,
        limit: float | None = None,
    ) -> None:
        super().__init__()
        self.num_experts = held_by("up", up).form.shape[0]
        fused_operator(*checked_weights(up, down, experts_nonlinearity(activation, gated, limit).gated))
        self.activation, self.gated, self.limit = activation, gated, limit
        for name, weight, bias in [("up", up, up_bias), ("down", down, down_bias)]:
            self._hold(name, held_by(name, weight))
            self._hold_bias(f"{name}_bias", bias, self._held(name))

    @property
    def up(self) -> QuantizedWeight:
        return wrapped(self._held("up"))

    @property
    def down(self) -> QuantizedWeight:
        return wrapped(self._held("down"))

    def forward(
        self, hidden_states: Tensor, top_k_index: Tensor, top_k_weights: Tensor, adapters: Sequence[Adapter] = ()
    ) -> Tensor:
        """[tokens, H], and each token's k experts and their gates. The result has the input's dtype."""
        chosen = experts_nonlinearity(self.activation, self.gated, self.limit)
        layer = Layer(top_k_index, top_k_weights, self.up_bias, self.down_bias, *chosen)
        if is_ready(hidden_states):
            return self._run(hidden_states, layer, adapters)
        return self._run(in_16_bits(hidden_states)[0], layer, adapters).to(hidden_states.dtype)

    def _run(self, x: Tensor, layer: Layer, adapters: Sequence[Adapter]) -> Tensor:
        if adapters:
            return self._run_unfused(x, layer, adapters)
        return run_layer(x, self._held("up"), self._held("down"), layer)

    def _run_unfused(self, x: Tensor, layer: Layer, adapters: Sequence[Adapter]) -> Tensor:
        def project(name: str, rows: Tensor, offsets: Tensor) -> Tensor:
            added = None
            for each in adapters:
                if each.weight == name:
                    first, second = each.first.to(rows.dtype), (each.second * each.scale).to(rows.dtype)
                    added = linear(linear(rows, first, offsets=offsets), second, offsets=offsets, residual=added)
            weight, bias = wrapped(self._held(name)), getattr(self, f"{name}_bias")
            return linear(self._prepared(name, rows, offsets), weight, bias, offsets=offsets, residual=added)

        def experts(rows: Tensor, offsets: Tensor) -> Tensor:
            return project("down", activated(project("up", rows, offsets), nonlinearity_of(layer)), offsets)

        return around_experts(x, self._held("down"), layer, experts)

    def _prepared(self, name: str, rows: Tensor, offsets: Tensor) -> Tensor:
        return rows

    def extra_repr(self) -> str:
        experts, hidden, inner = self.down.shape
        kind = f"{self.activation}{'' if self.gated else ', not gated'}{f', limit={self.limit}' if self.limit else ''}"
        return f"{experts} experts, hidden={hidden}, inner={inner}, {kind}, format={self.up.format}"


class PreparingExperts(QuantizedExperts):
    """As PreparingLinear, for the input of each GEMM. The fused layer has no such step."""

    up_order: Tensor | None  # [E, K]
    down_order: Tensor | None

    def __init__(
        self,
        up: QuantizedWeight,
        down: QuantizedWeight,
        orders: Sequence[Tensor | None],
        bound: float | None,
        **options: Any,
    ) -> None:
        super().__init__(up, down, **options)
        self.bound = bound
        for name, order in zip(("up_order", "down_order"), orders, strict=True):
            self.register_buffer(name, order)

    def _run(self, x: Tensor, layer: Layer, adapters: Sequence[Adapter]) -> Tensor:
        return self._run_unfused(x, layer, adapters)

    def _prepared(self, name: str, rows: Tensor, offsets: Tensor) -> Tensor:
        if (order := getattr(self, f"{name}_order")) is not None:
            experts = torch.searchsorted(offsets[:-1], torch.arange(rows.shape[0], device=rows.device), right=True)
            rows = rows.gather(1, order[experts].long())
        return rows if self.bound is None else rows.clamp(-self.bound, self.bound)


class StackedExperts(QuantizedExperts):
    """Called as Llama 4 calls its experts: with every token for each of them in turn, times its gate.

    Most of those rows are zeros. Without biases so are their results, so they go to no expert.
    """

    def forward(self, hidden_states: Tensor, adapters: Sequence[Adapter] = ()) -> Tensor:  # type: ignore[override]
        rows = hidden_states.reshape(self.num_experts, -1, hidden_states.shape[-1])
        experts = torch.arange(self.num_experts, device=rows.device)[:, None]
        ids = experts.where(rows.any(2), -1).view(-1, 1)
        return super().forward(rows.flatten(0, 1), ids, torch.ones_like(ids, dtype=torch.float32), adapters)


class StackedPreparingExperts(StackedExperts, PreparingExperts):
    pass
