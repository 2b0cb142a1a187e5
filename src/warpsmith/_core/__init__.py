"""The framework: all that operators share. It knows no family of them."""
