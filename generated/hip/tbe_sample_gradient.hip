// Generated from specs/tbe_sample_gradient.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of tbe_sample_gradient as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/tbe_sample_gradient.cu"
