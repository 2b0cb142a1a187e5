"""The captures of CUDA graphs, on any thread. PyTorch has no hook for them, so two of its methods leave a note here."""

import functools
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import torch
from torch import Tensor

_OPEN: set[torch.cuda.CUDAGraph] = set()
_DEFERRED: list[Callable[[], None]] = []
_begun = 0


def is_capturing(tensor: Tensor) -> bool:
    return tensor.is_cuda and torch.cuda.is_current_stream_capturing()


def capture_of(tensor: Tensor) -> int | None:
    """A number for the graph that the current stream is capturing, if any."""
    return _begun if is_capturing(tensor) else None


def open_graphs() -> Iterable[torch.cuda.CUDAGraph]:
    return _OPEN


def refuse_replays(graphs: Iterable[torch.cuda.CUDAGraph], why: str) -> None:
    """Until each is captured again. Other graphs' replays cost no more."""

    def refuse() -> NoReturn:
        raise RuntimeError(f"{why}; capture this CUDA graph again")

    for graph in graphs:
        vars(graph)["replay"] = refuse


def outside_captures(action: Callable[[], None]) -> None:
    """Now, or when the last capture ends. For finalisers that synchronise, which the collector may run at any time."""
    _DEFERRED.append(action)
    _run_deferred()


@functools.cache
def watch_captures() -> None:
    begin, end = torch.cuda.CUDAGraph.capture_begin, torch.cuda.CUDAGraph.capture_end

    @functools.wraps(begin)
    def capture_begin(graph: torch.cuda.CUDAGraph, *args: Any, **kwargs: Any) -> None:
        global _begun
        _begun += 1
        vars(graph).pop("replay", None)  # as refuse_replays() left it
        _OPEN.add(graph)
        try:
            begin(graph, *args, **kwargs)
        except BaseException:
            _OPEN.discard(graph)
            raise

    @functools.wraps(end)
    def capture_end(graph: torch.cuda.CUDAGraph) -> None:
        try:
            end(graph)
        finally:
            _OPEN.discard(graph)
            _run_deferred()

    for method in (capture_begin, capture_end):
        setattr(torch.cuda.CUDAGraph, method.__name__, method)


def _run_deferred() -> None:
    while _DEFERRED and not _OPEN:
        _DEFERRED.pop()()
