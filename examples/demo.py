"""Round-trip a tensor through MX4 on every device here, and say what ran where."""

import torch

import warpsmith as ws


def round_trip(x: torch.Tensor) -> None:
    print(ws.explain(ws.mx4_quantize, x))
    packed = ws.mx4_quantize(x)
    error = (ws.mx4_dequantize(packed) - x).norm() / x.norm()
    print(f"  {x.nbytes} bytes became {packed.nbytes}, with a relative error of {error:.3f}\n")


def main() -> None:
    x = torch.randn(64, 1024, generator=torch.Generator().manual_seed(0))
    round_trip(x)
    if torch.cuda.is_available():
        round_trip(x.cuda())
    else:
        print("torch finds no GPU, so no GPU kernel ran.")


if __name__ == "__main__":
    main()
