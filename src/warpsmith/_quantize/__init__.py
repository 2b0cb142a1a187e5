"""ws.quantize_, which puts the families' layers into other people's models."""
