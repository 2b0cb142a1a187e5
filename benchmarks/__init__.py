"""Warpsmith beside its peers on one GPU: python -m benchmarks. docs/benchmarks.md has the method."""
