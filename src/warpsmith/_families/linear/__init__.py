"""Linear layers, and the quantised weights that they take."""

from warpsmith._families.linear import fp8_formats, mxfp4_format, weight_only_formats  # noqa: F401 (each registers its formats)
