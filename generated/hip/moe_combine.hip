// Generated from specs/moe_combine.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of moe_combine as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/moe_combine.cu"
