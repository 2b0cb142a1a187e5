// Generated from specs/tbe_write_rows.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of tbe_write_rows as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/tbe_write_rows.cu"
