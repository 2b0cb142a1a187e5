"""Collections that serve from QuantizedTableBatchedEmbeddings, called as TorchRec's own are."""

import itertools
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torchrec.modules.embedding_modules import get_embedding_names_by_table
from torchrec.sparse.jagged_tensor import JaggedTensor, KeyedJaggedTensor, KeyedTensor

from warpsmith._families.packed.module import QuantizedTableBatchedEmbedding
from warpsmith._families.tbe.layout import Keys, Table
from warpsmith.compat.fbgemm._batches import as_ids


class ServedCollection(nn.Module):
    """Neighbouring tables of one pooling share a launch. `groups` holds their modules."""

    def __init__(
        self, configs: Sequence[Any], bits: int, output_dtype: torch.dtype, device: torch.device, keyed: bool
    ) -> None:
        super().__init__()
        self._configs, self.groups = list(configs), nn.ModuleList()
        self._names = [name for names in get_embedding_names_by_table(self._configs) for name in names]
        self._features: list[list[str]] = []
        self.places: dict[str, tuple[int, int]] = {}  # by table, its group and its index there
        for pooling, run in itertools.groupby(self._configs, _pooling_of):
            own = list(run)
            self.places |= {config.name: (len(self.groups), index) for index, config in enumerate(own)}
            self._features.append([feature for config in own for feature in config.feature_names])
            group = QuantizedTableBatchedEmbedding(
                [Table(each.num_embeddings, each.embedding_dim, keys=Keys() if keyed else None) for each in own],
                bits=bits,
                feature_table_map=[index for index, config in enumerate(own) for _ in config.feature_names],
                pooling=pooling,
                output_dtype=output_dtype,
                device=device,
            )
            self.groups.append(group)

    def _batches(self, features: KeyedJaggedTensor) -> list[KeyedJaggedTensor]:
        """Of each group."""
        if features.variable_stride_per_key():
            raise NotImplementedError("served tables take one batch size for all features")
        keys = features.keys()
        if missing := [name for own in self._features for name in own if name not in keys]:
            raise ValueError(f"the batch lacks the features {', '.join(missing)}")
        return [features if own == keys else features.permute(list(map(keys.index, own))) for own in self._features]


def _pooling_of(config: Any) -> str:
    return config.pooling.name.lower() if hasattr(config, "pooling") else "none"


class ServedBags(ServedCollection):
    _is_weighted = False

    def forward(self, features: KeyedJaggedTensor) -> KeyedTensor:
        outputs: list[Tensor] = [
            group(as_ids(own.values()), as_ids(own.offsets()), own.weights() if self._is_weighted else None)
            for group, own in zip(self.groups, self._batches(features), strict=True)
        ]
        dims = [config.embedding_dim for config in self._configs for _ in config.feature_names]
        return KeyedTensor(self._names, dims, torch.cat(outputs, 1) if outputs[1:] else outputs[0])

    def embedding_bag_configs(self) -> list[Any]:
        return self._configs

    def is_weighted(self) -> bool:
        return self._is_weighted


class ServedSequences(ServedCollection):
    _need_indices = False

    def forward(self, features: KeyedJaggedTensor) -> dict[str, JaggedTensor]:
        (batch,) = self._batches(features)
        counts, ids = batch.length_per_key(), as_ids(batch.values())
        rows = self.groups[0](ids, as_ids(batch.offsets())).split(counts)
        parts = zip(self._names, rows, ids.split(counts), batch.lengths().view(len(counts), -1), strict=True)
        return {
            name: JaggedTensor(values, own if self._need_indices else None, lengths)
            for name, values, own, lengths in parts
        }

    def embedding_configs(self) -> list[Any]:
        return self._configs

    def need_indices(self) -> bool:
        return self._need_indices


class ServedKeyed(nn.Module):
    """In place of a collection under managed collisions, which also returns its remapped features, or None."""

    def __init__(self, collection: ServedCollection) -> None:
        super().__init__()
        self.collection = collection

    def forward(self, features: KeyedJaggedTensor) -> tuple[Any, None]:
        return self.collection(features), None
