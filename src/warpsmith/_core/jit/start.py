"""The script that becomes the worker: python start.py PATH...

It runs neither torch's __init__.py nor ours, and so is ready in a fraction of a second.
"""

import importlib.util
import signal
import sys


def main(*paths: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # an interruption would only print a traceback of no use
    sys.path[:] = paths
    for name in ("warpsmith", "warpsmith._core", "warpsmith._core.torch_private"):
        spec = importlib.util.find_spec(name)
        assert spec is not None
        sys.modules[name] = importlib.util.module_from_spec(spec)
    importlib.import_module("warpsmith._core.torch_private.extensions").import_alone()
    importlib.import_module("warpsmith._core.jit.worker").serve()


if __name__ == "__main__":
    main(*sys.argv[1:])
