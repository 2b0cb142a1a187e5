// Generated from specs/tbe_start_rows.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of tbe_start_rows as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/tbe_start_rows.cu"
