"""A kernel in the simulator: tell it about the call's tensors, and put source lines into its reports."""

import ctypes
import re
import struct
import subprocess
from contextlib import ExitStack, suppress

from warpsmith._core.errors import LaunchError, SimulationError
from warpsmith._core.jit.recipe import SOURCES, Snapshot
from warpsmith._core.locks import Lock
from warpsmith._core.runtime.kernel import Kernel
from warpsmith._core.runtime.model import Tensors, named_tensors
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
    def enter(self, tensors: Tensors) -> None:
        operator, processor = self.operator, self.processor
        assert processor.simulation
        declared = zip((*operator.arguments, *operator.buffers), tensors, strict=True)
        present = [(each, *item) for each, value in declared for item in named_tensors(each.name, value).items()]
        for each, _, tensor in present:
            if each.name not in operator.argument_names and not each.zeroed:
                ctypes.memset(tensor.data_ptr(), _POISON, tensor.nbytes)
        described = (_Tensor * len(present))(
            *(
                _Tensor(name.encode(), tensor.data_ptr(), extent(tensor), tensor.itemsize, each.mutated)
                for each, name, tensor in present
            )
        )
        smem = processor.smem_per_block
        limits = smem, _STATIC_SMEM.get(processor.target.backend, smem), self.variant.get("smem_tier", 0)
        places = len(described), ctypes.addressof(described), ctypes.addressof(_stacks)
        with ExitStack() as held:
            held.enter_context(_lock)
            self._library.ws_configure_simulator(struct.pack("qqqqqPP", processor.simulation.reverse, *limits, *places))
            self._launch = held.pop_all(), described  # the simulator points into the names

    def leave(self) -> None:
        self._launch[0].close()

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
