// Generated from specs/write_kv.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of write_kv as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/write_kv.cu"
