// Generated from specs/quantize_fp8_both_ways.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of quantize_fp8_both_ways as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/quantize_fp8_both_ways.cu"
