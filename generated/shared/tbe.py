# Generated from specs/shared/tbe.yaml by build.py. Do not edit.
"""The declarations of tbe, as Python has them."""

import enum as _enum
import typing as _typing

import torch

WAYS = 32
WIDEST_ROW = 4096
LEAST_WINDOW = 32
SLICE_COLUMNS = 128


class Location(_enum.IntEnum):
    DEVICE = 0
    HOST = 1
    CACHED = 2


class Pooling(_enum.IntEnum):
    SUM = 0
    MEAN = 1
    NONE = 2


class Optimizer(_enum.IntEnum):
    SGD = 0
    ADAGRAD = 1
    ROWWISE_ADAGRAD = 2
    ADAM = 3
    PARTIAL_ROWWISE_ADAM = 4
    LAMB = 5


class CachePolicy(_enum.IntEnum):
    LRU = 0
    LFU = 1


class CacheHitRate(_enum.IntEnum):
    NONE = 0
    MIXED = 1
    ALL = 2


class Table(_typing.NamedTuple):
    """Where a table lies, or one feature's view of that. Lines and keys are numbered through all tables, so that
    placement changes no result."""

    first_line: int  # Lines number the 16-byte parts of all rows, of which a row's last may be short.
    first_key: int  # Keys number the rows of all tables.
    rows: int
    dim: int
    location: int
    stored_line: int  # Where it begins in device memory, or else in host memory. Its rows are not padded.
    first_tag: int  # Tags number the rows of the cached tables.
    column: int  # The feature's first column in the output.
    place: int  # The feature's position when features are sorted by table. For a table, that of its first feature.


class PackedTable(_typing.NamedTuple):
    """One feature's view of a table of packed rows."""

    rows: int
    dim: int
    bits: int
    location: int
    first_byte: int  # In device memory, or else in host memory. It is a multiple of 16.
    column: int  # The feature's first, in the output.
    pitch: int  # In bytes.
    # The byte of a row at which its codes start. It is 4 if the scale and the bias come first, as in FBGEMM.
    first_code: int


class Span(_typing.NamedTuple):
    """The bags of one feature on one rank, in a variable batch."""

    first_bag: int
    first_output: int  # An element of the flat output.


class Ledger(_typing.NamedTuple):
    """The counters behind cache_stats(), and what else of the cache outlasts a call."""

    hits: int
    misses: int
    no_slot: int
    evictions: int
    write_backs: int
    tick: int  # Counts fills.
    bags_overlap: int  # It is 0 between fills.


class Progress(_typing.NamedTuple):
    steps: int
    seed: int  # Of stochastic rounding.


class BadIndices(_typing.NamedTuple):
    """Where bad indices and offsets are reported, if anywhere."""

    total: torch.Tensor | None = None
    flag: torch.Tensor | None = None  # In host memory, so reading it does not synchronise.
    allows_holes: bool = False  # A lookup does not report -1, FBGEMM's mark of a pruned id.


class Batch(_typing.NamedTuple):
    """B bags for each of the T features, in FBGEMM's layout, or as many as `spans` say."""

    indices: torch.Tensor
    offsets: torch.Tensor
    pooling: str
    per_sample_weights: torch.Tensor | None = None
    spans: torch.Tensor | None = None  # By feature, then by rank, and the end.
    ranks: int = 0  # It is 0 without spans.
    flat_size: int = 0  # With spans and pooling, the output is one row of this size.


class CacheIndex(_typing.NamedTuple):
    tags: torch.Tensor  # The row in each slot, or -1.
    marks: torch.Tensor  # Each slot's age, uses and dirty bit.
    ledger: torch.Tensor


class Gradient(_typing.NamedTuple):
    """The gradient of the output."""

    grad: torch.Tensor
    max_gradient: float
    # A factor before max_gradient, a factor after it, and whether to skip the step.
    scaling: torch.Tensor | None = None


class Grouping(_typing.NamedTuple):
    """What tbe_group returned."""

    uses: torch.Tensor | None = None
    scales: torch.Tensor | None = None
    use_count: int = 0


class OptimizerState(_typing.NamedTuple):
    """The states of each element lie beside its weight, and are laid out alike."""

    device_states: torch.Tensor
    host_states: torch.Tensor
    cache_states: torch.Tensor
    row_states: torch.Tensor
    progress: torch.Tensor


class PackedTables(_typing.NamedTuple):
    """The rows and the layout of a module that serves."""

    on_device: torch.Tensor
    on_host: torch.Tensor  # Host memory, as the device addresses it.
    by_feature: torch.Tensor
    columns: int  # The width of the output.
    max_dim: int
    whole_lines: bool  # Every dim is a multiple of 16.


class Tables(_typing.NamedTuple):
    """The module's layout, which the kernels trust."""

    by_table: torch.Tensor
    by_feature: torch.Tensor
    rows: int  # Of all tables.
    cached_rows: int  # Of all cached tables.
    max_rows: int
    columns: int  # The width of the output.
    max_dim: int
    in_order: bool  # The features come in the order of their tables.
    whole_lines: bool  # Every dim is a whole number of lines.


class UpdateRule(_typing.NamedTuple):
    """The fused optimizer, and the settings of any."""

    learning_rate: torch.Tensor  # On the device, so that a CUDA graph follows it.
    optimizer: str
    stochastic_rounding: bool
    eps: float
    beta1: float
    beta2: float
    weight_decay: float
    decoupled: bool


class Weights(_typing.NamedTuple):
    """The rows of all tables. A row's copy in the cache takes the place of the host's."""

    on_device: torch.Tensor
    on_host: torch.Tensor  # Host memory, as the device addresses it.
    in_cache: torch.Tensor
