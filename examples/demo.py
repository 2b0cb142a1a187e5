"""Warpsmith's whole loop on one operator: render its spec, build its kernel, run it, and check it.

The simulator runs the CUDA and the HIP source on the CPU, so this needs no GPU. If there is one, it takes a turn too.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch

import warpsmith as ws

SPEC = Path(ws.__file__).parent / "specs/mx4_quantize.yaml"

Operator = Callable[[torch.Tensor], torch.Tensor]


def render(folder: Path) -> Operator:
    """From a copy of the spec, as for an operator of your own."""
    (folder / "specs").mkdir(parents=True)
    shutil.copy(SPEC, folder / "specs")
    text = SPEC.read_text(encoding="utf-8")
    print(f"1. {SPEC.name} lists the variants:\n\n{text[text.index('axes:') :]}")
    print("2. `warpsmith generate`, which is build.py, renders it:\n", flush=True)
    subprocess.run([sys.executable, "-m", "warpsmith", "generate", folder], check=True)
    print(*(f"   {path.relative_to(folder)}" for path in sorted(folder.glob("generated/*/mx4*"))), "", sep="\n")
    quantize: Operator = ws.load_ops(folder).mx4_quantize
    return quantize


def run_and_check(quantize: Operator, x: torch.Tensor, expected: torch.Tensor) -> None:
    plan, began = ws.explain(quantize, x), time.perf_counter()
    packed = quantize(x).cpu()
    print(f"   {plan.backend} for {plan.target}, warps of {plan.variant['warp_size']}: {plan.library}")
    print(f"     the first call took {time.perf_counter() - began:.1f} s, with any build that the cache lacked")
    torch.testing.assert_close(packed, expected, rtol=0, atol=0)
    print(f"     all {packed.numel()} bytes equal the PyTorch reference's")


def main() -> None:
    x = torch.randn(64, 1000, generator=torch.Generator().manual_seed(0))
    with tempfile.TemporaryDirectory() as scratch:
        quantize = render(Path(scratch) / "demo")
        expected = quantize(x)  # CPU tensors take the reference
        print("3. The JIT builds the kernel on first use, and it runs:\n")
        for warp_size in (32, 64):
            with ws.simulate(warp_size, sanitize=True):
                run_and_check(quantize, x, expected)
        if torch.cuda.is_available():
            run_and_check(quantize, x.cuda(), expected)
        else:
            print("   torch finds no GPU, so the kernel ran only in the simulator.")
    error = (ws.mx4_dequantize(expected)[:, : x.shape[1]] - x).norm() / x.norm()
    print(f"\n{x.nbytes} bytes became {expected.nbytes}, with a relative error of {error:.3f}.")


if __name__ == "__main__":
    main()
