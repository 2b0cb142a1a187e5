// Generated from specs/tbe_cached_forward.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of tbe_cached_forward as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/tbe_cached_forward.cu"
