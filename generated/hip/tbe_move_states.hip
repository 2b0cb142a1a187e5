// Generated from specs/tbe_move_states.yaml by build.py. Do not edit.
// AMD's GPUs take the same variants of tbe_move_states as NVIDIA's, and primitives/hip.h stands in for CUDA.

#include "cuda/tbe_move_states.cu"
