// Generated from specs/tbe_read_rows.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of tbe_read_rows as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/tbe_read_rows.cu"
