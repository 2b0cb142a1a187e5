"""The environment variables. Each is read when it is needed, so a program may set it after import."""

import os
import tempfile
from pathlib import Path

SMEM_LIMIT = "WARPSMITH_SMEM_LIMIT"
BUNDLE, TUNING = "prebuilt", "tuning"

# The BUNDLE of each loaded folder that has one. It is laid out as the cache is, and read after it.
bundles: list[Path] = []


def cache_dir() -> Path:
    if folder := os.environ.get("WARPSMITH_CACHE_DIR"):
        return Path(folder).expanduser().absolute()
    user_cache = Path(os.environ.get("XDG_CACHE_HOME", ""))
    if user_cache.is_absolute():
        return user_cache / "warpsmith"
    try:
        return Path.home() / ".cache/warpsmith"
    except RuntimeError:  # a container's user, with no HOME and no account
        return Path(tempfile.gettempdir(), f"warpsmith-{os.getuid()}")


def tuning_dir() -> Path:
    return cache_dir() / TUNING


def rendered_dir() -> Path:
    """For the output of folders whose own generated/ is stale."""
    return cache_dir() / "rendered-specs"


def jit_forbidden() -> bool:
    text = os.environ.get("WARPSMITH_NO_JIT", "")
    if text.lower() not in ("", "0", "false", "1", "true"):
        raise ValueError(f"WARPSMITH_NO_JIT is {text!r}; expected 1 or 0")
    return text.lower() in ("1", "true")


def smem_limit() -> int | None:
    text = os.environ.get(SMEM_LIMIT, "").strip()
    if text and not text.isdecimal():
        raise ValueError(f"{SMEM_LIMIT} is {text!r}; expected a number of bytes, such as 49152")
    return int(text) if text else None
