"""What the matrix products need on the host."""
