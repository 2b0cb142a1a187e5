"""The handle of an asynchronous collective whose result is still to be decoded."""

import threading
from collections.abc import Callable, Sequence
from datetime import timedelta

import torch
import torch.distributed as dist

_NO_TIMEOUT = timedelta(0)


class DecodingWork(dist.Work):
    """Decodes once, on the stream of whoever asks first. Later callers' streams wait for that."""

    def __init__(
        self, transfer: dist.Work, decode: Callable[[], None], messages: Sequence[torch.Tensor], output: torch.Tensor
    ) -> None:
        super().__init__()
        self._transfer, self._messages, self._output = transfer, messages, output
        self._decode: Callable[[], None] | None = decode
        self._decoded = torch.cuda.Event() if output.is_cuda else None
        self._inference = torch.is_inference_mode_enabled()
        self._lock = threading.Lock()  # gloo completes futures on a thread of its own

    def __del__(self) -> None:
        # Code written for torch.distributed may drop the handle, and rely on a barrier or a later collective.
        if self._decode:
            self.wait()

    def wait(self, timeout: timedelta = _NO_TIMEOUT) -> bool:
        if not self._transfer.wait(timeout):
            return False
        self._finish()
        return True

    def is_completed(self) -> bool:
        return self._transfer.is_completed() and self.wait() and (self._decoded is None or self._decoded.query())

    def get_future(self) -> "torch.futures.Future[list[torch.Tensor]]":
        def finish(arrived: "torch.futures.Future[list[torch.Tensor]]") -> list[torch.Tensor]:
            arrived.value()  # raises if the transfer failed
            self._finish()
            return [self._output]

        return self._transfer.get_future().then(finish)

    def result(self) -> list[torch.Tensor]:
        self.wait()
        return [self._output]

    def synchronize(self) -> None:
        self.wait()

    def _finish(self) -> None:
        stream = torch.cuda.current_stream(self._output.device) if self._output.is_cuda else None
        with self._lock, torch.inference_mode(self._inference):
            if self._decode:
                self._decode()
                if stream is not None and self._decoded is not None:
                    self._decoded.record(stream)
                    # They belong to the stream that started the collective, which may not have waited for it.
                    for tensor in (*self._messages, self._output):
                        tensor.record_stream(stream)
                self._decode, self._messages = None, ()
            elif stream is not None and self._decoded is not None:
                stream.wait_event(self._decoded)
