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
    "a TF32 product": "ws.mm(x.view(1024, 1024)[:32], x.view(1024, 1024), precision='tf32')",
}

# Each measurement is a fork of one process, which has imported torch and done nothing else.
_SCRIPT = """
import os, sys, time, torch
for work in sys.argv[1:]:
    if not os.fork():
        x, ids = torch.ones(2**20, device="cuda"), torch.arange(8, device="cuda")
        torch.cuda.synchronize()
        began = time.perf_counter()
        import warpsmith as ws
        exec(work)
        torch.cuda.synchronize()
        print(time.perf_counter() - began, flush=True)
        os._exit(0)
    assert os.wait()[1] == 0
"""


def first_call_seconds() -> dict[str, float]:
    runs = {f"{name}, {state} cache": work for name, work in _WORK.items() for state in ("cold", "warm")}
    with tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, "-c", _SCRIPT, *runs.values()]
        output = subprocess.check_output(command, env={**os.environ, "WARPSMITH_CACHE_DIR": cache})
    return dict(zip(runs, map(float, output.split()), strict=True))
