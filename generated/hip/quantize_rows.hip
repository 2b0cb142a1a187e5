// Generated from specs/quantize_rows.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of quantize_rows as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/quantize_rows.cu"
