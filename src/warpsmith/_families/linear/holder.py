"""The base of the modules that have quantised weights.

Their tensors are buffers, so that PyTorch's tools count, move and pin them. A state_dict() or a pickle has the standard
layout instead, under `<name>.data`, `<name>.scales` and so on. No float layer has those keys, so none takes codes for
values.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import check_tensor, expect
from warpsmith._core.torch_private import view_as_dtype
from warpsmith._families.fp8.scales import FLOATS, widened
from warpsmith._families.linear.entries import entry_of
from warpsmith._families.linear.held import Form, Held, hold
from warpsmith._families.linear.weight import held_by, wrapped

_ACTIVATION_DTYPES = (torch.bfloat16, torch.float16)
_AS_INTEGERS = {1: torch.uint8, 4: torch.int32}  # by size

OBSERVERS: list[Callable[[], None]] = []  # called whenever a holder is made or unpickled


class WeightHolder(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self._forms: dict[str, Form] = {}
        self._code_dtypes: dict[str, torch.dtype] = {}
        for observer in OBSERVERS:
            observer()

    @property
    def _format(self) -> str:
        return next(iter(self._forms.values())).format

    def _hold(self, name: str, held: Held) -> None:
        self._forms = self._forms | {name: held.form}
        self._code_dtypes = self._code_dtypes | {name: held.codes.dtype}
        with torch.inference_mode(False):  # as bytes, since gloo cannot broadcast FP8 for DDP
            codes = held.codes if held.codes.dtype is torch.uint8 else held.codes.view(torch.uint8)
        for buffer, tensor in zip(_buffers_of(name), (codes, held.factors), strict=True):
            self.register_buffer(buffer, tensor, persistent=False)

    def _held(self, name: str) -> Held:
        buffers: dict[str, Any] = self._buffers
        (codes, factors), dtype = _buffers_of(name), self._code_dtypes[name]
        typed = buffers[codes] if dtype is torch.uint8 else view_as_dtype(buffers[codes], dtype)
        return Held(self._forms[name], typed, buffers[factors])

    def _hold_bias(self, name: str, bias: Tensor | None, weight: Held) -> None:
        if bias is not None:
            widened(name, expect(name, bias, Tensor), FLOATS)
            check_tensor(name, bias, weight.form.shape[:-1], bias.dtype, weight.codes.device)
        self.register_parameter(name, None if bias is None else torch.nn.Parameter(bias.detach(), requires_grad=False))

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> "WeightHolder":
        """The weights follow a move, but no cast. As integers, .half() and its kin pass them by."""
        exact = {id(self._buffers[buffer]) for name in self._forms for buffer in _buffers_of(name)}

        def keeping_bits(tensor: Tensor) -> Tensor:
            if id(tensor) not in exact:
                return fn(tensor)
            bits = tensor.view(_AS_INTEGERS[tensor.itemsize])
            moved = fn(bits)
            return (moved if moved.dtype == bits.dtype else bits.to(moved.device)).view(tensor.dtype)

        super()._apply(keeping_bits, recurse)  # type: ignore[no-untyped-call]
        for name in self._forms:
            held = self._held(name)
            self._hold(name, held.format.native(held))
        return self

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        for name in self._forms:
            held = self._held(name)
            for part in held.form.parts:
                destination[f"{prefix}{name}.{part}"] = entry_of(held, part, as_bytes=held.format.stores_bytes)
        super()._save_to_state_dict(destination, prefix, keep_vars)

    def _load_from_state_dict(
        self,
        state_dict: dict[str, Any],
        prefix: str,
        local_metadata: dict[str, Any],
        strict: bool,
        missing_keys: list[str],
        unexpected_keys: list[str],
        error_msgs: list[str],
    ) -> None:
        """Everything is checked before anything is written, even with strict=False."""
        biases = [name for name, bias in self._parameters.items() if bias is not None]
        others = [
            name
            for name, each in self._buffers.items()
            if each is not None and name not in self._non_persistent_buffers_set
        ]
        expected = [f"{name}.{part}" for name, form in self._forms.items() for part in form.parts] + biases + others
        stored = {key.removeprefix(prefix): value for key, value in state_dict.items() if key.startswith(prefix)}
        missing, unexpected = (
            [key for key in expected if key not in stored],
            [key for key in stored if key not in expected],
        )
        missing_keys += [prefix + key for key in missing]
        unexpected_keys += [prefix + key for key in unexpected]
        if len(missing) == len(expected):
            return
        has_only_biases = set(stored) <= set(biases)  # as an adapter's checkpoint may
        if has_only_biases:
            missing, biases, others = [], list(stored), []
        assign, weights = local_metadata.get("assign_to_params_buffers", False), {}
        problems = [f"{key} is missing" for key in missing]
        problems += [
            f"{key} is unexpected"
            for key in unexpected
            if key in self._parameters or key.partition(".")[0] in self._forms or key.endswith("_order")
        ]
        for name in [*(() if has_only_biases else self._forms), *biases, *others] if not problems else ():
            try:
                if name in self._forms:
                    weights[name] = self._fitting(
                        name, {part: stored[f"{name}.{part}"] for part in self._forms[name].parts}, assign
                    )
                elif name in biases:
                    _check_bias(stored[name], getattr(self, name))
                else:
                    own = getattr(self, name)
                    check_tensor(name, stored[name], own.shape, own.dtype, stored[name].device)
            except (TypeError, ValueError) as error:
                problems.append(f"{name}: {error}")
        if problems:
            error_msgs += [f"{prefix}{problem}, so the layer is unchanged" for problem in problems]
            return
        for name, new in weights.items():
            self._load(name, new, assign)
        rest = {prefix + name: stored[name] for name in (*biases, *others)}
        super()._load_from_state_dict(rest, prefix, local_metadata, strict, missing_keys, unexpected_keys, error_msgs)

    def _fitting(self, name: str, parts: dict[str, Tensor], assign: bool) -> Held:
        old = self._held(name)
        new = hold(parts, old.form.format)
        if new.form[:2] != old.form[:2]:
            given, expected = (f"{form.format} of {list(form.shape)}" for form in (new.form, old.form))
            raise ValueError(f"the checkpoint holds {given}; expected {expected}")
        if new.codes.is_meta and not (assign or old.codes.is_meta):
            raise ValueError("the checkpoint is on the meta device; expected one with data")
        if not assign:
            old.format.check_overwrite(old, new)
        return new

    def _load(self, name: str, new: Held, assign: bool) -> None:
        old = self._held(name)
        with torch.no_grad():
            self._hold(name, new if assign or old.codes.is_meta else old.format.overwrite(old, new))

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = super().__getstate__()  # type: ignore[no-untyped-call]
        del state["_code_dtypes"]
        ours = {buffer for name in state.pop("_forms") for buffer in _buffers_of(name)}
        return state | {
            "_buffers": {name: buffer for name, buffer in self._buffers.items() if name not in ours},
            "_non_persistent_buffers_set": self._non_persistent_buffers_set - ours,
            "_weights": {name: wrapped(self._held(name)) for name in self._forms},
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        weights = (state := dict(state)).pop("_weights")
        super().__setstate__(state | {"_forms": {}, "_code_dtypes": {}})  # type: ignore[no-untyped-call]
        for name, weight in weights.items():
            self._hold(name, held_by(name, weight))
        for observer in OBSERVERS:
            observer()


def _buffers_of(name: str) -> tuple[str, str]:
    return f"_{name}_codes", f"_{name}_factors"


def _check_bias(given: Tensor, own: Tensor) -> None:
    widened("the bias", given, (*FLOATS, torch.float64))
    check_tensor("the bias", given, own.shape, given.dtype, given.device)


def is_ready(x: Tensor) -> bool:
    """The usual input, for which in_16_bits() has nothing to do."""
    return (
        isinstance(x, Tensor) and x.dtype in _ACTIVATION_DTYPES and x.is_cuda and not torch.is_autocast_enabled("cuda")
    )


def in_16_bits(x: Tensor) -> tuple[Tensor, torch.dtype]:
    """A layer's input as the kernels take it, and the dtype that nn.Linear would return."""
    device, dtype = expect("input", x, Tensor).device.type, x.dtype
    if dtype in FLOATS and device != "meta" and torch.is_autocast_enabled(device):
        dtype = torch.get_autocast_dtype(device)
    narrow = torch.bfloat16 if dtype == torch.float32 else dtype
    return x.to(narrow) if narrow != x.dtype and narrow in _ACTIVATION_DTYPES else x, dtype
