# Generated from specs/targets.yaml by build.py. Do not edit.
"""The GPUs that sources are generated for, as plain data."""

import typing

TARGETS: dict[str, dict[str, typing.Any]] = {
    "sm_80": {
        "backend": "cuda",
        "warp_size": 32,
        "smem_per_block": 166912,
        "features": ("tf32",),
        "portable": True,
    },
    "sm_86": {
        "backend": "cuda",
        "warp_size": 32,
        "smem_per_block": 101376,
        "features": ("tf32",),
        "portable": False,
    },
    "sm_89": {
        "backend": "cuda",
        "warp_size": 32,
        "smem_per_block": 101376,
        "features": ("tf32", "fp8"),
        "portable": False,
    },
    "sm_90a": {
        "backend": "cuda",
        "warp_size": 32,
        "smem_per_block": 232448,
        "features": ("tf32", "fp8", "wgmma", "tma"),
        "portable": False,
    },
    "sm_100": {
        "backend": "cuda",
        "warp_size": 32,
        "smem_per_block": 232448,
        "features": ("tf32", "fp8"),
        "portable": False,
    },
    "sm_120": {
        "backend": "cuda",
        "warp_size": 32,
        "smem_per_block": 101376,
        "features": ("tf32", "fp8"),
        "portable": False,
    },
    "gfx942": {
        "backend": "hip",
        "warp_size": 64,
        "smem_per_block": 65536,
        "features": ("mfma", "tf32", "fp8_fnuz"),
        "portable": False,
    },
    "gfx90a": {
        "backend": "hip",
        "warp_size": 64,
        "smem_per_block": 65536,
        "features": ("mfma",),
        "portable": False,
    },
    "gfx950": {
        "backend": "hip",
        "warp_size": 64,
        "smem_per_block": 163840,
        "features": ("mfma", "fp8"),
        "portable": False,
    },
    "gfx906": {
        "backend": "hip",
        "warp_size": 64,
        "smem_per_block": 65536,
        "features": (),
        "portable": True,
    },
    "gfx1100": {
        "backend": "hip",
        "warp_size": 32,
        "smem_per_block": 65536,
        "features": (),
        "portable": True,
    },
}
