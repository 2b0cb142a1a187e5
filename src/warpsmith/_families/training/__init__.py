"""The operators that only training needs, and nn.Fp8Linear."""
