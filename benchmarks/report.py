"""A run's results as a table and as a chart. Both read the JSON form, so they need no GPU."""

import statistics
import sys
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from benchmarks.timing import PARTS

Results = dict[str, Any]

_FP8_TERAFLOPS = 1979  # by the H100's data sheet
_SETTING = "{gpu}, torch {torch}; a copy runs at {copy_gb_per_s} GB/s, and from the host at {link_gb_per_s}"


def floor_us(row: Results, results: Results) -> float:
    rates = {
        "nbytes": results["copy_gb_per_s"] * 1e3,
        "link_bytes": results["link_gb_per_s"] * 1e3,
        "fp8_flops": _FP8_TERAFLOPS * 1e6,
    }
    return float(max(row["floor"][name] / rate for name, rate in rates.items()))


def fastest_peer(row: Results) -> tuple[str, Results]:
    name = min(row["peers"], key=lambda name: row["peers"][name]["device_us"])
    return name, row["peers"][name]


def speed_up(row: Results) -> float:
    return float(fastest_peer(row)[1]["device_us"] / row["ours"]["device_us"])


def by_series(results: Results) -> dict[str, list[Results]]:
    """The rows that have another library as a peer."""
    series: dict[str, list[Results]] = {}
    for row in results["rows"]:
        if row["peers"] and row["series"] != PARTS:
            series.setdefault(row["series"], []).append(row)
    return series


def show(results: Results) -> None:
    figures = ["µs", "wall µs", "scratch MiB"]
    table = Table("series", "workload", "floor", *figures, "fastest peer", *figures, "speed-up")
    for row in results["rows"]:
        floor = floor_us(row, results)
        cells = [row["series"], row["workload"], f"{floor:.1f}" if floor else "", *_cells(row["ours"])]
        if row["peers"]:
            name, peer = fastest_peer(row)
            cells += [name, *_cells(peer), f"{speed_up(row):.2f}"]
        table.add_row(*cells)
    console = Console(width=None if sys.stdout.isatty() else 190, highlight=False)
    console.print(_SETTING.format(**results), table)
    for name, rows in by_series(results).items():
        console.print(f"geometric mean of {name}: {statistics.geometric_mean(map(speed_up, rows)):.2f}")
    for work, error in results["errors"].items():
        console.print(f"relative error of {work}: {error:.3e}")
    for work, seconds in results["first_call_s"].items():
        console.print(f"first call of {work}: {seconds:.2f} s")


def _cells(timing: Results) -> list[str]:
    return [f"{timing['device_us']:.1f}", f"{timing['wall_us']:.1f}", f"{timing['scratch_bytes'] / 2**20:.1f}"]


def draw(results: Results, path: Path) -> None:
    """A bar for each workload, from the fastest peer up to us, and a mark at the floor."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 4.5), layout="constrained")
    axes = figure.subplots()
    places: list[float] = []
    rows: list[Results] = []
    labels = {}
    for name, members in by_series(results).items():
        first = places[-1] + 4 if places else 0
        places += [first + index for index in range(len(members))]
        rows += members
        mean = statistics.geometric_mean(map(speed_up, members))
        labels[(first + places[-1]) / 2] = name.replace(" ", "\n", 1) + "\n" * (1 + (" " not in name)) + f"{mean:.2f}x"
    axes.bar(places, [speed_up(row) - 1 for row in rows], bottom=1, color="#1f77b4", label="Warpsmith")
    limits = [fastest_peer(row)[1]["device_us"] / floor_us(row, results) for row in rows]
    axes.plot(places, limits, "_", color="#d95f02", markeredgewidth=2, label="the floor: what the hardware allows")
    axes.axhline(1, color="black", linewidth=1, label="the fastest peer")
    axes.set_yscale("log")
    axes.set_yticks(ticks := [0.8, 1, 1.5, 2, 3, 5, 10], [f"{tick}x" for tick in ticks])
    axes.set_xticks(list(labels), list(labels.values()))
    axes.minorticks_off()
    axes.margins(x=0.01)
    axes.set(ylabel="speed, relative to the fastest peer", title=f"{results['gpu']}: one bar for each workload")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "warpsmith"}):
        figure.savefig(path, metadata={"Date": None})
