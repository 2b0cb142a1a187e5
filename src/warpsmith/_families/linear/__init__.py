"""Quantised weights, the layers that multiply by them, and converting a model."""
