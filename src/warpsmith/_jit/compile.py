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
_HEADERS = "templates"

_patching = threading.Lock()


def compile_library(snapshot: Snapshot, compiler: Compiler, folder: Path) -> Path:
    recipe, toolchain = snapshot.recipe, snapshot.recipe.toolchain
    source = _lay_out(snapshot, folder)
    name = f"warpsmith_{uuid.uuid4().hex}"  # `load` renames or skips a name that this process has built before
    environment = {
        # A virtual environment that is not activated has its ninja off the PATH.
        "PATH": os.pathsep.join(filter(None, [os.environ.get("PATH"), ninja.BIN_DIR])),
        "TORCH_DONT_CHECK_COMPILER_ABI": "1",
    }
    with (
        _patching,
        _patched(os.environ, environment),
        _patched(vars(cpp_extension), toolchain.torch_settings(compiler)),
    ):
        try:
            cpp_extension.load(
                name,
                [str(source)],
                extra_cuda_cflags=[*toolchain.compile_flags(recipe.target), f"-I{_HEADERS}"],
                extra_ldflags=["-L.", *toolchain.link_flags],
                build_directory=str(folder),
                is_python_module=False,
            )
        except (RuntimeError, OSError) as error:
            raise BuildError(f"{recipe} did not build:\n{_diagnostics(str(error), snapshot, source)}") from None
    return folder / f"{name}.so"


def _lay_out(snapshot: Snapshot, folder: Path) -> Path:
    source = folder / snapshot.recipe.source.name
    files = {source: snapshot.source.content}
    files |= {folder / _HEADERS / name: header.content for name, header in snapshot.headers.items()}
    files |= {folder / f"lib{name}.a": _EMPTY_ARCHIVE for name in _UNUSED_LIBRARIES.split()}
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return source


def _diagnostics(output: str, snapshot: Snapshot, source: Path) -> str:
    """The compiler's own words, about the files that the user can edit rather than our copies."""
    origins = {f"{_HEADERS}/{name}": str(header.origin) for name, header in snapshot.headers.items()}
    origins[str(source)] = str(snapshot.source.origin)
    noise = re.compile(r"Error building extension|\[\d+/\d+\]|FAILED:|ninja:|.* -isystem ")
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
