"""The shipped operators, each family with its interface, its reference and any cost model."""
