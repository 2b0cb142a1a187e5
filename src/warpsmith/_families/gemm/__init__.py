"""What the GEMM families share on the host, as they share templates/gemm/ on the device."""
