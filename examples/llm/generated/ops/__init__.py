# Generated from specs/ by build.py. Do not edit.
"""One binding for each spec. Importing this package registers them with PyTorch."""

from .adam_step import adam_step
from .rope import rope
from .topk_softmax import topk_softmax
from .write_kv import write_kv

__all__ = [
    "adam_step",
    "rope",
    "topk_softmax",
    "write_kv",
]
