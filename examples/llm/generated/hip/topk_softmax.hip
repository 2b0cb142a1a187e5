// Generated from specs/topk_softmax.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of topk_softmax as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/topk_softmax.cu"
