// Generated from specs/packed_lookup.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of packed_lookup as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/packed_lookup.cu"
