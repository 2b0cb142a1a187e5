"""The commands that only print: doctor, list and cache."""

import os
import platform
from collections.abc import Sequence

import torch
from rich.console import Console
from rich.table import Table

from warpsmith import _settings
from warpsmith._cli.selection import select_operators
from warpsmith._errors import BuildError, LaunchError
from warpsmith._jit import cache
from warpsmith._jit.toolchains import TOOLCHAINS, host_compiler
from warpsmith._runtime.devices import processor_for
from warpsmith._targets import TARGETS


def list_operators(names: Sequence[str]) -> None:
    console = Console(markup=False, highlight=False)
    for operator in select_operators(names):
        counts = ", ".join(f"{name} {len(operator.variants(target))}" for name, target in TARGETS.items())
        table = Table("axis", "bound at", "values", title=operator.key, title_justify="left")
        for axis in operator.axes.values():
            table.add_row(axis.name, axis.bind, ", ".join(axis.labels.values()))
        console.print(table, f"variants: {counts}\n")


def list_cache() -> None:
    for path in cache.libraries():
        print(f"{path.parent.parent.name}  {path.parent.name}  {path.stat().st_size // 1024} KiB")
    print(_cache_summary())


def doctor() -> int:
    """Exit with 1 if something here would stop a GPU call from building."""
    facts = [("Python", platform.python_version()), ("torch", torch.__version__)]
    problems = []
    needed = set()
    for index in range(torch.cuda.device_count()):
        try:
            processor = processor_for(torch.device("cuda", index))
        except LaunchError as error:
            problems.append(str(error))
            continue
        assert processor is not None
        target = processor.target
        needed.add(target.backend)
        details = f"{target.arch}, {target.warp_size} lanes, {processor.smem_per_block} bytes of shared memory"
        facts.append((f"GPU {index}", f"{processor.name}: {details}"))
    if not torch.cuda.device_count():
        facts.append(("GPU", "none that this torch can use; CPU tensors run the PyTorch references"))

    may_build = not _settings.jit_forbidden()
    for backend, toolchain in TOOLCHAINS.items():
        compiler = toolchain.find()
        facts.append((backend, f"{compiler.version} in {compiler.home}" if compiler else "no compiler"))
        if may_build and backend in needed and not (compiler and host_compiler()):
            problems.append(toolchain.install_hint)
    facts.append(("JIT", "on" if may_build else "off (WARPSMITH_NO_JIT)"))
    facts.append(("cache", _cache_summary()))
    try:
        root = cache.trusted_root()
        nearest = next(path for path in (root, *root.parents) if path.exists())
        if may_build and not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            problems.append(
                f"{root} cannot be written. Set WARPSMITH_CACHE_DIR, or WARPSMITH_NO_JIT=1 if it is prebuilt"
            )
    except BuildError as error:
        problems.append(str(error))

    for name, text in facts + [("problem", problem) for problem in problems]:
        print(f"{name:11}{text}")
    return int(bool(problems))


def _cache_summary() -> str:
    libraries = cache.libraries()
    size = sum(path.stat().st_size for path in libraries) / 2**20
    return f"{len(libraries)} libraries, {size:.1f} MiB, in {_settings.cache_dir()}"
