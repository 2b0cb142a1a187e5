# Generated from specs/shared/ by build.py. Do not edit.
"""Generated sources and bindings."""
