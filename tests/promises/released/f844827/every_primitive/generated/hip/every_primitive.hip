// Generated from specs/every_primitive.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of every_primitive as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/every_primitive.cu"
