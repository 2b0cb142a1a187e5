"""torch.compile keeps graphs on disk under their text, which says nothing of an operator's shapes or its gradient.

So compiled code calls a twin of each overload, whose name changes with all that the operator is made from.
Where a program names an overload in torch.ops itself, that digest enters the cache's key.
"""

import hashlib
import importlib.util
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import torch

from warpsmith._core.runtime.operator import Operator
from warpsmith._core.torch_private import is_dynamo_imported
from warpsmith._core.version import __version__

OF_FOLDERS: dict[str, str] = {}  # by namespace, a digest of a user's folder
_TRACED: dict[tuple[str, str], str] = {}  # the digests of the operators that were traced under their own names


def twin_of(operator: Operator, overload: str) -> str:
    """No overload of the same operator, as PyTorch crashes at exit on several that have one signature."""
    return f"_{operator.name}_{overload}_{_digest(operator)}"


def keying_the_cache(fake: Callable[..., Any], operator: Operator) -> Callable[..., Any]:
    """The compiler runs a fake kernel before it looks for the graph on disk."""

    def keyed(*given: Any) -> Any:
        if is_dynamo_imported():  # on torch 2.11, is_compiling() is false in here
            _TRACED[operator.namespace, operator.name] = _digest(operator)
            users_tag = re.sub(r"\+warpsmith\w+", "", torch.compiler.config.cache_key_tag)
            torch.compiler.config.cache_key_tag = f"{users_tag}+warpsmith{_hashed(sorted(_TRACED.items()))}"
        return fake(*given)

    return keyed


@cache
def _digest(operator: Operator) -> str:
    own = OF_FOLDERS.get(operator.namespace) or operator.model_text
    return _hashed((__version__, own, _source_of(operator.backward or ".")))


def _hashed(parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _source_of(function: str) -> bytes:
    """The file of a function that is outside the folder, found without importing it."""
    top, *inner = function.replace(":", ".").split(".")[:-1] or [""]
    spec = getattr(sys.modules[top], "__spec__", None) if top in sys.modules else top and importlib.util.find_spec(top)
    if not spec:
        return b""
    stems = [Path(folder, *inner) for folder in spec.submodule_search_locations or ()]
    files = [
        Path(spec.origin or ""),
        *(stem / "__init__.py" for stem in stems),
        *(Path(f"{stem}.py") for stem in stems),
    ]
    return b"".join(path.read_bytes() for path in files if path.is_file())
