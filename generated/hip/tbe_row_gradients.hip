// Generated from specs/tbe_row_gradients.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of tbe_row_gradients as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/tbe_row_gradients.cu"
