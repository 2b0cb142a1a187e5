"""The fused optimizer's learning rate. It lives on the device, so that CUDA graphs and compiled code follow it."""

import weakref
from typing import Any

import torch

from warpsmith._core.captures import is_capturing
from warpsmith._families.tbe import optimizers
from warpsmith._families.tbe.storage import Storage


class LearningRate:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self.known = storage.optimizer.lr if storage.optimizer else None  # or None, if only the device knows it
        self.outlasts_loading = False  # as in FBGEMM, where it is the program's and not the checkpoint's
        # Each TableOptimizer that has the module, and the number of its group there.
        self.groups: weakref.WeakKeyDictionary[torch.optim.Optimizer, int] = weakref.WeakKeyDictionary()

    def group(self) -> dict[str, Any] | None:
        """In the latest TableOptimizer."""
        if not self.groups:
            return None
        return next((optimizer.param_groups[index] for optimizer, index in reversed(list(self.groups.items()))), None)

    def get(self) -> float:
        """This synchronises only after a checkpoint or a tensor has set it."""
        assert self._storage.optimizer
        if self.known is None:
            stored, first = self._storage.learning_rate, self._storage.optimizer.lr
            self.known = first if stored.is_meta or stored == first else float(stored)
        return self.known

    def set(self, lr: float | torch.Tensor) -> None:
        if isinstance(lr, torch.Tensor) and lr.numel() != 1:
            raise ValueError(f"lr has shape {list(lr.shape)}; expected one element")
        if isinstance(lr, torch.Tensor) and not lr.is_cpu:
            self._storage.learning_rate.copy_(lr.detach().view(1))
            self.known = None
        else:
            rate = lr.item() if isinstance(lr, torch.Tensor) else lr
            optimizers.check_number("lr", rate)
            self._storage.learning_rate.fill_(rate)
            self.known = rate
        if group := self.group():
            group["lr"] = lr

    def note_write(self) -> None:
        """A loader has written into the checkpoint's entry."""
        if self.outlasts_loading and self.known is not None:
            self._storage.learning_rate.fill_(self.known)
        else:
            self.known = None

    def follow(self, lr: float | torch.Tensor) -> float | None:
        """That of the module's group, before a step. It returns a number that it leaves to the update's kernel."""
        is_captured = is_capturing(self._storage.learning_rate)
        if not is_captured and not isinstance(lr, torch.Tensor):
            optimizers.check_number("lr", lr)
            return float(lr)
        if not is_captured or (isinstance(lr, torch.Tensor) and not lr.is_cpu):
            self.set(lr)
        elif lr != self.known:
            raise RuntimeError(f"lr has changed to {lr}; call the module's set_learning_rate() before the capture")
        return None
