// Generated from specs/tbe_index_keys.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of tbe_index_keys as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/tbe_index_keys.cu"
