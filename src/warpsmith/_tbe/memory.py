"""How much memory a configuration needs, and whether there is that much."""

import contextlib
import re
from pathlib import Path
from typing import NamedTuple

import torch

_MEMINFO, _CGROUP = Path("/proc/meminfo"), Path("/sys/fs/cgroup")


class MemoryEstimate(NamedTuple):
    """What a TableBatchedEmbedding keeps. A batch's output and scratch memory come on top."""

    device_bytes: int
    host_bytes: int

    def __str__(self) -> str:
        return f"{_spelled(self.device_bytes)} of device memory and {_spelled(self.host_bytes)} of host memory"


def check_fits(need: MemoryEstimate, device: torch.device) -> None:
    """Pinning more than the host has would end in the kernel's out-of-memory killer, not in an exception."""
    if device.type == "cuda":
        unused = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        free = MemoryEstimate(torch.cuda.mem_get_info(device)[0] + unused, _free_host_bytes())
        if need.device_bytes > free.device_bytes or need.host_bytes > free.host_bytes:
            raise torch.OutOfMemoryError(
                f"the tables need {need}, and {free} are free. A table's location moves it from one to the other"
            )
    elif device.type == "cpu" and sum(need) > (available := _free_host_bytes()):
        raise torch.OutOfMemoryError(f"the tables need {need}, all on the CPU, and {_spelled(available)} are free")


def _free_host_bytes() -> int:
    """The least of what the machine and a container's limit leave, of those that can be read."""
    limits = [2**63]
    with contextlib.suppress(OSError, ValueError):
        limits.append(1024 * _field(_MEMINFO, "MemAvailable:"))
    for folder, limit, used in [(_CGROUP, "memory.max", "anon"), (_CGROUP / "memory", "memory.limit_in_bytes", "rss")]:
        with contextlib.suppress(OSError, ValueError):
            limits.append(int((folder / limit).read_text()) - _field(folder / "memory.stat", used))
    return min(limits)


def _field(file: Path, name: str) -> int:
    [value] = re.findall(rf"^{name} +(\d+)", file.read_text(), re.MULTILINE)
    return int(value)


def _spelled(count: int) -> str:
    return f"{count / 2**30:,.2f} GiB" if count >= 2**30 else f"{count / 2**20:.2f} MiB"
