"""torch.utils.cpp_extension, as the build worker imports it.

The worker has not imported torch: that would add seconds and hundreds of megabytes to a first call, and all that `load`
asks of torch is which toolkit it was built for. So this module must not import torch either.
"""

import importlib
import importlib.util
import logging
import sys
from contextlib import nullcontext
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

_NAME = "torch.utils.cpp_extension"


def toolkit_home(name: str) -> Path | None:
    """Where torch finds "cuda" or "rocm", even if it was built for neither."""
    logging.getLogger(_NAME).disabled = True  # it remarks on a toolkit that has no GPU
    home = getattr(importlib.import_module(_NAME), f"_find_{name}_home")()
    return Path(home).absolute() if home else None


def cpp_extension_for(backend: str) -> Any:
    """As a torch that was built for that back end would have it. It takes its toolkit from the environment."""
    version = vars(sys.modules["torch"].version)
    true = dict(version)
    version.update(cuda="0.0" if backend == "cuda" else None, hip="0.0" if backend == "hip" else None)
    try:
        return importlib.reload(importlib.import_module(_NAME))
    finally:
        version.update(true)


def import_alone() -> None:
    """Without running torch's __init__.py. A release whose cpp_extension needs more of torch gets all of it."""
    torch, no_gpu = _bare_package("torch"), SimpleNamespace(_is_compiled=bool, is_available=bool, device_count=int)
    vars(torch).update(
        __version__=importlib.import_module("torch.version").__version__,
        utils=_bare_package("torch.utils"),
        cuda=SimpleNamespace(**vars(no_gpu) | {"_is_compiled": lambda: True}),
        xpu=no_gpu,
        backends=SimpleNamespace(cuda=SimpleNamespace(is_built=bool), mps=SimpleNamespace(is_built=bool)),
        ops=SimpleNamespace(load_library=str),  # the user's process opens the library
        _C=SimpleNamespace(),
    )
    # From 2.14 on, `load` locks its folder. Ours is private, and its file system may have no locks.
    vars(sys.modules.setdefault("torch.utils._filelock", ModuleType("_filelock")))["FileLock"] = nullcontext
    try:
        importlib.import_module(_NAME)
    except (AttributeError, ImportError):
        for name in [each for each in sys.modules if each.partition(".")[0] == "torch"]:
            del sys.modules[name]
        importlib.import_module(_NAME)


def _bare_package(name: str) -> ModuleType:
    spec = importlib.util.find_spec(name)
    assert spec is not None
    package = sys.modules[name] = importlib.util.module_from_spec(spec)
    return package
