"""Rows of 8, 4 or 2 bits, and tables that serve them."""
