"""Seconds from importing Warpsmith to a first result, in a new process that has torch and the GPU ready."""

import os
import subprocess
import sys
import tempfile

_WORK = {
    "mx4_quantize": "ws.mx4_quantize(x)",
    "a weighted train step": "ws.TableBatchedEmbedding([ws.Table(9, 8)], dtype=torch.half, device='cuda')"
    "(ids, ids, x[:8].requires_grad_()).sum().backward()",
    "an FP8 product": "q, s = ws.quantize_fp8_per_row(x.view(4, 512, 512)); ws.f8f8bf16_rowwise_batched(q, q, s, s)",
    "a TF32 product": "ws.mm(x.view(1024, 1024), x.view(1024, 1024), precision='tf32')",
}

_SCRIPT = """
import time, torch
x, ids = torch.ones(2**20, device="cuda"), torch.arange(8, device="cuda")
torch.cuda.synchronize()
began = time.perf_counter()
import warpsmith as ws
{work}
torch.cuda.synchronize()
print(time.perf_counter() - began)
"""


def first_call_seconds() -> dict[str, float]:
    seconds = {}
    with tempfile.TemporaryDirectory() as cache:
        for name, work in _WORK.items():
            for state in ("cold", "warm"):
                command = [sys.executable, "-c", _SCRIPT.format(work=work)]
                output = subprocess.check_output(command, env={**os.environ, "WARPSMITH_CACHE_DIR": cache})
                seconds[f"{name}, {state} cache"] = float(output)
    return seconds
