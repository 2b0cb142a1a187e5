"""torch.utils.cpp_extension: its search for toolkits, and how to import it without the rest of torch.

The worker imports this module alone, so it must not import torch itself.
"""

import importlib
import importlib.util
import logging
import sys
from contextlib import nullcontext
from pathlib import Path
from types import ModuleType, SimpleNamespace


def toolkit_home(name: str) -> Path | None:
    """Where torch finds "cuda" or "rocm", even if it was built for neither."""
    logging.getLogger("torch.utils.cpp_extension").disabled = True  # it remarks on a toolkit that has no GPU
    home = getattr(importlib.import_module("torch.utils.cpp_extension"), f"_find_{name}_home")()
    return Path(home).absolute() if home else None


def bare_package(name: str) -> ModuleType:
    """A package whose modules can be imported, and whose __init__.py has not run."""
    spec = importlib.util.find_spec(name)
    assert spec is not None
    package = sys.modules[name] = importlib.util.module_from_spec(spec)
    return package


def import_without_torch() -> None:
    """Importing torch takes seconds, as long as a whole build, and all that `load` asks of it is its version.

    If a release of torch asks for more, the import or the build raises AttributeError or ImportError.
    """
    torch = bare_package("torch")
    no_gpu = SimpleNamespace(_is_compiled=bool, is_available=bool, device_count=int)
    version = importlib.import_module("torch.version")
    vars(torch).update(
        __version__=version.__version__,
        utils=bare_package("torch.utils"),
        cuda=no_gpu,
        xpu=no_gpu,
        backends=SimpleNamespace(cuda=SimpleNamespace(is_built=bool), mps=SimpleNamespace(is_built=bool)),
        ops=SimpleNamespace(load_library=str),  # the user's process opens the library
        _C=SimpleNamespace(),
    )
    # From 2.14 on, `load` locks its folder. Ours is private, and its file system may have no locks.
    vars(sys.modules.setdefault("torch.utils._filelock", ModuleType("_filelock")))["FileLock"] = nullcontext
    importlib.import_module("torch.utils.cpp_extension")
