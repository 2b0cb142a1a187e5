"""A kernel in the simulator: tell it about the call's tensors, and put source lines into its reports."""

import ctypes
import re
import struct
import subprocess
from contextlib import suppress

from warpsmith._core.errors import LaunchError, SimulationError
from warpsmith._core.jit.recipe import SOURCES, Snapshot
from warpsmith._core.locks import Lock
from warpsmith._core.runtime.kernel import Kernel, Tensors
from warpsmith._core.runtime.staging import extent

_POISON = 0xFF  # NaN in most floating-point types
_STATIC_SMEM = {"cuda": 48 * 1024}  # nvcc's limit; hipcc's is the GPU's own

_lock = Lock()
_stacks = ctypes.c_void_p()  # shared by all libraries: see templates/simulator/fiber.h


class _Tensor(ctypes.Structure):
    """As in templates/simulator/global_memory.h."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        *((name, ctypes.c_int64) for name in ("begin", "size", "step", "is_written")),
    )


class SimulatedKernel(Kernel):
    def launch(self, packed: bytes, inputs: Tensors, results: Tensors) -> None:
        operator, processor = self.operator, self.processor
        assert processor.simulation
        buffers = [each for each in operator.arguments if each.type in ("tensor", "seed")]
        produced = list(zip((*operator.outputs, *operator.workspaces), results, strict=True))
        for declared, tensor in produced:
            if tensor is not None and not declared.zeroed:
                ctypes.memset(tensor.data_ptr(), _POISON, tensor.nbytes)
        described = [
            _Tensor(declared.name.encode(), tensor.data_ptr(), extent(tensor), tensor.itemsize, declared.mutated)
            for declared, tensor in (*zip(buffers, inputs, strict=True), *produced)
            if tensor is not None
        ]
        tensors, smem = (_Tensor * len(described))(*described), processor.smem_per_block
        limits = smem, _STATIC_SMEM.get(processor.target.backend, smem), self.variant.get("smem_tier", 0)
        places = len(tensors), ctypes.addressof(tensors), ctypes.addressof(_stacks)
        with _lock:
            self._library.ws_configure_simulator(struct.pack("qqqqqPP", processor.simulation.reverse, *limits, *places))
            super().launch(packed, inputs, results)

    def _failure(self, message: str) -> LaunchError:
        message = re.sub(r"@(0x[0-9a-f]+)", lambda found: self._source_line(found[1]), message)
        return SimulationError(Snapshot(self.recipe).with_origins(message))

    def _source_line(self, address: str) -> str:
        """Of the calls that are inlined there, the innermost that is in the kernel's own code."""
        with suppress(OSError):
            command = ["addr2line", "--inlines", "--exe", str(self._path()), address]
            output = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False).stdout
            places: list[str] = re.findall(r"/sources/(\S+:\d+)", output)
            own = [
                each for each in places if not re.match(r"(\./)?(primitives/|simulator/|dialect/|cuda_\w+\.h)", each)
            ]
            if places:
                return f"{SOURCES}/{(own or places)[0]}"
        return f"the address {address}"
