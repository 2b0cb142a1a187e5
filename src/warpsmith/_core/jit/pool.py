"""Hands builds to the worker process, several at a time. The user's process holds no file lock and patches nothing."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path

from warpsmith._core.errors import BuildError
from warpsmith._core.jit.cache import Entry
from warpsmith._core.jit.orders import Obstacle, Order, Report, Started

Outcome = Path | Obstacle | BuildError

_START = Path(__file__).with_name("start.py")
# It needs no GPU, and must have no thread when it forks.
_QUIET = {
    "CUDA_VISIBLE_DEVICES": "",
    "HIP_VISIBLE_DEVICES": "",
    "PYTORCH_NVML_BASED_CUDA_CHECK": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TORCH_CPP_LOG_LEVEL": "ERROR",
}


no_fork = threading.Lock()  # a fork in another thread waits while it is held
os.register_at_fork(before=no_fork.acquire, after_in_parent=no_fork.release, after_in_child=no_fork.release)


class _Worker:
    def __init__(self) -> None:
        self._orders: socket.socket | None = None
        self._process: subprocess.Popen[bytes] | None = None
        os.register_at_fork(after_in_child=self._forget)

    def connect(self) -> Connection:
        with no_fork:  # if a child had a copy of the worker's end, we would never see that end close
            ours, theirs = Pipe()
            with theirs:
                if not self._hand_over(theirs):
                    self._start()
                    self._hand_over(theirs)
            return ours

    def _hand_over(self, end: Connection) -> bool:
        with suppress(OSError):  # it has been idle for long, or was killed
            return bool(self._orders and socket.send_fds(self._orders, [b"."], [end.fileno()]))
        return False

    def _start(self) -> None:
        self._forget()
        if self._process:
            self._process.poll()  # collects the last one
        self._orders, theirs = socket.socketpair()
        paths = [*map(str, sys.path), str(Path(__file__).parents[3])]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-W", "ignore", _START, *paths],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env=os.environ | _QUIET,
            )

    def _forget(self) -> None:
        if self._orders:
            self._orders.close()
        self._orders = None


_worker = _Worker()


def default_jobs() -> int:
    """MAX_JOBS is the limit that torch's own builds obey."""
    limit = os.environ.get("MAX_JOBS", "")
    return max(int(limit), 1) if limit.isdecimal() else len(os.sched_getaffinity(0))


def run(
    entries: Sequence[Entry], jobs: int, *, to_run_here: bool
) -> Iterator[tuple[Entry, Started | Report | Outcome]]:
    """Each entry's news as it comes. Its last is an Outcome."""
    waiting, running = list(entries), dict[Connection, Entry]()
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                running[connection := _worker.connect()] = entry = waiting.pop(0)
                with suppress(OSError):  # receiving will tell
                    connection.send(Order(entry, to_run_here, dict(os.environ), _working_directory()))
            ready = wait(list(running))
            for connection in [each for each in running if each in ready]:
                entry, news = running[connection], None
                with suppress(EOFError, OSError):
                    news = connection.recv()
                if not isinstance(news, (Started, Report)):
                    del running[connection]
                    connection.close()
                lost = f"{entry.recipe} did not build: its process was killed, or could not start"
                yield entry, news or BuildError(lost)
    finally:
        for connection in running:
            connection.close()


def _working_directory() -> str:
    """Variables may name compilers relative to it."""
    with suppress(OSError):
        return str(Path.cwd())
    return "/"
