"""Calls of operators. These are the names that generated signatures use, and are not public."""

from torch.compiler import is_dynamo_compiling as is_traced

from warpsmith._core.runtime.definition import define_operator

__all__ = ["define_operator", "is_traced"]
