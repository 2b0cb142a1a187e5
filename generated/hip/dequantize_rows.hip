// Generated from specs/dequantize_rows.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of dequantize_rows as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/dequantize_rows.cu"
