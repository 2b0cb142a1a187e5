"""How the state of a module of tables appears to PyTorch's tools."""

import warnings
from collections.abc import Iterator
from typing import Any

import torch

from warpsmith._tbe import checkpoint
from warpsmith._tbe.accumulation import Accumulator
from warpsmith._tbe.aliases import apart
from warpsmith._tbe.storage import Storage
from warpsmith._torch_private import (
    is_getting_model_state,
    is_getting_optimizer_state,
    is_mapping_parameters,
    is_setting_model_state,
    is_zeroing_a_model,
)


class Exposed(torch.nn.Module):
    """Shows PyTorch's tools a checkpoint's entries: in state_dict(), as attributes, and as this module's own buffers.

    They are not registered, so a model's buffers() has none of them, and DistributedDataParallel leaves them alone.
    """

    _getters: checkpoint.Getters  # of all but the parameters

    def __getattr__(self, name: str) -> Any:
        if getter := self.__dict__.get("_getters", {}).get(name):
            self._settle()
            return getter()
        return super().__getattr__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.__dict__.get("_getters", ()):
            raise AttributeError(f"{name} cannot be replaced, as the kernels would not see that; use copy_() instead")
        super().__setattr__(name, value)

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, torch.Tensor]]:
        """torch.distributed.checkpoint loads only what each module lists without recursion."""
        yield from super().named_buffers(prefix, recurse, remove_duplicate)
        if not recurse:
            self._settle()
            yield from ((f"{prefix}.{name}".removeprefix("."), getter()) for name, getter in self._getters.items())

    def buffers(self, recurse: bool = True) -> Iterator[torch.Tensor]:
        """fully_shard would copy these to the GPU."""
        return (buffer for _, buffer in super().named_buffers(recurse=recurse))

    def _settle(self) -> None:
        """Make the entries current."""
        raise NotImplementedError

    def _checkpoint(self) -> dict[str, torch.Tensor]:
        self._settle()
        return {name: getter() for name, getter in self._getters.items()}

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        for name, entry in self._checkpoint().items():
            destination[prefix + name] = (
                self._parameters[name] if keep_vars and name in self._parameters else apart(entry)
            )

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, metadata: object, strict: bool, missing: list[str], *_: object
    ) -> None:
        stored = {key.removeprefix(prefix): value for key, value in state_dict.items() if key.startswith(prefix)}
        targets = self._checkpoint()
        if not stored:
            missing += [prefix + name for name in targets]
        elif targets["weight_0"].is_meta:
            raise RuntimeError(f"this {type(self).__name__} is on the meta device; call to_empty() before loading")
        else:
            checkpoint.load(targets, stored, prefix)


class ExposedForTraining(Exposed):
    _storage: Storage
    _accumulator: Accumulator | None

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, torch.nn.Parameter]]:
        """set_model_state_dict() demands an entry for each parameter of a wrapped model, and the anchor has none."""
        if recurse or self._storage.optimizer is None or not is_setting_model_state():
            yield from super().named_parameters(prefix, recurse, remove_duplicate)
        if not recurse and self._accumulator and is_mapping_parameters():
            yield f"{prefix}._stepped".removeprefix("."), self._stepped

    def named_modules(
        self, memo: set[torch.nn.Module] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, torch.nn.Module]]:
        """A model's zero_grad() comes by here, as does get_optimizer_state_dict() in its search for names."""
        yield from super().named_modules(memo, prefix, remove_duplicate)
        if self._accumulator and not torch.compiler.is_compiling():
            if is_zeroing_a_model():
                self._accumulator.clear()
            elif is_getting_optimizer_state():
                yield prefix, torch.nn.ParameterDict({"_stepped": self._stepped})

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        has_peers = torch.distributed.is_initialized() and torch.distributed.get_world_size() > 1
        if has_peers and self._storage.optimizer and is_getting_model_state():
            warnings.warn(
                "each rank trains its own copy of these tables, and torch.distributed.checkpoint keeps only one copy "
                "of each key, from any rank. Save them under a key that names the rank",
                RuntimeWarning,
                stacklevel=2,
            )
        super()._save_to_state_dict(destination, prefix, keep_vars)

    @property
    def _stepped(self) -> torch.nn.Parameter:
        """What torch.distributed.checkpoint alone sees, and files a TableOptimizer's group under.

        It cannot be the anchor, or a dense optimizer that holds that would be given the group's learning rate.
        """
        assert self._accumulator
        return self._accumulator.name_holder

    def _settle(self) -> None:
        self._storage.flush()

    def _checkpoint(self) -> dict[str, torch.Tensor]:
        self._settle()
        return checkpoint.entries(self._storage)
