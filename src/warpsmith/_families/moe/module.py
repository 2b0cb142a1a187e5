"""nn.QuantizedExperts."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from warpsmith._families.linear.holder import WeightHolder, in_16_bits, is_ready
from warpsmith._families.linear.interface import linear
from warpsmith._families.linear.weight import QuantizedWeight, held_by, wrapped
from warpsmith._families.moe.interface import experts_nonlinearity, operator_for
from warpsmith.generated.shared.moe import Layer


class QuantizedExperts(WeightHolder):
    """ws.moe, for inference, called as Transformers calls its experts. A float32 input is rounded to bfloat16.

    The arguments are those of ws.moe.
    """

    up_bias: Tensor | None
    down_bias: Tensor | None
    gated: bool = True  # a pickle that lacks these two has these values
    limit: float | None = None
    unpadded_inner: int | None = None  # if a checkpoint's experts were widened with zeros, to whole blocks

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
        operator_for(up, down, experts_nonlinearity(activation, gated, limit).gated)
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

    def forward(self, hidden_states: Tensor, top_k_index: Tensor, top_k_weights: Tensor) -> Tensor:
        """[tokens, H], and each token's k experts and their gates. The result has the input's dtype."""
        up = self._held("up")
        operator, weights = up.format.moe(up, self._held("down"))
        chosen = experts_nonlinearity(self.activation, self.gated, self.limit)
        layer = Layer(top_k_index, top_k_weights, self.up_bias, self.down_bias, *chosen)
        if is_ready(hidden_states):
            return operator(hidden_states, *weights, layer)
        return operator(in_16_bits(hidden_states)[0], *weights, layer).to(hidden_states.dtype)

    def extra_repr(self) -> str:
        experts, hidden, inner = self.down.shape
        kind = f"{self.activation}{'' if self.gated else ', not gated'}{f', limit={self.limit}' if self.limit else ''}"
        return f"{experts} experts, hidden={hidden}, inner={inner}, {kind}, format={self.up.format}"


class PreparingExperts(QuantizedExperts):
    """As PreparingLinear, for the input of each GEMM. The fused layer has no such step, so this has two calls."""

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

    def forward(self, hidden_states: Tensor, top_k_index: Tensor, top_k_weights: Tensor) -> Tensor:
        count, is_routed = self.num_experts, (top_k_index >= 0) & (top_k_index < self.num_experts)
        experts, slots = top_k_index.where(is_routed, count).flatten().sort(stable=True)
        offsets = torch.searchsorted(experts, torch.arange(count, device=experts.device), right=True, out_int32=True)

        def prepared(rows: Tensor, order: Tensor | None) -> Tensor:
            rows = rows if order is None else rows.gather(1, order[experts.clamp(max=count - 1)].long())
            return rows if self.bound is None else rows.clamp(-self.bound, self.bound)

        rows = prepared(in_16_bits(hidden_states)[0][slots // top_k_index.shape[1]], self.up_order)
        rows = linear(
            rows, self.up, self.up_bias, activation=self.activation, gated=self.gated, limit=self.limit, offsets=offsets
        )
        rows = linear(prepared(rows, self.down_order), self.down, self.down_bias, offsets=offsets)
        results = rows[slots.argsort()].view(*top_k_index.shape, rows.shape[1])
        return (results * top_k_weights.float().where(is_routed, 0)[..., None]).sum(1).to(hidden_states.dtype)


class StackedExperts(QuantizedExperts):
    """Called as Llama 4 calls its experts: with every token for each of them in turn, times its gate.

    Most of those rows are zeros. Without biases so are their results, so they go to no expert.
    """

    def forward(self, hidden_states: Tensor) -> Tensor:  # type: ignore[override]
        rows = hidden_states.reshape(self.num_experts, -1, hidden_states.shape[-1])
        experts = torch.arange(self.num_experts, device=rows.device)[:, None]
        ids = experts.where(rows.any(2), -1).view(-1, 1)
        return super().forward(rows.flatten(0, 1), ids, torch.ones_like(ids, dtype=torch.float32))


class StackedPreparingExperts(StackedExperts, PreparingExperts):  # type: ignore[misc]
    pass
