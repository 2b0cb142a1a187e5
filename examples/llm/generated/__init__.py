# Generated from specs/ by build.py. Do not edit.
"""Generated sources and bindings."""
