"""Load the operators of examples/fused, tune them on the first call, and train through one of them."""

from pathlib import Path

import torch

import warpsmith as ws


def main() -> None:
    ops = ws.load_ops(Path(__file__).with_name("fused"))
    device, rows, width = ("cuda", 8192, 4096) if torch.cuda.is_available() else ("cpu", 4, 256)
    projection = torch.randn(rows, 2 * width, dtype=torch.bfloat16, device=device)
    x, residual = projection.chunk(2, -1)  # the kernel takes these halves where they lie
    weight = torch.ones(width, dtype=torch.bfloat16, device=device, requires_grad=True)

    with ws.simulate(), ws.autotune():  # the simulator serves only CPU tensors
        y, _, _ = ops.add_rms_norm(x, residual, weight)
        y.float().square().mean().backward()
        q, _ = ops.swiglu_fp8(projection)
        print(ws.explain(ops.add_rms_norm, x, residual, weight), ws.explain(ops.swiglu_fp8, projection), sep="\n")
    assert weight.grad is not None
    print(f"The weight's gradient sums to {weight.grad.float().sum():.2f}, and q is {list(q.shape)} of {q.dtype}.")


if __name__ == "__main__":
    main()
