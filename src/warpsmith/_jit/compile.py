"""Run torch.utils.cpp_extension.load on a snapshot, inside a private folder."""

import os
import re
import threading
import uuid
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ninja
from torch.utils import cpp_extension

from warpsmith._errors import BuildError
from warpsmith._jit.recipe import Snapshot
from warpsmith._jit.toolchains import Compiler

# `load` always links these. Our libraries use none of them, and a CPU-only torch lacks some, so they are empty.
_UNUSED_LIBRARIES = "c10 c10_cuda c10_hip cudart torch torch_cpu torch_cuda torch_hip torch_python"
_EMPTY_ARCHIVE = b"!<arch>\n"

# On ROCm, `load` hipifies and renames every file in its build folder. So our files lie beside that folder,
# and `load` gets a source of one line that includes them.
_SOURCES = "../sources"

_patching = threading.Lock()


def compile_library(snapshot: Snapshot, compiler: Compiler, folder: Path) -> Path:
    recipe, toolchain, build = snapshot.recipe, snapshot.recipe.toolchain, folder / "build"
    source = _lay_out(snapshot, build)
    name = f"warpsmith_{uuid.uuid4().hex}"  # `load` renames or skips a name that this process has built before
    library = build / f"{name}.so"
    flags = [*toolchain.compile_flags(recipe.target), f"-I{_SOURCES}"]
    environment = {
        # A virtual environment that is not activated has its ninja off the PATH.
        "PATH": os.pathsep.join(filter(None, [os.environ.get("PATH"), ninja.BIN_DIR])),
        # Whatever our flags say, `load` would add the architecture of every AMD GPU that it can see.
        "PYTORCH_ROCM_ARCH": recipe.target.arch,
        "TORCH_DONT_CHECK_COMPILER_ABI": "1",
    }
    settings = toolchain.torch_settings(compiler)
    with _patching, _patched(os.environ, environment), _patched(vars(cpp_extension), settings):
        try:
            cpp_extension.load(
                name,
                [str(source)],
                extra_cflags=flags if recipe.target.simulated else [],
                extra_cuda_cflags=flags,
                extra_ldflags=["-L.", *toolchain.link_flags],
                build_directory=str(build),
                is_python_module=False,
            )
        except (RuntimeError, OSError) as error:
            # `load` ends by opening the library, which takes a ROCm runtime that a build machine may lack.
            if not (isinstance(error, OSError) and library.is_file()):
                raise BuildError(f"{recipe} did not build:\n{_diagnostics(str(error), snapshot)}") from None
    return library


def _lay_out(snapshot: Snapshot, build: Path) -> Path:
    source = build / f"library{snapshot.recipe.toolchain.source_suffix}"
    files = {source: f"#include <{snapshot.recipe.source.name}>\n".encode()}
    files |= {build / _SOURCES / name: file.content for name, file in snapshot.files.items()}
    files |= {build / f"lib{name}.a": _EMPTY_ARCHIVE for name in _UNUSED_LIBRARIES.split()}
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return source


def _diagnostics(output: str, snapshot: Snapshot) -> str:
    """The compiler's own words, about the files that the user can edit rather than our copies."""
    origins = {f"{_SOURCES}/{name}": str(file.origin) for name, file in snapshot.files.items()}
    noise = re.compile(r"Error building extension|\[\d+/\d+\]|FAILED:|ninja:|.* -isystem |.*/build/library\.")
    text = "\n".join(line for line in output.splitlines() if not noise.match(line)) or output
    return re.sub("|".join(map(re.escape, sorted(origins, key=len, reverse=True))), lambda m: origins[m[0]], text)


@contextmanager
def _patched(mapping: MutableMapping[str, Any], changes: dict[str, Any]) -> Iterator[None]:
    saved = {key: mapping[key] for key in changes if key in mapping}
    mapping.update(changes)
    try:
        yield
    finally:
        for key in changes.keys() - saved.keys():
            del mapping[key]
        mapping.update(saved)
