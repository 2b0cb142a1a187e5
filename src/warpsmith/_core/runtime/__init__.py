"""Calls of operators. Generated signatures import define_operator, which is not public."""

from warpsmith._core.runtime.definition import define_operator

__all__ = ["define_operator"]
