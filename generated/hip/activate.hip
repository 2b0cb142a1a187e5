// Generated from specs/activate.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of activate as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/activate.cu"
