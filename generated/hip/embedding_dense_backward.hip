// Generated from specs/embedding_dense_backward.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of embedding_dense_backward as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/embedding_dense_backward.cu"
