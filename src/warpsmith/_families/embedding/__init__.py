"""The dense gradient of an embedding table."""
