"""Runs' results as a Markdown page. It reads the JSON form, so it needs no GPU."""

import statistics
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from benchmarks.timing import OURS, PARTS

Results = dict[str, Any]

_MOST_ROWS, _WORST = 10, 3
_NOTABLE_SCRATCH = 2**20
_ON_THE_WALL_TOO = ("train step", "blocks", "fused BF16 GEMMs", "INT4 GEMMs")
_FP8_TERAFLOPS = 1979  # by the H100's data sheet
_HEAD = """<!-- Written by python -m benchmarks. Do not edit. -->
# Results

Times are in µs, and a pair of figures is ours and then the fastest peer's. [Benchmarks](benchmarks.md) has the method
and the workloads, and `benchmarks/*.json` every figure."""
_MACHINE = """## {gpu}

With torch {torch}, CUDA {cuda} and {peers}.
A copy ran at {copy_gb_per_s} GB/s, and from the host at {link_gb_per_s}."""


def floor_us(row: Results, results: Results) -> float:
    rates = {
        "nbytes": results["copy_gb_per_s"] * 1e3,
        "link_bytes": results["link_gb_per_s"] * 1e3,
        "fp8_flops": _FP8_TERAFLOPS * 1e6,
    }
    return float(max(row["floor"][name] / rate for name, rate in rates.items()))


def fastest_peer(row: Results) -> str | None:
    peers: list[str] = [name for name in row["timings"] if name != OURS]
    return min(peers, key=lambda name: row["timings"][name][row["judged_by"]], default=None)


def speed_up(row: Results) -> float:
    return float(row["timings"][fastest_peer(row)][row["judged_by"]] / row["timings"][OURS][row["judged_by"]])


def by_series(results: Results) -> dict[str, list[Results]]:
    series: dict[str, list[Results]] = {}
    for row in results["rows"]:
        series.setdefault(row["series"], []).append(row)
    return series


def page(runs: Sequence[Results]) -> str:
    return "\n\n".join([_HEAD, *(part for results in runs for part in _section(results))]) + "\n"


def _section(results: Results) -> list[str]:
    parts = [_MACHINE.format(**results, peers=f"FBGEMM {results['fbgemm']}" if results["fbgemm"] else "no FBGEMM")]
    for name, rows in by_series(results).items():
        parts += [f"### {name[0].upper()}{name[1:]}", *_series(rows, results)]
        if name != PARTS and len(ratios := [speed_up(row) for row in rows if fastest_peer(row)]) > 1:
            parts.append(f"Geometric mean: {statistics.geometric_mean(ratios):.2f}. Lowest: {min(ratios):.2f}.")
        parts += filter(None, ["\n".join(_remarks(rows))])
    if errors := [{"result": work, "error": f"{error:.2e}"} for work, error in results["errors"].items()]:
        parts += ["### Errors", _table(errors)]
    if firsts := [{"work": work, "s": f"{seconds:.2f}"} for work, seconds in results["first_call_s"].items()]:
        parts += ["### First calls", _table(firsts)]
    return parts


def _series(rows: Sequence[Results], results: Results) -> Iterator[str]:
    """Of a long one, only both ends."""
    if len(rows) > _MOST_ROWS and all(map(fastest_peer, rows)):
        yield f"The {_WORST} lowest and the highest of {len(rows)} workloads."
        *others, best = sorted(rows, key=speed_up)
        rows = [*others[:_WORST], best]
    cells = [_cells(row, results) for row in rows]
    if len(peers := {each["peer"] for each in cells}) == 1 and cells[0]["peer"]:
        yield f"Beside {peers.pop()}."
        cells = [each | {"peer": ""} for each in cells]
    if all((row["timings"][OURS]["scratch_bytes"] or 0) < _NOTABLE_SCRATCH for row in rows):
        cells = [each | {"scratch, MiB": ""} for each in cells]
    yield _table(cells)


def _cells(row: Results, results: Results) -> dict[str, str]:
    peer, floor = fastest_peer(row), floor_us(row, results)

    def pair(field: str, unit: int = 1) -> str:
        figures = [row["timings"][side].get(field) for side in (OURS, peer) if side]
        return " / ".join(_figure(each / unit) for each in figures if each is not None)

    # Where the host may set the pace, the wall clock counts as well.
    fields = {row["judged_by"], *["wall_us"] * row["series"].endswith(_ON_THE_WALL_TOO)} if peer else set()
    ratios = {field: f"{speed_up(row | {'judged_by': field}):.2f}" for field in fields}
    return {
        "workload": row["workload"],
        "floor": _figure(floor) if floor else "",
        "device": pair("device_us"),
        "wall": pair("wall_us"),
        "scratch, MiB": pair("scratch_bytes", 2**20),
        "saved, MiB": pair("saved_bytes", 2**20),
        "peer": peer or "",
        "speed-up": ratios.get("device_us", ""),
        "speed-up on the wall": ratios.get("wall_us", ""),
    }


def _remarks(rows: Iterable[Results]) -> Iterator[str]:
    for row in rows:
        for peer, failure in row["verdicts"]["failures"].items():
            yield f"- {peer} failed on {row['workload']}: `{failure.replace('`', '')}`"
        for peer in row["verdicts"]["mismatches"]:
            yield f"- **{peer} differs from us on {row['workload']}**, by {row['verdicts']['differences'][peer]:.1e}."


def _figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 or not value else f"{value:.1f}"


def _table(rows: Sequence[dict[str, str]]) -> str:
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    lines = [columns, ["---"] * len(columns), *([row[name] for name in columns] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
