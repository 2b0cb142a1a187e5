"""Collectives that send MX4, with the arguments of their namesakes in torch.distributed."""

from warpsmith.distributed._collectives import (
    mx4_all_gather_into_tensor,
    mx4_all_to_all_single,
    mx4_reduce_scatter_tensor,
)

__all__ = ["mx4_all_gather_into_tensor", "mx4_all_to_all_single", "mx4_reduce_scatter_tensor"]
