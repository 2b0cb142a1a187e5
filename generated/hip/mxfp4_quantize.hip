// Generated from specs/mxfp4_quantize.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of mxfp4_quantize as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/mxfp4_quantize.cu"
