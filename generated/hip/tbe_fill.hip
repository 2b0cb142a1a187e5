// Generated from specs/tbe_fill.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of tbe_fill as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/tbe_fill.cu"
