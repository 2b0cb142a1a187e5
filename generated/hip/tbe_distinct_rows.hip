// Generated from specs/tbe_distinct_rows.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of tbe_distinct_rows as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/tbe_distinct_rows.cu"
