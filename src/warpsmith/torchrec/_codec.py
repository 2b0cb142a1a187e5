"""MX4 for TorchRec's all-to-all of embeddings and of their gradients."""

from dataclasses import dataclass

import torch
from torchrec.distributed.types import CommOp, QuantizedCommCodecs

from warpsmith._core.runtime.checks import expect
from warpsmith._core.runtime.operator import OPERATORS
from warpsmith._families.mx4.interface import mx4_quantized_size
from warpsmith.generated.ops import mx4_dequantize, mx4_quantize


@dataclass
class _Context:
    """TorchRec keeps one for each all-to-all, and reads these fields."""

    padded_dim_sum_per_rank: list[int] | None = None
    row_dim: int = 0  # a positive one asks for its FP8 padding


@dataclass(frozen=True, kw_only=True)
class MX4Codec:
    """TorchRec's QuantizedCommCodec, with the options of mx4_quantize. It decodes to float32."""

    group_size: int = 32
    scale_rule: str = "even"
    rounding: str = "nearest_away"

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            OPERATORS["mx4_quantize"].axes[name].check(value, name)

    @property
    def quantized_dtype(self) -> torch.dtype:
        return torch.uint8

    def create_context(self) -> _Context:
        return _Context()

    def encode(self, input_tensor: torch.Tensor, ctx: _Context | None = None) -> torch.Tensor:
        # TorchRec passes a context only where it also sizes its buffers by the codec.
        if ctx is None:
            raise ValueError(
                "ctx is None; expected one from create_context(). MX4Codec serves all-to-all only: "
                "a reduce-scatter would add up its bytes"
            )
        if (
            ctx.padded_dim_sum_per_rank
            and input_tensor.dim() == 2
            and (short := -input_tensor.shape[1] % self.group_size)
        ):
            input_tensor = torch.nn.functional.pad(input_tensor, (0, short))  # TorchRec 1.6 leaves this to the codec
        self.calc_quantized_size(input_tensor.numel())
        values = input_tensor.reshape(-1)
        return mx4_quantize(values, group_size=self.group_size, scale_rule=self.scale_rule, rounding=self.rounding)

    def decode(self, input_grad: torch.Tensor, ctx: _Context | None = None) -> torch.Tensor:
        return mx4_dequantize(input_grad, group_size=self.group_size)

    def calc_quantized_size(self, input_len: int, ctx: _Context | None = None) -> int:
        """The bytes of a piece. TorchRec encodes all pieces as one tensor, so each must be whole groups."""
        if input_len % self.group_size:
            raise ValueError(
                f"TorchRec would send {input_len} values; expected a multiple of group_size, {self.group_size}. "
                "Change the batch size, the dims or group_size"
            )
        return mx4_quantized_size(input_len, self.group_size)

    def padded_size(
        self, input_tensor: torch.Tensor, dim_per_rank: list[int], my_rank: int, qcomm_ctx: _Context
    ) -> tuple[int, int]:
        """The width of this rank's pooled rows as whole groups, and how much of that is padding."""
        padded = [dim + -dim % self.group_size for dim in dim_per_rank]
        qcomm_ctx.padded_dim_sum_per_rank = None if padded == dim_per_rank else padded
        return padded[my_rank], padded[my_rank] - dim_per_rank[my_rank]


_DEFAULT = MX4Codec()


def mx4_codecs_registry(
    *, forward: MX4Codec | None = _DEFAULT, backward: MX4Codec | None = _DEFAULT
) -> dict[str, QuantizedCommCodecs]:
    """A `qcomm_codecs_registry` for any of TorchRec's sharders, or ours. None leaves a direction uncompressed."""
    codecs = {name: codec for name, codec in [("forward", forward), ("backward", backward)] if codec is not None}
    for name, codec in codecs.items():
        expect(name, codec, MX4Codec)
    exchanges = (CommOp.POOLED_EMBEDDINGS_ALL_TO_ALL, CommOp.SEQUENCE_EMBEDDINGS_ALL_TO_ALL)
    return {exchange.name: QuantizedCommCodecs(**codecs) for exchange in exchanges}
