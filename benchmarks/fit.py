"""Fit the GEMM cost model's rates to this GPU, and write them where the planner reads them."""

import argparse
import json
import statistics
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from torch.nn.functional import huber_loss

from benchmarks import variants
from warpsmith._families.gemm import cost

Sample = dict[str, Any]

# Where a fit starts, and what it keeps of a rate that no sample bears on. They follow an H100's data sheet.
FIRST_RATES = cost.Demands(
    bands=0.01,
    band_columns=0.0012,
    steps=0.08,
    own_columns=0.0012,
    sm_bytes=1 / 120e3,
    straddled_bytes=1 / 1e6,
    round_trips=0.9,
    l2_bytes=1 / 7e6,
    dram_bytes=1 / 3e6,
    launches=5,
    tiles=0.3,
    epilogue_columns=0.001,
    activated_columns=0.004,
    stored_bytes=1 / 100e3,
    clusters=0.3,
    cluster_splits=0.2,
    exchanged_bytes=1 / 50e3,
    passes=2,
    pass_bytes=1 / 4e6,
)
_SLOWER_IF_TILED, _STEPS = 8, 600
_OUTLIER = 0.15  # an error beyond this may be an interruption, and counts for less


def _variant(sample: Sample) -> SimpleNamespace:
    return SimpleNamespace(**sample["variant"])


def fit(shapes: Sequence[Sequence[Sample]]) -> tuple[dict[str, Any], list[float]]:
    """For the shapes of one math: its rates, and how much longer than the best each shape's choice takes."""
    samples = [each for shape in shapes for each in shape]
    names = [cost.rates_name(each["gemm"][0], each["variant"]["engine"]) for each in samples]
    tiles = [(name, cost.tile_of(_variant(each))) for name, each in zip(names, samples, strict=True)]
    tables, known_tiles = sorted(set(names)), sorted(set(tiles))
    table_of, tile_of = (
        torch.tensor([tables.index(each) for each in names]),
        torch.tensor([known_tiles.index(each) for each in tiles]),
    )
    shape_of = torch.arange(len(shapes)).repeat_interleave(torch.tensor([len(each) for each in shapes]))
    demands = torch.tensor(
        [cost.demands_of(_variant(each), cost.Gemm(*each["gemm"])) for each in samples], dtype=torch.float64
    )
    measured = torch.tensor([each["us"] for each in samples], dtype=torch.float64).log()
    best = measured.new_zeros(len(shapes)).scatter_reduce(0, shape_of, measured, "amin", include_self=False)
    weights = (3 * (best[shape_of] - measured)).exp() + 0.05  # the choice is among those near the best

    first = torch.tensor([FIRST_RATES] * len(tables), dtype=torch.float64)
    first[[each.endswith("tiled") for each in tables], :4] *= _SLOWER_IF_TILED
    rates, factors = torch.zeros_like(first, requires_grad=True), first.new_zeros(len(known_tiles)).requires_grad_()

    def predicted() -> torch.Tensor:
        own = cost.Demands(*(first * rates.exp())[table_of].T)
        time: torch.Tensor = cost.time_for(cost.Demands(*demands.T), own, factors.exp()[tile_of])
        return time.log()

    optimizer = torch.optim.Adam([rates, factors], 0.05)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, _STEPS)
    for _ in range(_STEPS):
        errors = predicted() - measured
        shared = best.new_zeros(len(shapes)).index_add(0, shape_of, weights * errors) / shape_of.bincount(weights)
        # An error that all of a shape's variants share changes no choice.
        loss = (
            (weights * 2 * huber_loss(errors, 0.8 * shared[shape_of], reduction="none", delta=_OUTLIER)).sum()
            + 0.003 * rates.square().sum()
            + 0.3 * factors.square().sum()
        )
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()

    def rounded(values: torch.Tensor) -> list[float]:
        return [float(f"{each:.3g}") for each in values.tolist()]

    fitted = {
        name: {
            "microseconds": cost.Demands(*rounded(own))._asdict(),
            "factors": {
                tile: factor
                for (table, tile), factor in zip(known_tiles, rounded(factors.exp()), strict=True)
                if table == name
            },
        }
        for name, own in zip(tables, first * rates.exp(), strict=True)
    }
    estimates = predicted().detach()
    chosen = [measured[own][estimates[own].argmin()] for own in (shape_of == index for index in range(len(shapes)))]
    return fitted, (torch.stack(chosen) - best).exp().tolist()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fit", description=__doc__)
    parser.add_argument("--timings", type=Path, default=Path("timings.json"), help="default: %(default)s")
    parser.add_argument("--shapes", type=int, default=120, help="for each format; default: %(default)s")
    parser.add_argument("--reuse", action="store_true", help="measure nothing: fit the timings that are there")
    options = parser.parse_args()
    if not options.reuse:
        options.timings.write_text(json.dumps(variants.measure(options.shapes)))
    timings, by_math = json.loads(options.timings.read_text()), defaultdict(list)
    rates: dict[str, Any] = {}
    for shape in timings["shapes"]:
        by_math[shape[0]["gemm"][0]].append(shape)
    for math, shapes in by_math.items():
        fitted, losses = fit(shapes)
        rates |= fitted
        print(f"{math}: choices take {statistics.geometric_mean(losses):.3f} of the best, and up to {max(losses):.2f}")
    path = cost.RATES / f"{timings['target']}.json"
    path.write_text(json.dumps({"gpu": timings["gpu"], "rates": rates}, indent=1) + "\n")
    print(f"wrote {path}")


if __name__ == "__main__":
    main()
