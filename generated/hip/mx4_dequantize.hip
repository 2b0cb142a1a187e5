// Generated from specs/mx4_dequantize.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of mx4_dequantize as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/mx4_dequantize.cu"
