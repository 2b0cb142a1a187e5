"""Warpsmith's tables and MX4 in TorchRec, which is an optional extra. `import warpsmith` does not import this."""

import importlib.util

if importlib.util.find_spec("torchrec") is None:
    raise ModuleNotFoundError("warpsmith.torchrec needs TorchRec: pip install 'warpsmith[torchrec]'", name="torchrec")

from warpsmith.torchrec._codec import MX4Codec, mx4_codecs_registry
from warpsmith.torchrec._keyed import KeyedCollisionModule
from warpsmith.torchrec._quantize import quantize_embeddings
from warpsmith.torchrec._sharder import EmbeddingBagCollectionSharder, EmbeddingCollectionSharder, default_sharders

__all__ = [
    "EmbeddingBagCollectionSharder",
    "EmbeddingCollectionSharder",
    "KeyedCollisionModule",
    "MX4Codec",
    "default_sharders",
    "mx4_codecs_registry",
    "quantize_embeddings",
]
