"""Seconds from importing Warpsmith to a first result, in a new process that has torch and the GPU ready."""

import os
import subprocess
import sys
import tempfile

_FIRST_CALL = """
import time, torch
x = torch.ones(2**20, device="cuda")
torch.cuda.synchronize()
began = time.perf_counter()
import warpsmith
warpsmith.mx4_quantize(x)
torch.cuda.synchronize()
print(time.perf_counter() - began)
"""


def first_call_seconds() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "WARPSMITH_CACHE_DIR": cache}
        command = [sys.executable, "-c", _FIRST_CALL]
        return {state: float(subprocess.check_output(command, env=environment)) for state in ("cold", "warm")}
