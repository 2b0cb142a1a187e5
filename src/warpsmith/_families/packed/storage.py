"""The bytes behind a QuantizedTableBatchedEmbedding: its tables one after another.

Rows are as quantize_rows gives them. For FBGEMM's interface, whose views show that layout, the scale and the bias come
first instead, and rows are padded to `row_alignment`.
"""

from collections.abc import Sequence

import torch

from warpsmith._families.packed.reference import TRAILER_BYTES, as_packed, row_bytes, stored_rows_of
from warpsmith._families.tbe.aliases import movable
from warpsmith._families.tbe.host_memory import HostTensor
from warpsmith._families.tbe.key_map import KeyMap, key_map_for
from warpsmith._families.tbe.layout import DEVICE, HOST, Layout
from warpsmith._families.tbe.memory import MemoryEstimate, allocating
from warpsmith.codegen.expressions import ceil_div
from warpsmith.generated.shared.tbe import PackedTable, PackedTables

_ALIGNMENT = 16


class Storage:
    """It starts as zeros, or with all of another's. Host memory of the same layout is then shared, not copied."""

    device: torch.device
    bad: torch.Tensor
    key_map: KeyMap | None

    def __init__(
        self,
        layout: Layout,
        bits: Sequence[int],
        row_alignment: int | None,
        device: torch.device,
        earlier: "Storage | None" = None,
    ) -> None:
        self.tables: list[PackedTable] = []
        ends = {DEVICE: 0, HOST: 0}
        for table, own in zip(layout.tables, bits, strict=True):
            pitch = ceil_div(row_bytes(table.dim, own), row_alignment or 1) * (row_alignment or 1)
            first_code = TRAILER_BYTES if row_alignment and own < 16 else 0
            start = ends[table.location]
            self.tables.append(PackedTable(table.rows, table.dim, own, table.location, start, 0, pitch, first_code))
            spare = 2 * TRAILER_BYTES if first_code or own == 16 else 0  # the kernel reads a word past the codes
            ends[table.location] += ceil_div(table.rows * pitch + spare, _ALIGNMENT) * _ALIGNMENT
        self.need, is_meta = MemoryEstimate(ends[DEVICE], ends[HOST]), device.type == "meta"
        earlier = None if is_meta or (earlier and earlier.device.type == "meta") else earlier
        shared = earlier.host if earlier and earlier.tables == self.tables else None
        with (
            torch.inference_mode(False),
            allocating(self.need._replace(host_bytes=0) if shared else self.need, device),
        ):
            self.host: HostTensor = shared or HostTensor((ends[HOST],), torch.uint8, is_meta)
            flat = movable(torch.zeros(ends[DEVICE], dtype=torch.uint8, device=device))
            self.device, self.bad = flat.device, flat.new_zeros(1, dtype=torch.int64)
            self.key_map = key_map_for(layout, self.device)
            pairs = zip(layout.table_of_feature, layout.features, strict=True)
            features = [self.tables[table]._replace(column=feature.column) for table, feature in pairs]
            sizes = layout.columns, layout.max_dim, layout.whole_lines
            by_feature = torch.tensor(features, device=self.device)
            self.operands: PackedTables = PackedTables(flat, self.host.seen_from(self.device), by_feature, *sizes)
            if earlier:
                self._take_from(earlier)

    def stored_rows_of(self, table: int, *, on_device: bool = False) -> torch.Tensor:
        """`on_device` shows host memory as the device addresses it."""
        host = self.operands.on_host if on_device else self.host.cpu
        return stored_rows_of(self.tables[table], self.operands.on_device, host)

    def as_stored(self, table: int, packed: torch.Tensor) -> torch.Tensor:
        own = self.tables[table]
        rows = packed.roll(own.first_code, 1) if own.first_code else packed
        return rows if own.pitch == rows.shape[1] else torch.nn.functional.pad(rows, (0, own.pitch - rows.shape[1]))

    def _take_from(self, earlier: "Storage") -> None:
        earlier.wait_for_host_memory()
        self.bad.copy_(earlier.bad)
        if self.key_map and earlier.key_map:
            self.key_map.take_from(earlier.key_map)
        if self.host is earlier.host:
            self.operands.on_device.copy_(earlier.operands.on_device)
            return
        for index, table in enumerate(earlier.tables):
            self.stored_rows_of(index).copy_(self.as_stored(index, as_packed(table, earlier.stored_rows_of(index))))

    def write(self, table: int, ids: torch.Tensor, packed: torch.Tensor) -> torch.Tensor:
        """Gives the count of bad ids. Each row is written with its last values, however often it is named."""
        rows, (ordered, sources) = self.stored_rows_of(table, on_device=True), ids.sort(stable=True)
        packed = self.as_stored(table, packed)
        targets = ordered.clamp(0, len(rows) - 1)
        last = (torch.searchsorted(ordered, targets, right=True) - 1).clamp(min=0)
        rows.index_copy_(0, targets, packed[sources[last]].where((ordered[last] == targets)[:, None], rows[targets]))
        return (targets != ordered).sum()

    def wait_for_host_memory(self) -> None:
        if self.need.host_bytes and self.device.type == "cuda":
            torch.cuda.synchronize(self.device)
