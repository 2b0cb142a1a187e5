// Generated from specs/moe_gather.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of moe_gather as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/moe_gather.cu"
