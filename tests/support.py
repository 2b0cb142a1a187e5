"""Helpers that several test files share."""

import os
import subprocess
import sys
from pathlib import Path

import torch

from warpsmith._core.runtime.operator import OPERATORS

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
GOLDEN_FIXTURE = FIXTURES / "grouped"
POISON = 0xA5


def declared(op, axis):
    """An axis's values, so that tests follow the spec."""
    return list(OPERATORS[op].axes[axis].labels)


def as_bytes(tensor):
    return tensor.view(torch.uint8).cpu()


class Guarded:
    """A poisoned tensor `offset` elements past an aligned address, between guard bytes."""

    def __init__(self, shape, dtype, device, offset=0):
        self._start = 64 + offset * dtype.itemsize
        self._end = self._start + torch.Size(shape).numel() * dtype.itemsize
        self._bytes = torch.full((self._end + 64,), POISON, dtype=torch.uint8, device=device)
        self.tensor = self._bytes[self._start : self._end].view(dtype).view(shape)

    def guards_intact(self):
        return bool((self._bytes[: self._start] == POISON).all() and (self._bytes[self._end :] == POISON).all())


def misaligned(tensor, device, offset=1):
    return Guarded(tensor.shape, tensor.dtype, device, offset).tensor.copy_(tensor)


def start_python(*arguments, cwd=None, streams=None, **variables):
    paths = [ROOT / "src", ROOT / "tests", *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, paths))}
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env=environment | {name: str(value) for name, value in variables.items()},
        cwd=cwd,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | (streams or {}),
        text=True,
        start_new_session=True,
    )


def finish(process, status=0):
    """The process's output, once it has ended with that status."""
    try:
        out, err = process.communicate(timeout=300)
    finally:
        process.kill()
    assert process.returncode == status, out + err
    return out + err


def run_python(*arguments, status=0, **options):
    return finish(start_python(*arguments, **options), status)


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def check_guarded(work):
    """A product or a layer, run into an output between guards."""
    out = Guarded(work.exact().shape, work.x.dtype, work.x.device)
    assert work.run(out=out.tensor) is out.tensor
    work.check(out.tensor)
    assert out.guards_intact()
