// Generated from specs/swiglu_fp8.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of swiglu_fp8 as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/swiglu_fp8.cu"
