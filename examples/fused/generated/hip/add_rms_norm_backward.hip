// Generated from specs/add_rms_norm_backward.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of add_rms_norm_backward as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/add_rms_norm_backward.cu"
