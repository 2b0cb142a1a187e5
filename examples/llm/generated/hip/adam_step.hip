// Generated from specs/adam_step.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of adam_step as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/adam_step.cu"
