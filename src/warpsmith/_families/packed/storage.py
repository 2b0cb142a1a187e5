"""The bytes behind a QuantizedTableBatchedEmbedding: its tables one after another, as quantize_rows gives them."""

from collections.abc import Sequence

import torch

from warpsmith._families.packed.reference import row_bytes, rows_of
from warpsmith._families.tbe.aliases import movable
from warpsmith._families.tbe.host_memory import HostTensor
from warpsmith._families.tbe.layout import DEVICE, HOST, Layout
from warpsmith._families.tbe.memory import MemoryEstimate, allocating
from warpsmith.codegen.expressions import ceil_div
from warpsmith.generated.shared.tbe import PackedTable, PackedTables

_ALIGNMENT = 16


class Storage:
    """It starts as zeros, or with another's rows and count of bad indices. Host memory is then shared, not copied."""

    device: torch.device
    bad: torch.Tensor

    def __init__(
        self, layout: Layout, bits: Sequence[int], device: torch.device, earlier: "Storage | None" = None
    ) -> None:
        self.tables: list[PackedTable] = []
        ends = {DEVICE: 0, HOST: 0}
        for table, own in zip(layout.tables, bits, strict=True):
            self.tables.append(PackedTable(table.rows, table.dim, own, table.location, ends[table.location], 0))
            ends[table.location] += ceil_div(table.rows * row_bytes(table.dim, own), _ALIGNMENT) * _ALIGNMENT
        self.need, is_meta = MemoryEstimate(ends[DEVICE], ends[HOST]), device.type == "meta"
        earlier = None if is_meta or (earlier and earlier.device.type == "meta") else earlier
        with (
            torch.inference_mode(False),
            allocating(self.need._replace(host_bytes=0) if earlier else self.need, device),
        ):
            self.host: HostTensor = earlier.host if earlier else HostTensor((ends[HOST],), torch.uint8, is_meta)
            flat = movable(torch.zeros(ends[DEVICE], dtype=torch.uint8, device=device))
            self.device, self.bad = flat.device, flat.new_zeros(1, dtype=torch.int64)
            if earlier:
                earlier.wait_for_host_memory()
                flat.copy_(earlier.operands.on_device)
                self.bad.copy_(earlier.bad)
            pairs = zip(layout.table_of_feature, layout.features, strict=True)
            features = [self.tables[table]._replace(column=feature.column) for table, feature in pairs]
            sizes = layout.columns, layout.max_dim, layout.whole_lines
            by_feature = torch.tensor(features, device=self.device)
            self.operands: PackedTables = PackedTables(flat, self.host.seen_from(self.device), by_feature, *sizes)

    def rows_of(self, table: int, *, on_device: bool = False) -> torch.Tensor:
        """`on_device` shows host memory as the device addresses it."""
        host = self.operands.on_host if on_device else self.host.cpu
        return rows_of(self.tables[table], self.operands.on_device, host)

    def write(self, table: int, ids: torch.Tensor, packed: torch.Tensor) -> torch.Tensor:
        """Gives the count of bad ids. Each row is written with its last values, however often it is named."""
        rows, (ordered, sources) = self.rows_of(table, on_device=True), ids.sort(stable=True)
        targets = ordered.clamp(0, len(rows) - 1)
        last = (torch.searchsorted(ordered, targets, right=True) - 1).clamp(min=0)
        rows.index_copy_(0, targets, packed[sources[last]].where((ordered[last] == targets)[:, None], rows[targets]))
        return (targets != ordered).sum()

    def wait_for_host_memory(self) -> None:
        if self.need.host_bytes and self.device.type == "cuda":
            torch.cuda.synchronize(self.device)
