"""The README's chart, from a run's results."""

import math
import statistics
from pathlib import Path

from benchmarks.report import Results, by_series, fastest_peer, floor_us, speed_up
from benchmarks.timing import PARTS

_LABEL_WIDTH = 8  # in bars


def draw(results: Results, path: Path) -> None:
    """A bar for each workload, from the fastest peer up to us, and a mark at the floor."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(15, 4.5), layout="constrained")
    axes = figure.subplots()
    places: list[float] = []
    rows: list[Results] = []
    labels, edge = {}, 0
    for name, everything in by_series(results).items():
        if name == PARTS or not (members := [row for row in everything if fastest_peer(row)]):
            continue
        width = max(len(members) + 2, _LABEL_WIDTH)
        first, edge = edge + (width - len(members)) / 2, edge + width
        places += [first + index for index in range(len(members))]
        rows += members
        mean = statistics.geometric_mean(map(speed_up, members))
        labels[(first + places[-1]) / 2] = name.replace(" ", "\n", 1) + "\n" * (1 + (" " not in name)) + f"{mean:.2f}x"
    axes.bar(places, [speed_up(row) - 1 for row in rows], bottom=1, color="#1f77b4", label="Warpsmith")
    limits = [
        row["timings"][fastest_peer(row)][row["judged_by"]] / (floor_us(row, results) or math.nan) for row in rows
    ]
    axes.plot(places, limits, "_", color="#d95f02", markeredgewidth=2, label="the floor: what the hardware allows")
    axes.axhline(1, color="black", linewidth=1, label="the fastest peer")
    axes.set_yscale("log")
    axes.set_yticks(ticks := [0.8, 1, 1.5, 2, 3, 5, 10], [f"{tick}x" for tick in ticks])
    axes.set_xticks(list(labels), list(labels.values()), fontsize=9)
    axes.minorticks_off()
    axes.margins(x=0.01)
    axes.set(ylabel="speed, relative to the fastest peer", title=f"{results['gpu']}: one bar for each workload")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "warpsmith"}):
        figure.savefig(path, metadata={"Date": None})
