"""The names and values of FBGEMM's enums. Members that we lack are here too, so that using one gets a clear error."""

import enum

import torch

from warpsmith.compat.fbgemm._arguments import lacking


class _Namesake(enum.Enum):
    """A member equals its namesake in FBGEMM, as those of an IntEnum do by their values."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, enum.Enum) and (type(other).__name__, other.name) == (type(self).__name__, self.name)

    def __hash__(self) -> int:
        return hash(self.name)


class BoundsCheckMode(enum.IntEnum):
    FATAL = 0
    WARNING = 1
    IGNORE = 2
    NONE = 3
    V2_IGNORE = 4
    V2_WARNING = 5
    V2_FATAL = 6


class CacheAlgorithm(_Namesake):
    LRU = 0
    LFU = 1


class ComputeDevice(enum.IntEnum):
    CPU = 0
    CUDA = 1
    MTIA = 2


class EmbeddingLocation(enum.IntEnum):
    DEVICE = 0
    MANAGED = 1
    MANAGED_CACHING = 2
    HOST = 3
    MTIA = 4


class EmbOptimType(_Namesake):
    ADAM = "adam"
    EMAINPLACE_ROWWISE_ADAGRAD = "ema_in_place_row_wise_adagrad"
    ENSEMBLE_ROWWISE_ADAGRAD = "ensemble_row_wise_adagrad"
    EXACT_ADAGRAD = "exact_adagrad"
    EXACT_ROWWISE_ADAGRAD = "exact_row_wise_adagrad"
    EXACT_ROWWISE_WEIGHTED_ADAGRAD = "exact_row_wise_weighted_adagrad"
    EXACT_SGD = "exact_sgd"
    LAMB = "lamb"
    LARS_SGD = "lars_sgd"
    MADGRAD = "madgrad"
    NONE = "none"
    PARTIAL_ROWWISE_ADAM = "partial_row_wise_adam"
    PARTIAL_ROWWISE_LAMB = "partial_row_wise_lamb"
    ROWWISE_ADAGRAD = "row_wise_adagrad"
    SGD = "sgd"
    SHAMPOO = "shampoo"
    SHAMPOO_V2 = "shampoo_v2"


OptimType = EmbOptimType  # its name in FBGEMM's training module


class PoolingMode(enum.IntEnum):
    SUM = 0
    MEAN = 1
    NONE = 2


class RoundingMode(enum.IntEnum):
    nearest = 0
    floor = 1
    even = 2
    stochastic = 3
    ceil = 4


class SparseType(_Namesake):
    BF16 = "bf16"
    FP8 = "fp8"
    FP16 = "fp16"
    FP32 = "fp32"
    INT2 = "int2"
    INT4 = "int4"
    INT8 = "int8"
    MX4 = "mx4"
    NFP8 = "nfp8"

    def as_dtype(self) -> torch.dtype:
        if self not in DTYPES:
            raise lacking("the type", self.name, "FP32, FP16 or BF16")
        return DTYPES[self]


DTYPES = {SparseType.FP32: torch.float32, SparseType.FP16: torch.float16, SparseType.BF16: torch.bfloat16}


class WeightDecayMode(enum.IntEnum):
    NONE = 0
    L2 = 1
    DECOUPLE = 2
    COUNTER = 3
    COWCLIP = 4
    DECOUPLE_GLOBAL = 5
