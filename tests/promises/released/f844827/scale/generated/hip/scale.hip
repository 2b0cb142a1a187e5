// Generated from specs/scale.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of scale as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/scale.cu"
