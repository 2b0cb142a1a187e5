// Generated from specs/moe_route.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of moe_route as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/moe_route.cu"
