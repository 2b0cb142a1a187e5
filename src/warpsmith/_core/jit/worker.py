"""The process that builds. It does its imports once, and forks for each order, so that builds run side by side.

Orders come on standard input, a socket, each as the end of a connection: see pool.py.
"""

import os
import select
import signal
import socket
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection
from pathlib import Path

from warpsmith._core.errors import BuildError
from warpsmith._core.jit.compile import compile_library
from warpsmith._core.jit.compilers import FINDERS, Unavailable, host_compiler
from warpsmith._core.jit.orders import Obstacle, Order, Report, Started

_IDLE_SECONDS = 60  # then it gives its memory back


def serve() -> None:
    orders = socket.socket(fileno=0)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that no child is left a zombie
    while True:
        if not select.select([orders], [], [], _IDLE_SECONDS)[0]:
            orders.shutdown(socket.SHUT_RD)  # an order that has come is still served, and a later one is refused
        _, ends, _, _ = socket.recv_fds(orders, 1, 1)
        if not ends:
            return
        if os.fork() == 0:
            try:
                _leave_server()
                _answer(Connection(ends[0]))
            finally:
                os._exit(0)
        os.close(ends[0])


def _leave_server() -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)


def _answer(connection: Connection) -> None:
    order: Order = connection.recv()
    try:
        os.chdir(order.working_directory)
        os.environ.clear()
        os.environ.update(order.environment)
        connection.send(_build(order, connection))
    except Unavailable as error:
        connection.send(Obstacle(str(error)))
    except BuildError as error:
        connection.send(error)
    except Exception:
        connection.send(BuildError(f"{order.entry.recipe} did not build:\n{traceback.format_exc()}"))


def _build(order: Order, connection: Connection) -> Path:
    entry, toolchain = order.entry, order.entry.recipe.toolchain
    compiler, host = FINDERS.get(toolchain.name, host_compiler)(), host_compiler()
    if order.to_run_here and (conflict := toolchain.conflict(compiler.name)):
        raise Unavailable(conflict)
    if library := entry.built_by(compiler.name):
        return library
    with ExitStack() as held:
        with _writing_the_cache():
            held.enter_context(entry.lock())
        if library := entry.built_by(compiler.name):
            return library
        connection.send(Started(compiler.name))
        content, inputs, report = compile_library(entry.snapshot, compiler, host)
        if report and entry.recipe.flags:
            connection.send(Report(report))
        with _writing_the_cache():
            return entry.store(compiler.name, content, inputs)


@contextmanager
def _writing_the_cache() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(
            f"the cache cannot be written ({error}). "
            "Set WARPSMITH_CACHE_DIR to a folder that can, or if its disk is full, free some space"
        ) from None
