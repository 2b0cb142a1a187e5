"""What the FP8 and TF32 products share on the host, as they share templates/gemm/ on the device."""
