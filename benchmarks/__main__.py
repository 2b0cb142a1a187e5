"""Run the benchmarks, print a table and write JSON."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

import torch
from rich.console import Console
from rich.table import Table

from benchmarks import embedding_backward, fp8, mm, mx4, startup, tbe, tbe_cache
from benchmarks.timing import Row, copy_bandwidth

SUITES = {
    "mx4": mx4.rows,
    "embedding_backward": embedding_backward.rows,
    "tbe": tbe.rows,
    "cache": tbe_cache.rows,
    "cache_parts": tbe_cache.part_rows,
    "oversize": tbe_cache.oversize_rows,
    "fp8": fp8.rows,
    "mm": mm.rows,
}
ERRORS = {"fp8": fp8.errors, "mm": mm.errors}
ON_REQUEST = {"oversize"}  # pins more host memory than the GPU has


def _table(rows: list[Row], bandwidth: float) -> Table:
    table = Table(
        "work", "µs", "of a copy", "wall µs", "scratch", "fastest peer", "µs", "wall µs", "scratch", "speed-up"
    )
    for row in rows:
        ours = row.ours
        share = f"{row.nbytes / ours.device_us * 1e6 / bandwidth:.1%}" if row.nbytes else ""
        cells = [f"{ours.device_us:.1f}", share, f"{ours.wall_us:.1f}", _mebibytes(ours.scratch_bytes)]
        if row.peers:
            name, peer = min(row.peers.items(), key=lambda item: item[1].device_us)
            cells += [name, f"{peer.device_us:.1f}", f"{peer.wall_us:.1f}", _mebibytes(peer.scratch_bytes)]
            cells.append(f"{peer.device_us / ours.device_us:.2f}x")
        table.add_row(row.work, *cells)
    return table


def _mebibytes(count: int) -> str:
    return f"{count / 2**20:.1f} MiB" if count else "0"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--json", type=Path, default=Path("benchmark.json"), help="default: %(default)s")
    names = [*SUITES, "startup"]
    parser.add_argument("--only", nargs="+", choices=names, default=[name for name in names if name not in ON_REQUEST])
    options = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit("The benchmarks need a GPU, and torch finds none.")

    torch.manual_seed(0)
    bandwidth = copy_bandwidth()
    rows = [row for name, suite in SUITES.items() if name in options.only for row in suite()]
    first_call = startup.first_call_seconds() if "startup" in options.only else {}
    errors = {work: error for name, suite in ERRORS.items() if name in options.only for work, error in suite().items()}
    setting = {"gpu": torch.cuda.get_device_name(), "torch": torch.__version__, "copy_gb_per_s": round(bandwidth / 1e9)}
    results = {**setting, "rows": [asdict(row) for row in rows], "errors": errors, "first_call_s": first_call}
    options.json.write_text(json.dumps(results, indent=2) + "\n")

    console = Console(width=None if sys.stdout.isatty() else 170, highlight=False)
    console.print(
        "{gpu}, torch {torch}; a copy runs at {copy_gb_per_s} GB/s".format(**setting), _table(rows, bandwidth)
    )
    for work, error in errors.items():
        console.print(f"relative error of {work}: {error:.3e}")
    for work, seconds in first_call.items():
        console.print(f"first call of {work}: {seconds:.2f} s")


if __name__ == "__main__":
    main()
