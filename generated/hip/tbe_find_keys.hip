// Generated from specs/tbe_find_keys.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of tbe_find_keys as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/tbe_find_keys.cu"
