"""Table-batched embeddings: the module, and what it is made of."""
