// Generated from specs/tbe_group.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of tbe_group as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/tbe_group.cu"
