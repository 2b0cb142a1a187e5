"""What generated bindings call. They are regenerated with each release, so none of this is public."""

from math import prod as product

from warpsmith._runtime.checks import (
    check,
    check_no_grad,
    check_no_tangent,
    check_rank,
    check_seed,
    check_tensor,
    draw_seed,
    expect,
    expect_out,
)
from warpsmith._runtime.eager import is_plain_call
from warpsmith._runtime.model import Argument, Axis, Buffer, Call, Rule, ceil_div, itemsize
from warpsmith._runtime.operator import Operator
from warpsmith._runtime.registration import overload, register

__all__ = [
    "Argument",
    "Axis",
    "Buffer",
    "Call",
    "Operator",
    "Rule",
    "ceil_div",
    "check",
    "check_no_grad",
    "check_no_tangent",
    "check_rank",
    "check_seed",
    "check_tensor",
    "draw_seed",
    "expect",
    "expect_out",
    "is_plain_call",
    "itemsize",
    "overload",
    "product",
    "register",
]
