// Generated from specs/rope.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of rope as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/rope.cu"
