"""A message: one piece for each peer, each flattened and padded to whole groups of its own."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from warpsmith._families.mx4.interface import mx4_quantized_size
from warpsmith.generated.ops import mx4_dequantize, mx4_quantize


@dataclass(frozen=True)
class Wire:
    """`counts` are the numbers of values in the pieces."""

    group_size: int
    scale_rule: str
    rounding: str
    generator: torch.Generator | None

    def sizes(self, counts: Sequence[int]) -> list[int]:
        """The bytes of each piece."""
        size_of = {count: mx4_quantized_size(count, self.group_size) for count in set(counts)}
        return [size_of[count] for count in counts]

    def empty(self, counts: Sequence[int], device: torch.device) -> torch.Tensor:
        return torch.empty(sum(self.sizes(counts)), dtype=torch.uint8, device=device)

    def encode(self, values: torch.Tensor, counts: Sequence[int]) -> torch.Tensor:
        message = self.empty(counts, values.device)
        for source, target in self._launches(values.reshape(-1), message, counts):
            mx4_quantize(
                source,
                group_size=self.group_size,
                scale_rule=self.scale_rule,
                rounding=self.rounding,
                generator=self.generator,
                out=target,
            )
        return message

    def decode(self, message: torch.Tensor, counts: Sequence[int], output: torch.Tensor) -> None:
        dense = output if output.is_contiguous() else output.new_empty(output.shape)
        for target, source in self._launches(dense.view(-1), message, counts):
            mx4_dequantize(source, group_size=self.group_size, dtype=target.dtype, columns=target.shape[-1], out=target)
        if dense is not output:
            output.copy_(dense)

    def _launches(
        self, values: torch.Tensor, message: torch.Tensor, counts: Sequence[int]
    ) -> list[tuple[torch.Tensor, torch.Tensor]]:
        """Matching views of the values and the bytes: one pair, unless the pieces are both uneven and padded."""
        if all(count % self.group_size == 0 for count in counts):
            return [(values, message)]
        if len(set(counts)) == 1:
            return [(values.view(len(counts), -1), message.view(len(counts), -1))]
        pairs = zip(values.split(list(counts)), message.split(self.sizes(counts)), strict=True)
        return [(piece, packed) for piece, packed in pairs if len(piece)]
