"""Keyed tables' map, as a module of TorchRec's managed collisions."""

from typing import Any

import torch
from torch import Tensor
from torchrec.modules.mc_modules import ManagedCollisionModule
from torchrec.sparse.jagged_tensor import JaggedTensor

from warpsmith._core.runtime.checks import expect
from warpsmith._core.torch_private import version_of
from warpsmith._families.tbe.key_map import KeyMap, KeyStats, one_bag
from warpsmith._families.tbe.key_reference import hash_of
from warpsmith._families.tbe.layout import Keys, Layout, Table
from warpsmith.generated.shared.keys import SET_WAYS
from warpsmith.torchrec._remaps import Remaps

Features = dict[str, JaggedTensor]

_DEFAULT_KEYS = Keys()
_SET_WORDS = 2 * SET_WAYS  # of 32 bits. TorchRec shards every buffer by rows, so the sightings have a word for each
_ALL_LOOKUPS = 2**32 - 1


class KeyedCollisionModule(ManagedCollisionModule):  # type: ignore[misc]
    """Gives each int64 id a row of its own, as a Table with `keys` does.

    Args:
        capacity: The table's num_embeddings.
        device: Of the map. It may be the meta device, before sharding.
        keys: When an id is admitted, and which are evicted.
    """

    def __init__(self, capacity: int, device: torch.device | str, keys: Keys = _DEFAULT_KEYS) -> None:
        Table(capacity, 1, keys=expect("keys", keys, Keys))
        if keys.admit_after > 1 and capacity < _SET_WORDS:
            raise ValueError(f"capacity is {capacity}; expected at least {_SET_WORDS} on each rank, with admit_after")
        super().__init__(torch.device(device), output_segments=[0, capacity])
        self.capacity, self.keys, self._first_row = capacity, keys, 0
        self._segments: list[int] = []  # where each rank's rows start, and the end. It has none until it is sharded
        for name, dtype in [("_keys", torch.int64), ("_stamps", torch.int32), ("_uses", torch.uint8)]:
            self.register_buffer(name, torch.zeros(capacity, dtype=dtype, device=device))
        if keys.admit_after > 1:
            self.register_buffer("_sightings", torch.zeros(capacity, dtype=torch.int32, device=device))
        self._map: KeyMap | None = None
        self._mapped: list[tuple[int, int]] = []
        self._granted: Tensor | None = None
        self._remaps = Remaps()

    def reset_parameters(self) -> None:
        """Forget every id."""
        for name in self._buffers.keys() - {"_output_segments_tensor"}:
            getattr(self, name).zero_()
        self._write_segments(self._segments or [0, self.capacity])

    def preprocess(self, features: Features) -> Features:
        """TorchRec deals ids out by their lowest bits, so this mixes them, one to one."""
        return {
            name: JaggedTensor(hash_of(each.values().long()), each.weights_or_none(), each.lengths())
            for name, each in features.items()
        }

    def profile(self, features: Features) -> Features:
        return features

    def remap(self, features: Features, mutate_miss_lengths: bool = True, write_weights: Any = None) -> Features:
        """An id without a row becomes -1, which our tables skip."""
        ids = torch.cat([each.values().long() for each in features.values()])
        rows = self._rows_for(ids)
        if not self._segments and (rows < 0).any():
            raise IndexError(
                "an id has no row, and unsharded tables can neither read zeros for it nor start an evicted row afresh; "
                "expected a collection that default_sharders() has sharded, if only on one rank, or a quantised one"
            )
        parts = (rows + self._first_row).split([len(each.values()) for each in features.values()])
        return {
            name: JaggedTensor(own, lengths=each.lengths())
            for (name, each), own in zip(features.items(), parts, strict=True)
        }

    def forward(self, features: Features, mutate_miss_lengths: bool = True) -> Features:
        return self.remap(self.preprocess(features))

    def evict(self) -> Tensor | None:
        """The rows that the last lookup gave to new ids, which TorchRec then starts afresh."""
        rows, self._granted = self._granted, None
        return rows + self._first_row if rows is not None and len(rows) else None

    def key_stats(self) -> KeyStats:
        """Of this rank's shard."""
        return self._key_map().stats(0)

    def output_size(self) -> int:
        return self.capacity

    def input_size(self) -> int:
        """For which TorchRec gives an id to the rank of its remainder."""
        return 0

    def buckets(self) -> int:
        """One for each rank. Before sharding it has none, which the planner can divide among any number."""
        return len(self._segments[1:])

    def validate_state(self) -> None:
        pass

    def open_slots(self) -> Tensor:
        return torch.count_nonzero(self._uses == 0)[None]

    def rebuild_with_output_id_range(
        self, output_id_range: tuple[int, int], output_segments: list[int], device: torch.device | None = None
    ) -> "KeyedCollisionModule":
        first, end = output_id_range
        shard = type(self)(end - first, device or self.device, self.keys)
        shard._first_row, shard._segments = first, list(output_segments)
        shard._write_segments(output_segments)
        return shard

    def _rows_for(self, ids: Tensor) -> Tensor:
        key_map, trains, spared = self._key_map(), self.training and torch.is_grad_enabled(), _ALL_LOOKUPS
        if self._segments:
            spared = self._remaps.awaiting()
            self._remaps.add(trains)
        if not trains:
            return key_map.find(one_bag(ids))
        rows, grants, count = key_map.admit(one_bag(ids), spared)
        granted, self._mapped = grants[: int(count), 1], self._state()
        self._granted = granted[granted >= 0]
        return rows

    def _write_segments(self, segments: list[int]) -> None:
        self._output_segments_tensor.fill_(-1)[: len(segments)] = torch.tensor(segments)

    def _apply(self, fn: Any, recurse: bool = True) -> Any:
        """to_empty() would leave rubbish for keys."""
        was_meta, module = self._keys.is_meta, super()._apply(fn, recurse)
        if was_meta:
            self.reset_parameters()
        return module

    def _state(self) -> list[tuple[int, int]]:
        return [(each.data_ptr(), version_of(each)) for each in (self._keys, self._stamps, self._uses)]

    @torch.inference_mode(False)
    def _key_map(self) -> KeyMap:
        """It works on the buffers, and is made anew once anything else has moved or written them."""
        if self._map is None or self._mapped != self._state():
            layout = Layout([Table(self.capacity, 1, keys=self.keys)], [0], torch.float32, False, 0)
            earlier, key_map = self._map, KeyMap(layout, self._keys.device, fewest_sets=1)
            if earlier:
                key_map.operands.ledgers.copy_(earlier.operands.ledgers)
            words = self._buffers.get("_sightings", key_map.operands.sightings.view(torch.int32).flatten())
            sightings = words[: len(words) // _SET_WORDS * _SET_WORDS].view(-1, _SET_WORDS).view(torch.int64)
            key_map.adopt(self._keys, self._stamps, self._uses, sightings, self._current_iter_tensor)
            self._map, self._mapped = key_map, self._state()
        return self._map

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *arguments: Any) -> None:
        """One rank reaches every row. On several, ids would be sent to other shards than those that have them."""
        own, name = self._output_segments_tensor, f"{prefix}_output_segments_tensor"
        segments: Any = state_dict.get(name, own)
        ranks = int((segments >= 0).sum()) - 1
        if self.buckets() not in (0, 1, ranks):
            raise RuntimeError(f"the checkpoint's ids were dealt out to {ranks} ranks; expected {self.buckets()}")
        super()._load_from_state_dict(state_dict, prefix, *arguments)
        self._mapped = []
        if self.buckets() <= 1:
            self._write_segments([0, self.capacity])

    def __getstate__(self) -> dict[str, Any]:
        return dict(super().__getstate__()) | {"_map": None}
