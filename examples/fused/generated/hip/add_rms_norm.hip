// Generated from specs/add_rms_norm.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of add_rms_norm as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/add_rms_norm.cu"
