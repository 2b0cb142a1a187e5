"""Orders an import with the lookups of other threads and streams, so that each sees all of it or none."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from warpsmith._core.locks import Lock
from warpsmith._core.torch_private import current_stream


class Turns:
    """Lookups wait only for the last import, and an import for all that came before it. The host waits for neither."""

    def __init__(self, device: torch.device) -> None:
        self._device, self._lock = device, Lock()
        self._readers: dict[int, torch.cuda.Stream] = {}  # since the last import, by their handles
        self._written: torch.cuda.Event | None = None

    def __enter__(self) -> None:
        """Around a lookup."""
        self._lock.__enter__()
        if self._device.type != "cuda" or (handle := current_stream(self._device.index)) in self._readers:
            return
        if not torch.cuda.is_current_stream_capturing():
            self._readers[handle] = stream = torch.cuda.current_stream(self._device)
            if self._written:
                stream.wait_event(self._written)

    def __exit__(self, *_: object) -> None:
        self._lock.__exit__()

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self:
            if self._device.type != "cuda":
                yield
                return
            stream = torch.cuda.current_stream(self._device)
            for reader in self._readers.values():
                stream.wait_stream(reader)
            try:
                yield
            finally:
                self._readers, self._written = {}, stream.record_event()
