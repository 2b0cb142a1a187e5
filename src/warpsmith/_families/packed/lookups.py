"""The lookups of a QuantizedTableBatchedEmbedding, for the module and for compiled graphs."""

from dataclasses import dataclass

import torch
from torch import Tensor

from warpsmith._families.packed.turns import Turns
from warpsmith._families.tbe.bad_indices import Alarm
from warpsmith._families.tbe.key_map import KeyMap
from warpsmith._families.tbe.layout import Layout
from warpsmith.generated.ops import packed_lookup
from warpsmith.generated.shared.tbe import Batch, PackedTables


@dataclass
class Lookups:
    tables: PackedTables
    layout: Layout
    pooling: str
    output_dtype: torch.dtype
    alarm: Alarm
    key_map: KeyMap | None
    turns: Turns
    allows_holes: bool  # among the caller's indices

    def batch_of(self, indices: Tensor, offsets: Tensor, weights: Tensor | None, sizes: object) -> Batch:
        return Batch(indices, offsets, self.pooling, weights)

    def forward(self, batch: Batch, trains: bool = False) -> Tensor:
        count = self.alarm.before_lookup()
        if self.key_map is None:
            output = packed_lookup(self.tables, batch, self.output_dtype, self.alarm.operands)
        else:
            with self.turns:
                batch = batch._replace(indices=self.key_map.find(batch, self.allows_holes))
                output = packed_lookup(self.tables, batch, self.output_dtype, self.alarm.operands)
        if count is not None:
            self.alarm.after_lookup(count, self.layout, batch)
        return output
