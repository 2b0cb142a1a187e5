"""What ptxas made of a library's mainloops."""

import re

from warpsmith._core.jit.compilers import FINDERS
from warpsmith._core.jit.inspection import Inspection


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
    inspection = Inspection(recipe, FINDERS["cuda"](), folder)
    kernels = [each for each in inspection.machine_code().split("\n.text.")[1:] if "MMA" in each]
    assert kernels
    faults = [
        f"a mainloop {fault}: {kernel.partition(':')[0]}"
        for kernel in kernels
        for fault, sign in FAULTS.items()
        if re.search(sign, _mainloops(kernel))
    ]
    return faults + [f"wgmma is serialised: {reason}" for reason in inspection.serialised_wgmma()]
