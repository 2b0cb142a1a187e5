// Generated from specs/activation_gradient.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of activation_gradient as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/activation_gradient.cu"
