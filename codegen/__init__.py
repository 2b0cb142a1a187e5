"""The generator: specs and templates in, source text out. It imports neither torch nor the runtime."""
