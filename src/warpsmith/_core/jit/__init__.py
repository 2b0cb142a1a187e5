"""Turn a generated source into a shared library, once."""
