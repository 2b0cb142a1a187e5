"""Kernels that only record their launches, so that a test can compare a binding with the interpreter."""

import contextlib
import ctypes
import itertools
import json
import struct
from dataclasses import replace
from types import SimpleNamespace
from unittest import mock

import torch
import yaml

import warpsmith as ws
from warpsmith._cli.selection import select_operator
from warpsmith._core.runtime import devices, native
from warpsmith._core.runtime.kernel import Kernel
from warpsmith._core.runtime.simulated import SimulatedKernel

_LAUNCH = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)
_NUMBERS = itertools.count()
_KEPT = []  # a binding's plans go on pointing at them


@contextlib.contextmanager
def recording(operator, target="sm_90a", gpu=None, scratch_bytes=0):
    """Gives the list of launches. In their fields, a tensor's place among the call's stands for its address."""
    launches, tensors, ran_in_python = [], [], []
    name, processor_for, run = f"recorder {next(_NUMBERS)}", devices.processor_for, Kernel.run

    def attach(kernel):
        def launch(packed, scratch, _):
            if scratch_bytes and not scratch:
                return scratch_bytes
            count = 4 + len(operator.slots)
            numbers = struct.unpack(f"{count}q", ctypes.string_at(packed, 8 * count))
            places = {each.data_ptr(): f"tensor {at}" for at, each in enumerate(tensors) if torch.is_tensor(each)}
            fields = {
                slot: places[number] if slot.kind == "address" and number else number
                for slot, number in zip(operator.slots, numbers[4:], strict=True)
            }
            layouts = [
                None if each is None else (each.shape, each.dtype) for each in tensors[len(operator.arguments) :]
            ]
            call = SimpleNamespace(kernel=kernel.name, stream=numbers[3], fields=fields, outputs=layouts)
            launches.append((call, bool(ran_in_python)))
            return 0

        _KEPT.append(function := _LAUNCH(launch))
        function.argtypes = ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int64
        kernel._attach(SimpleNamespace(ws_launch=function), 1)

    def run_in_python(*arguments):
        ran_in_python.append(True)
        try:
            return run(*arguments)
        finally:
            ran_in_python.clear()

    native.install(operator)
    with (
        mock.patch.object(
            devices, "processor_for", lambda device: replace(processor_for(device), name=name, index=gpu)
        ),
        mock.patch.multiple(SimulatedKernel, _open=attach, run=run_in_python, leave=lambda _: None),
        mock.patch.object(SimulatedKernel, "enter", lambda _, given: tensors.__setitem__(slice(None), given)),
        ws.simulate(target=target),
    ):
        yield launches


def outcome(run, launches, *arguments):
    """The launch or the error, and whether the interpreter launched."""
    launches.clear()
    try:
        run(*arguments)
    except (TypeError, ValueError) as error:
        return repr(error), None
    [launch] = launches
    return launch


def declared_with(project, **keys):
    spec = yaml.safe_load((project / "specs/fill.yaml").read_text())
    (project / "specs/fill.yaml").write_text(json.dumps(spec | keys, indent=1))
    return select_operator(str(project))


def spoilt(draw, tensor):
    """The same tensor in another layout, or a wrong one."""
    if not tensor.dim() or tensor.dtype == torch.float4_e2m1fn_x2:
        return tensor
    return draw.choice(
        [
            lambda: tensor.new_empty(*tensor.shape, 2)[..., 0],
            lambda: tensor.new_empty(*tensor.shape[:-1], tensor.shape[-1] + 16)[..., :-16],
            lambda: tensor.new_empty(tensor.shape[::-1]).permute(tuple(range(tensor.dim()))[::-1]),
            lambda: tensor.new_empty(tensor.numel() + 1)[1:].view(tensor.shape),
            lambda: tensor.new_empty(()).expand(tensor.shape),
            lambda: tensor[None],
            lambda: tensor.new_empty(tensor.shape[1:]),
            lambda: tensor[..., 1:],
            lambda: tensor.new_empty(tensor.shape, dtype=torch.float64),
        ]
    )()
