"""What generated bindings call. They are regenerated with each release, so none of this is public."""

from math import prod as product

from warpsmith._core.runtime import overrides
from warpsmith._core.runtime.buckets import bucket
from warpsmith._core.runtime.checks import (
    bad_size,
    check_no_grad,
    check_no_tangent,
    check_seed,
    check_tensor,
    draw_seed,
    expect,
    expect_optional,
    expect_out,
    failed_check,
    wrong_shape,
    zero_divisor,
)
from warpsmith._core.runtime.devices import count_multiprocessors
from warpsmith._core.runtime.eager import is_plain_call, is_tracked
from warpsmith._core.runtime.execution import run_reference
from warpsmith._core.runtime.kernel import HEADER_FORMAT
from warpsmith._core.runtime.model import (
    Argument,
    Axis,
    Buffer,
    Call,
    Group,
    Rule,
    ceil_div,
    itemsize,
    optional_float,
    strides_of,
)
from warpsmith._core.runtime.operator import Operator
from warpsmith._core.runtime.plans import REFERENCE, Plans
from warpsmith._core.runtime.registration import overload, register
from warpsmith._core.runtime.staging import dense_copy, fill_with_zeros, finish_writes, with_strides, writable_copy
from warpsmith._core.settings import raw_smem_limit

__all__ = [
    "HEADER_FORMAT",
    "REFERENCE",
    "Argument",
    "Axis",
    "Buffer",
    "Call",
    "Group",
    "Operator",
    "Plans",
    "Rule",
    "bad_size",
    "bucket",
    "ceil_div",
    "check_no_grad",
    "check_no_tangent",
    "check_seed",
    "check_tensor",
    "count_multiprocessors",
    "dense_copy",
    "draw_seed",
    "expect",
    "expect_optional",
    "expect_out",
    "failed_check",
    "fill_with_zeros",
    "finish_writes",
    "is_plain_call",
    "is_tracked",
    "itemsize",
    "optional_float",
    "overload",
    "overrides",
    "product",
    "raw_smem_limit",
    "register",
    "run_reference",
    "strides_of",
    "with_strides",
    "writable_copy",
    "wrong_shape",
    "zero_divisor",
]
