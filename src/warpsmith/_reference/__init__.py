"""Vectorised PyTorch that defines each operator and serves CPU tensors."""
