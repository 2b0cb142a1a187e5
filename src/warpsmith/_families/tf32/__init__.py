"""float32 products on TF32 units."""
