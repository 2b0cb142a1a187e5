"""`warpsmith doctor`: check the GPUs, the compilers and the cache, and then build and run one kernel."""

import os
import platform
import subprocess
import sys
import tempfile

import torch

from warpsmith._cli.reports import cache_summary
from warpsmith._core import settings
from warpsmith._core.errors import BuildError, LaunchError
from warpsmith._core.jit import cache
from warpsmith._core.jit.compilers import FINDERS, Unavailable
from warpsmith._core.jit.toolchains import TOOLCHAINS, cuda_driver_version
from warpsmith._core.runtime.devices import processor_for
from warpsmith._core.targets import SIMULATOR, Target

_PROBLEM = "problem"
_TRIAL = """
import sys, torch, warpsmith as ws
packed = ws.mx4_quantize(torch.randn(8, 64))
expected = ws.mx4_dequantize(packed)
try:
    with ws.simulate():
        result = ws.mx4_dequantize(packed.to(sys.argv[1])).cpu()
except RuntimeError as error:
    sys.exit(str(error))
sys.exit(None if torch.equal(result, expected) else "its result differs from the reference's")
"""

Lines = list[tuple[str, str]]


def doctor() -> int:
    """Exit with 1 if something here would stop a GPU call."""
    may_build = not settings.jit_forbidden()
    targets, lines = _gpus()
    lines = [("Python", platform.python_version()), ("torch", torch.__version__), *lines]
    lines += _compilers(list(targets.values()) if may_build else [])
    lines += [("JIT", "on" if may_build else "off (WARPSMITH_NO_JIT)"), *_cache(may_build)]
    if may_build and not any(name == _PROBLEM for name, _ in lines):
        lines.append(_trial(f"cuda:{min(targets)}" if targets else "cpu"))
    for name, text in sorted(lines, key=lambda line: line[0] == _PROBLEM):
        print(f"{name:11}{text}")
    return int(any(name == _PROBLEM for name, _ in lines))


def _gpus() -> tuple[dict[int, Target], Lines]:
    targets, lines = {}, []
    if driver := cuda_driver_version():
        lines.append(("driver", f"for CUDA {driver[0]}.{driver[1]}"))
    for index in range(torch.cuda.device_count()):
        try:
            processor = processor_for(torch.device("cuda", index))
        except LaunchError as error:
            lines.append((_PROBLEM, str(error)))
            continue
        assert processor is not None
        targets[index] = target = processor.target
        details = f"{target.arch}, {target.warp_size} lanes, {processor.smem_per_block} bytes of shared memory"
        lines.append((f"GPU {index}", f"{processor.name}: {details}"))
    if not torch.cuda.device_count():
        lines.append(("GPU", "none that this torch can use; CPU tensors run the PyTorch references"))
    return targets, lines


def _compilers(targets: list[Target]) -> Lines:
    lines = []
    for name, find in FINDERS.items():
        served = [target for target in targets if name in (target.backend, SIMULATOR)]  # that one also links
        try:
            compiler = find()
        except Unavailable as error:
            lines.append((_PROBLEM if served else name, str(error)))
            continue
        lines.append((name, f"{compiler.name}: {compiler.program}"))
        if served and (conflict := TOOLCHAINS[name].conflict(compiler.name)):
            lines.append((_PROBLEM, conflict))
        for arch in {target.arch for target in served if compiler.needs_ptx(target.arch)}:
            lines.append((name, f"it predates {arch}, so the driver finishes its PTX at each library's first use"))
    return lines


def _cache(may_build: bool) -> Lines:
    lines = [("cache", cache_summary())]
    try:
        root = cache.trusted_root()
    except BuildError as error:
        return [*lines, (_PROBLEM, str(error))]
    nearest = next(path for path in (root, *root.parents) if path.exists())
    if may_build and not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        advice = "Set WARPSMITH_CACHE_DIR, or WARPSMITH_NO_JIT=1 if it is prebuilt"
        lines.append((_PROBLEM, f"{root} cannot be written. {advice}"))
    return lines


def _trial(device: str) -> tuple[str, str]:
    """In a process of its own, which may crash, and with an empty cache, so that the compiler has to work."""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"WARPSMITH_CACHE_DIR": folder}
        done = subprocess.run(
            [sys.executable, "-c", _TRIAL, device], env=environment, capture_output=True, text=True, errors="replace"
        )
    where = "in the simulator" if device == "cpu" else f"on {device}"
    if not done.returncode:
        return "kernel", f"one was built and ran {where}, and agrees with its reference"
    # Without a GPU, nothing that users call needs a compiler.
    return "kernel" if device == "cpu" else _PROBLEM, f"one failed {where}: {done.stderr.strip() or done.returncode}"
