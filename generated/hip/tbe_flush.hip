// Generated from specs/tbe_flush.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of tbe_flush as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/tbe_flush.cu"
