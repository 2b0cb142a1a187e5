"""What the tests of the JIT share."""

import subprocess
import time
from dataclasses import replace

import torch

from fixtures.minimal.generated.ops.fill import OPERATOR as FILL
from gemm.support import LAUNCH_AXES, TILE_AXES
from support import ROOT
from warpsmith._core.jit.compilers import FINDERS
from warpsmith._core.jit.diagnostics import build_error
from warpsmith._core.jit.libraries import prebuild
from warpsmith._core.jit.pool import default_jobs
from warpsmith._core.jit.recipe import Snapshot
from warpsmith._core.runtime import devices
from warpsmith._core.runtime.operator import find_operators
from warpsmith._core.targets import TARGETS
from warpsmith.generated import ops

TARGET = devices.gpu(0).target if torch.cuda.is_available() else TARGETS["sm_90a"]
SHIPPED = find_operators(ops.__all__)

# Without a GPU, the CUDA library is built, loaded and searched, and the simulator runs the same source.
CALL = """
import torch, warpsmith as ws
from fixtures.minimal.generated.ops.fill import OPERATOR, fill
x = torch.zeros(100, device="cuda" if torch.cuda.is_available() else "cpu")
if not x.is_cuda:
    recipe = OPERATOR.recipe({"warp_size": 32}, ws._core.targets.TARGETS["sm_90a"])
    assert ws._core.runtime.kernel.load_kernels(ws._core.jit.libraries.find_or_build(recipe)).ws_find(b"")
with ws.simulate():
    fill(x, 6.0)
assert (x == 6).all()
"""


def recipe_of(project, target=TARGET):
    recipe = FILL.recipe({"warp_size": target.warp_size}, target)
    source = project / recipe.source.relative_to(recipe.source.parents[2])
    return replace(
        recipe, source=source, include_dirs=(project / "templates", project / "generated", ROOT / "templates")
    )


def every_variant(operator, target):
    """One library for them all, which parses the headers once."""
    variants = operator.variants(target)
    return replace(operator.recipe(variants[0], target), selection=(operator.entry_name({}),)) if variants else None


def every_value(operator, target, together=()):
    """One library of a few variants, which have each value of each axis and each combination of `together`."""

    def traits(variant):
        return {*variant.items(), tuple(variant.get(axis) for axis in together)}

    variants, chosen = [(variant, traits(variant)) for variant in operator.variants(target)], []
    missing = set().union(*(own for _, own in variants))
    while missing:
        variant, own = max(variants, key=lambda each: len(missing & each[1]))
        chosen.append(variant)
        missing -= own
    return (
        replace(operator.recipe(chosen[0], target), selection=tuple(map(operator.entry_name, chosen)))
        if chosen
        else None
    )


def every_mainloop(operator, target):
    """As every_value, and a GEMM has each tile with each way of adding up."""
    return every_value(
        operator,
        target,
        (*(axis for axis in TILE_AXES if axis not in LAUNCH_AXES), "accumulation", "use_fast_accum", "precision"),
    )


def built(recipe):
    result = prebuild([recipe], default_jobs())[recipe]
    if isinstance(result, Exception):
        raise result
    return result


def compiled(recipe, folder, *flags):
    """By the compiler alone, for flags that leave nothing to link. Returns its output, which has a `log` beside it."""
    snapshot, compiler = Snapshot(recipe), FINDERS[recipe.toolchain.name]()
    (build := folder / "build").mkdir()
    command = [compiler.program, *compiler.flags_for(recipe), *flags, snapshot.write_into(build).name, "-o", "out"]
    done = subprocess.run(command, cwd=build, text=True, capture_output=True)
    (build / "log").write_text(log := done.stdout + done.stderr)
    if done.returncode:
        raise build_error(log, snapshot)
    return build / "out"


class WatchedCompiler:
    """The real nvcc, behind a script that logs each compilation and can stall it."""

    def __init__(self, home):
        self.home, self.log, self.stall, self.answers = home, home / "log", home / "stall", home / "answers"
        (home / "bin").mkdir(parents=True)
        self.answers.mkdir()
        self.log.touch()
        (home / "bin/nvcc").write_text(f"""#!/bin/sh
[ -f "{self.answers}/$1" ] && exec cat "{self.answers}/$1"
case " $* " in *" -c "*)
  echo "$@" >>"{self.log}"
  while [ -e "{self.stall}" ]; do sleep 0.1; done
esac
exec "{FINDERS["cuda"]().program}" "$@"
""")
        (home / "bin/nvcc").chmod(0o755)

    @property
    def runs(self):
        return len(self.log.read_text().splitlines())

    def wait_for(self, runs, builder):
        deadline = time.monotonic() + 200
        while self.runs < runs:
            assert builder.poll() is None, builder.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(0.05)
