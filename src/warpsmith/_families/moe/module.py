"""nn.QuantizedExperts."""

from torch import Tensor

from warpsmith._families.linear.holder import WeightHolder, in_16_bits, is_ready
from warpsmith._families.linear.weight import QuantizedWeight, held_by, wrapped
from warpsmith._families.moe.interface import checked_experts, operator_for
from warpsmith.generated.shared.moe import Layer


class QuantizedExperts(WeightHolder):
    """ws.moe, for inference, called as Transformers calls its experts. A float32 input is rounded to bfloat16.

    The arguments are those of ws.moe.
    """

    up_bias: Tensor | None
    down_bias: Tensor | None

    def __init__(
        self,
        up: QuantizedWeight,
        down: QuantizedWeight,
        *,
        up_bias: Tensor | None = None,
        down_bias: Tensor | None = None,
        activation: str = "silu",
    ) -> None:
        super().__init__()
        checked_experts(up, down, activation)
        self.num_experts, self.activation = up.shape[0], activation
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
        operator, weights = operator_for(self._held("up"), self._held("down"))
        layer = Layer(top_k_index, top_k_weights, self.up_bias, self.down_bias, self.activation == "gpt_oss")
        if is_ready(hidden_states):
            return operator(hidden_states, *weights, layer)
        return operator(in_16_bits(hidden_states)[0], *weights, layer).to(hidden_states.dtype)

    def extra_repr(self) -> str:
        experts, hidden, inner = self.down.shape
        return f"{experts} experts, hidden={hidden}, inner={inner}, {self.activation}, format={self.up.format}"
