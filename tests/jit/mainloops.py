"""What ptxas made of a library's mainloops."""

import re

from warpsmith._core.jit.compilers import FINDERS
from warpsmith._core.jit.inspection import Inspection


def _spills_in_a_mainloop(kernel):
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
    return any(re.search(r"\b(STL|LDL)\b", lines[index]) for loop in mainloops for index in loop)


def faults_of(recipe, folder):
    inspection = Inspection(recipe, FINDERS["cuda"](), folder)
    kernels = [each for each in inspection.machine_code().split("\n.text.")[1:] if "MMA" in each]
    assert kernels
    spills = [f"a mainloop spills: {each.partition(':')[0]}" for each in kernels if _spills_in_a_mainloop(each)]
    return spills + [f"wgmma is serialised: {reason}" for reason in inspection.serialised_wgmma()]
