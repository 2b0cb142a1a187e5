"""FBGEMM's inference module, around a QuantizedTableBatchedEmbedding."""

import enum
from collections.abc import Sequence
from typing import Any

import torch

from warpsmith._core.runtime.checks import expect
from warpsmith._families.packed.module import QuantizedTableBatchedEmbedding
from warpsmith._families.packed.reference import TRAILER_BYTES, as_packed, row_bytes
from warpsmith._families.tbe.layout import Table
from warpsmith.compat.fbgemm import _options
from warpsmith.compat.fbgemm._arguments import member, require, translated
from warpsmith.compat.fbgemm._batches import as_ids, check_last_offset
from warpsmith.compat.fbgemm._enums import (
    DTYPES,
    BoundsCheckMode,
    CacheAlgorithm,
    EmbeddingLocation,
    PoolingMode,
    SparseType,
)

Tensor = torch.Tensor
Spec = tuple[str, int, int, enum.Enum, enum.Enum | int]

_BITS = {SparseType.FP16: 16, SparseType.INT8: 8, SparseType.INT4: 4, SparseType.INT2: 2}
_LOCATIONS = {EmbeddingLocation.DEVICE: "device", EmbeddingLocation.MANAGED: "host", EmbeddingLocation.HOST: "device"}


class IntNBitTableBatchedEmbeddingBagsCodegen(torch.nn.Module):
    """FBGEMM's module of this name, for FP16, INT8, INT4 and INT2. `tables` is the module that does the work.

    An option that Warpsmith lacks raises NotImplementedError, unless it would do nothing in FBGEMM either.
    """

    def __init__(
        self,
        embedding_specs: Sequence[Spec],
        feature_table_map: Sequence[int] | None = None,
        index_remapping: Sequence[Tensor | None] | None = None,
        pooling_mode: enum.Enum = PoolingMode.SUM,
        device: str | int | torch.device | None = None,
        bounds_check_mode: enum.Enum = BoundsCheckMode.WARNING,
        weight_lists: Sequence[tuple[Tensor, Tensor | None]] | None = None,
        pruning_hash_load_factor: float = 0.5,
        use_array_for_index_remapping: bool = True,
        output_dtype: enum.Enum = SparseType.FP16,
        cache_algorithm: enum.Enum = CacheAlgorithm.LRU,
        cache_load_factor: float = 0.2,
        cache_sets: int = 0,
        cache_reserved_memory: float = 0.0,
        enforce_hbm: bool = False,
        record_cache_metrics: tuple[bool, bool] | None = None,
        gather_uvm_cache_stats: bool | None = False,
        row_alignment: int | None = None,
        fp8_exponent_bits: int | None = None,
        fp8_exponent_bias: int | None = None,
        cache_assoc: int = 32,
        scale_bias_size_in_bytes: int = TRAILER_BYTES,
        cacheline_alignment: bool = True,
        uvm_host_mapped: bool = False,
        reverse_qparam: bool = False,
        feature_names_per_table: list[list[str]] | None = None,
        indices_dtype: torch.dtype = torch.int32,
    ) -> None:
        super().__init__()
        if row_alignment is not None and not (
            expect("row_alignment", row_alignment, int) > 0 and row_alignment.bit_count() == 1
        ):
            raise ValueError(f"row_alignment is {row_alignment}; expected a power of two")
        require(TRAILER_BYTES, scale_bias_size_in_bytes=scale_bias_size_in_bytes)
        require(False, reverse_qparam=reverse_qparam)
        self.embedding_specs, self.feature_names_per_table = list(embedding_specs), feature_names_per_table
        self.pooling_mode = member("pooling_mode", pooling_mode, PoolingMode)
        read = [_read_spec(f"embedding_specs[{i}]", spec, enforce_hbm) for i, spec in enumerate(self.embedding_specs)]
        place = torch.device("cuda" if device is None else device)
        self.tables = QuantizedTableBatchedEmbedding(
            [table for table, _ in read],
            bits=[bits for _, bits in read],
            feature_table_map=feature_table_map,
            pooling=_options.POOLINGS[self.pooling_mode],
            output_dtype=translated("output_dtype", output_dtype, DTYPES),
            on_bad_index=translated("bounds_check_mode", bounds_check_mode, _options.ON_BAD_INDEX),
            device="meta",
            index_remapping=index_remapping or None,
        )
        self.tables._lay_out_as_fbgemm(row_alignment or _default_alignment(place), place)
        for table, remapping in enumerate(index_remapping or ()):
            if remapping is not None:
                getattr(self.tables, f"remapping_{table}").copy_(remapping)
        self.tables._allow_holes()
        self.feature_table_map = list(self.tables._layout.table_of_feature)
        if weight_lists:
            self.assign_embedding_weights(weight_lists)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """In an earlier release's pickle, the rows lie as ours do."""
        super().__setstate__(state)  # type: ignore[no-untyped-call]
        if self.tables._row_alignment is None:
            self.tables._lay_out_as_fbgemm(_default_alignment(self.current_device), self.current_device)

    @property
    def current_device(self) -> torch.device:
        return self.tables._storage.device

    def forward(self, indices: Tensor, offsets: Tensor, per_sample_weights: Tensor | None = None) -> Tensor:
        """The inputs are moved to the module's device."""
        device, weights = self.current_device, None if self.pooling_mode == PoolingMode.NONE else per_sample_weights
        indices = as_ids(expect("indices", indices, Tensor).to(device))
        offsets = as_ids(expect("offsets", offsets, Tensor).to(device))
        if self.tables._arguments["on_bad_index"] == "raise":
            check_last_offset(indices, offsets)
        output: Tensor = self.tables(indices, offsets, weights.to(device) if isinstance(weights, Tensor) else weights)
        return output

    def initialize_weights(self) -> None:
        """Needs no action, as the tables start as zeros."""

    def fill_random_weights(self) -> None:
        """Only the codes, as in FBGEMM."""
        for codes, _ in self.split_embedding_weights():
            codes.random_(255)

    def split_embedding_weights(self, split_scale_shifts: bool = True) -> list[tuple[Tensor, Tensor | None]]:
        """The first two views of split_embedding_weights_with_scale_bias(), in its mode 1 or else 0."""
        return [views[:2] for views in self.split_embedding_weights_with_scale_bias(int(split_scale_shifts))]

    def split_embedding_weights_with_scale_bias(
        self, split_scale_bias_mode: int = 1
    ) -> list[tuple[Tensor, Tensor | None, Tensor | None]]:
        """For each table, live views.

        Mode 0 gives whole rows with their padding. Mode 1 gives the codes, and the four bytes of the scales and the
        biases. Mode 2 gives the codes, and the scales and the biases as float16. FP16 has neither.
        """
        if split_scale_bias_mode not in (0, 1, 2):
            raise ValueError(f"split_scale_bias_mode is {split_scale_bias_mode!r}; expected 0, 1 or 2")
        storage, views = self.tables._storage, list[tuple[Tensor, Tensor | None, Tensor | None]]()
        for index, table in enumerate(storage.tables):
            rows = storage.stored_rows_of(index, on_device=True)
            codes = rows[:, table.first_code : row_bytes(table.dim, table.bits)]
            if split_scale_bias_mode == 0 or not table.first_code:
                views.append((codes if split_scale_bias_mode else rows, None, None))
            elif split_scale_bias_mode == 1:
                views.append((codes, rows[:, :TRAILER_BYTES], None))
            else:
                views.append((codes, rows[:, :2].view(torch.float16), rows[:, 2:TRAILER_BYTES].view(torch.float16)))
        return views

    def assign_embedding_weights(self, q_weight_list: Sequence[tuple[Tensor, Tensor | None]]) -> None:
        """For each table, bytes in the shapes of split_embedding_weights()."""
        targets = [view for pair in self.split_embedding_weights() for view in pair if view is not None]
        sources = [
            expect("an item of q_weight_list", part, Tensor)
            for pair in q_weight_list
            for part in pair
            if part is not None
        ]
        given, wanted = ([(list(each.shape), each.dtype) for each in side] for side in (sources, targets))
        if given != wanted:
            raise ValueError(f"q_weight_list has {given}; expected {wanted}")
        for target, source in zip(targets, sources, strict=True):
            target.copy_(source)

    def embedding_inplace_update(
        self,
        update_table_indices: Sequence[int],
        update_row_indices: Sequence[Sequence[int]],
        update_weights: Sequence[Tensor],
    ) -> None:
        """Rows as FBGEMM's module holds them: the scale and the bias, the codes, and any padding."""
        for table, rows, stored in zip(update_table_indices, update_row_indices, update_weights, strict=True):
            if len(rows):
                self.tables.write_rows(table, rows, as_packed(self.tables._storage.tables[table], stored))


def _default_alignment(device: torch.device) -> int:
    return 1 if device.type == "cpu" else 16


def _read_spec(name: str, spec: Spec, enforce_hbm: bool) -> tuple[Table, int]:
    if not isinstance(spec, Sequence) or len(spec) != 5:
        raise ValueError(f"{name} is {spec!r}; expected (name, rows, dim, SparseType, EmbeddingLocation)")
    _, rows, dim, kind, location = spec
    place = "device" if enforce_hbm else translated(f"the location in {name}", location, _LOCATIONS)
    return Table(rows, dim, place), translated(f"the type in {name}", kind, _BITS)
