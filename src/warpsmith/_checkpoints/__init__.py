"""Quantised checkpoints in public layouts, for warpsmith.transformers and save_pretrained()."""
