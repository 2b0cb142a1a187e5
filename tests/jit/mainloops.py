"""What ptxas made of a library's mainloops."""

import re
import subprocess

from jit.support import compiled
from warpsmith._core.jit.inspection import serialised_wgmma

MACHINE_CODE = ("-cubin", "--expt-relaxed-constexpr")
# WARPSYNC shows that ptxas has lost sight of a warp's convergence, and keeps wgmma's operands in slower registers.
FAULTS = {"spills": r"\b(STL|LDL)\b", "may diverge": r"WARPSYNC(?s:.*)GMMA"}


def _mainloops(kernel):
    """A mainloop is the innermost loop around an MMA instruction."""
    lines = kernel.splitlines()
    labels = {line.rstrip(":"): index for index, line in enumerate(lines) if line.startswith(".L")}
    jumps = [
        (labels.get(found[1], index), index)
        for index, line in enumerate(lines)
        if (found := re.search(r"BRA.*`\((\S+)\)", line))
    ]
    loops = sorted((range(start, end) for start, end in jumps if start < end), key=len)
    products = [index for index, line in enumerate(lines) if re.search(r"\b[HQ]G?MMA\b", line)]
    mainloops = {next((loop for loop in loops if index in loop), range(0)) for index in products}
    return "\n".join(lines[index] for loop in mainloops for index in loop)


def faults_of(recipe, folder):
    cubin = compiled(recipe, folder, *MACHINE_CODE, "-Xptxas=-v")
    machine_code = subprocess.check_output(["nvdisasm", "--print-code", cubin], text=True)
    kernels = [each for each in machine_code.split("\n.text.")[1:] if "MMA" in each]
    assert kernels
    faults = [
        f"a mainloop {fault}: {kernel.partition(':')[0]}"
        for kernel, mainloops in zip(kernels, map(_mainloops, kernels), strict=True)
        for fault, sign in FAULTS.items()
        if re.search(sign, mainloops)
    ]
    return faults + [
        f"wgmma is serialised: {reason}" for reason in serialised_wgmma(cubin.with_name("log").read_text())
    ]
