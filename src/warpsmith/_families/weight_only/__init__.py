"""GEMMs of INT4, NVFP4 and FP8 weights with activations of 16 bits."""
