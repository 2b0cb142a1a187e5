"""How much memory a configuration needs, and what to say if there is not that much.

Reports of free memory are often too low: they may count the page cache, or another container's share. So they forbid
nothing. Only more than the host could ever give is refused beforehand.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import torch

_MEMINFO, _OWN_GROUPS, _CGROUP = Path("/proc/meminfo"), Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


class MemoryEstimate(NamedTuple):
    """What a TableBatchedEmbedding keeps. A batch's output and scratch memory come on top."""

    device_bytes: int
    host_bytes: int

    def __str__(self) -> str:
        return f"{_spelled(self.device_bytes)} of device memory and {_spelled(self.host_bytes)} of host memory"


@contextmanager
def allocating(need: MemoryEstimate, device: torch.device) -> Iterator[None]:
    """Adds the figures to a failure. On the host that would be the out-of-memory killer, so it is foreseen."""
    on_host = {"cpu": sum(need), "meta": 0}.get(device.type, need.host_bytes)
    problem = f"the tables need {need}{', all on the CPU' if device.type == 'cpu' else ''}"
    advice = "A table's location moves it between the device and the host"
    if on_host > (capacity := _host_capacity()):
        raise torch.OutOfMemoryError(f"{problem}, and this process can have {_spelled(capacity)} at most. {advice}")
    if on_host > (available := _meminfo("MemAvailable") or capacity):
        warnings.warn(f"{problem}, and the host reports only {_spelled(available)} free", stacklevel=1)
    try:
        yield
    except torch.OutOfMemoryError as error:
        free = torch.cuda.mem_get_info(device)[0] if device.type == "cuda" else available
        raise torch.OutOfMemoryError(f"{problem}, and {_spelled(free)} are free on {device}. {advice}") from error


def _host_capacity() -> int:
    """The machine's memory, or less if this process's cgroup or one above it has a limit; and the swap space."""
    limits = [_meminfo("MemTotal") or 2**63]
    with suppress(OSError):
        for controllers, group in re.findall(r"^\d+:(|.*\bmemory\b.*?):(/.*)$", _OWN_GROUPS.read_text(), re.MULTILINE):
            root, file = (_CGROUP / "memory", "memory.limit_in_bytes") if controllers else (_CGROUP, "memory.max")
            for level in (PurePosixPath(group), *PurePosixPath(group).parents):
                with suppress(OSError, ValueError):
                    limits.append(int((root / level.relative_to("/") / file).read_text()))
    return min(limits) + _meminfo("SwapTotal")


def _meminfo(name: str) -> int:
    """Bytes, or 0 if that cannot be read."""
    with suppress(OSError, IndexError):
        return 1024 * int(re.findall(rf"^{name}: +(\d+)", _MEMINFO.read_text(), re.MULTILINE)[0])
    return 0


def _spelled(count: int) -> str:
    return f"{count / 2**30:,.2f} GiB" if count >= 2**30 else f"{count / 2**20:.2f} MiB"
