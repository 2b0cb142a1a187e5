"""The README's chart, from runs' results."""

import math
import statistics
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.report import Results, by_series, fastest_peer, floor_us, speed_up
from benchmarks.timing import PARTS

_LABEL_WIDTH, _LINE_WIDTH = 9, 140  # in bars
_LABEL_LETTERS = 12

Series = dict[str, list[Results]]


def _width(rows: list[Results]) -> int:
    return max(len(rows) + 2, _LABEL_WIDTH)


def _in_lines(results: Results) -> list[Series]:
    """Each series goes to the first line that has room."""
    lines: list[Series] = []
    for name, everything in by_series(results).items():
        if name == PARTS or not (rows := [row for row in everything if fastest_peer(row)]):
            continue
        roomy = [line for line in lines if sum(map(_width, [*line.values(), rows])) <= _LINE_WIDTH]
        if roomy:
            roomy[0][name] = rows
        else:
            lines.append({name: rows})
    return lines or [{}]


def _draw_line(axes: Any, series: Series, results: Results) -> None:
    places: list[float] = []
    labels, edge = {}, 0
    for name, members in series.items():
        first, edge = edge + (_width(members) - len(members)) / 2, edge + _width(members)
        places += [first + index for index in range(len(members))]
        mean = statistics.geometric_mean(map(speed_up, members))
        labels[(first + places[-1]) / 2] = "\n".join([f"{mean:.2f}x", *textwrap.wrap(name, _LABEL_LETTERS)])
    rows = [row for members in series.values() for row in members]
    axes.bar(places, [speed_up(row) - 1 for row in rows], bottom=1, color="#1f77b4", label="Warpsmith")
    limits = [
        row["timings"][fastest_peer(row)][row["judged_by"]] / (floor_us(row, results) or math.nan) for row in rows
    ]
    axes.plot(places, limits, "_", color="#d95f02", markeredgewidth=2, label="the floor: what the hardware allows")
    axes.axhline(1, color="black", linewidth=1, label="the fastest peer")
    axes.set_yscale("log")
    axes.set_yticks(ticks := [0.5, 0.7, 1, 1.5, 2, 3, 5, 10], [f"{tick}x" for tick in ticks])
    axes.set_xticks(list(labels), list(labels.values()), fontsize=9)
    axes.minorticks_off()
    axes.set_ylabel(results["gpu"])
    axes.set(xlim=(-1, _LINE_WIDTH), ylim=(0.35, 12))


def draw(runs: Sequence[Results], path: Path) -> None:
    """A bar for each workload, from the fastest peer up to us, and a mark at the floor."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    lines = [(series, results) for results in runs for series in _in_lines(results)]
    figure = Figure(figsize=(15, 1 + 2.6 * len(lines)), layout="constrained")
    for [axes], (series, results) in zip(figure.subplots(len(lines), squeeze=False), lines, strict=True):
        _draw_line(axes, series, results)
    figure.suptitle("Speed relative to the fastest peer, with one bar for each workload")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "warpsmith"}):
        figure.savefig(path, metadata={"Date": None})
