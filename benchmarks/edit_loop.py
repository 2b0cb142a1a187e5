"""Seconds from an edit to a simulated result, in a new process. It needs no GPU: python -m benchmarks.edit_loop."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 3
_CALLS = {
    "rope": "rope(torch.ones(4, 6, 32), torch.arange(4), torch.ones(9, 32), 4)",
    "write_kv": "write_kv(*torch.ones(2, 4, 8).half(), *torch.ones(2, 3, 2, 8).half(), torch.arange(4))",
    "adam_step": "adam_step(*([torch.ones(99)] for _ in range(4)), 1)",
    "topk_softmax": "topk_softmax(torch.ones(4, 64), 2)",
}
_SCRIPT = "import sys, torch, warpsmith as ws\nwith ws.simulate(sanitize=True): ws.load_ops(sys.argv[1])."


def seconds_after_edits(folder: Path, op: str) -> list[float]:
    """Each edit changes the kernel's header. The first, which also builds the binding, comes first."""
    times = []
    for number in range(ROUNDS + 1):
        with (folder / f"templates/{op}.h").open("a") as header:
            header.write(f"// edit {number}\n")
        began, environment = time.perf_counter(), os.environ | {"WARPSMITH_CACHE_DIR": str(folder / ".cache")}
        subprocess.run(
            [sys.executable, "-c", _SCRIPT + _CALLS[op], folder], env=environment, check=True, capture_output=True
        )
        times.append(time.perf_counter() - began)
    return times


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(Path(__file__).parents[1] / "examples/llm", Path(scratch, "llm")))
        for op in _CALLS:
            first, *later = seconds_after_edits(folder, op)
            print(f"{op}: {first:.1f} s at first, and then a median of {statistics.median(later):.1f} s")


if __name__ == "__main__":
    main()
