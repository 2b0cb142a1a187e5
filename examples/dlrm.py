"""Train a small DLRM on generated clicks, with its tables behind a cache. Then quantise, export and serve it."""

import argparse
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import torch
from matplotlib.figure import Figure
from rich.progress import Progress
from torch import nn

import warpsmith as ws

TABLES, DIM, BAG, DENSE = 6, 32, 4, 8
REPORT_EVERY = 10


class Batch(NamedTuple):
    dense: torch.Tensor
    indices: torch.Tensor
    offsets: torch.Tensor
    clicks: torch.Tensor


def batches(rows: int, size: int) -> Iterator[Batch]:
    """Ids follow Zipf's law. Each has a hidden appeal, and the chance of a click grows with their sum."""
    popularity = torch.arange(1, rows + 1, dtype=torch.float64).pow(-1.1).cumsum(0)
    appeal, dense_appeal = torch.randn(TABLES, rows) / 2, torch.randn(DENSE) / 4
    offsets = torch.arange(TABLES * size + 1) * BAG
    while True:
        ids = torch.searchsorted(popularity, torch.rand(TABLES, size * BAG, dtype=torch.float64) * popularity[-1])
        dense = torch.randn(size, DENSE)
        logits = appeal.gather(1, ids).view(TABLES, size, BAG).sum((0, 2)) + dense @ dense_appeal
        yield Batch(dense, ids.flatten(), offsets, torch.bernoulli((logits - logits.mean()).sigmoid()))


class Dlrm(nn.Module):
    def __init__(self, tables: nn.Module) -> None:
        super().__init__()
        self.tables = tables
        self.bottom = nn.Sequential(nn.Linear(DENSE, 64), nn.ReLU(), nn.Linear(64, DIM))
        self.top = nn.Sequential(nn.Linear((TABLES + 1) * (TABLES + 1 + DIM), 128), nn.ReLU(), nn.Linear(128, 1))

    def forward(self, dense: torch.Tensor, indices: torch.Tensor, offsets: torch.Tensor) -> torch.Tensor:
        vectors = torch.cat([self.bottom(dense), self.tables(indices, offsets)], 1).unflatten(1, (TABLES + 1, DIM))
        logits: torch.Tensor = self.top(torch.cat([vectors, vectors @ vectors.mT], 2).flatten(1))
        return logits[:, 0]


def cached_tables(rows: int) -> ws.TableBatchedEmbedding:
    shapes, optimizer = [ws.Table(rows, DIM, "cached")] * TABLES, ws.optim.RowwiseAdagrad(0.05)
    print("The tables need", ws.TableBatchedEmbedding.estimate_memory(shapes, optimizer=optimizer))
    tables = ws.TableBatchedEmbedding(shapes, optimizer=optimizer)
    for table in tables.table_weights():
        table.mul_(0.01)
    return tables


def train(
    model: Dlrm, tables: ws.TableBatchedEmbedding, data: Iterator[Batch], steps: int
) -> tuple[list[float], list[float]]:
    """The loss and the hit rate of every REPORT_EVERY steps."""
    optimizer, batch = torch.optim.Adam(model.parameters(), 1e-3), next(data)
    losses, hit_rates, before = [], [], tables.cache_stats()
    with Progress() as progress:
        task = progress.add_task("training", total=steps // REPORT_EVERY)
        for _ in range(steps // REPORT_EVERY):
            recent = []
            for _ in range(REPORT_EVERY):
                upcoming = next(data)
                tables.prefetch(upcoming.indices, upcoming.offsets)  # runs beside the dense layers
                loss = nn.functional.binary_cross_entropy_with_logits(model(*batch[:3]), batch.clicks)
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
                recent.append(loss.detach())
                batch = upcoming
            now = tables.cache_stats()
            losses.append(statistics.fmean(map(float, recent)))
            hit_rates.append(ws.CacheStats(*(a - b for a, b in zip(now, before, strict=True))).hit_rate)
            progress.update(task, advance=1, description=f"loss {losses[-1]:.3f}, hit rate {hit_rates[-1]:.0%}")
            before = now
    return losses, hit_rates


@torch.no_grad()
def auc(model: Callable[..., torch.Tensor], held_out: list[Batch]) -> float:
    """The chance that a click scores above a sample without one."""
    scores, clicked = torch.cat([model(*batch[:3]) for batch in held_out]), torch.cat([b.clicks for b in held_out]) > 0
    return float(torch.searchsorted(scores[~clicked].sort().values, scores[clicked]).double().mean() / (~clicked).sum())


def serve(model: Dlrm, tables: ws.TableBatchedEmbedding, bits: int, held_out: list[Batch]) -> None:
    def report(label: str, scorer: Callable[..., torch.Tensor], weights: list[torch.Tensor]) -> None:
        print(f"{label}: AUC {auc(scorer, held_out):.4f}, tables of {sum(w.nbytes for w in weights) / 2**20:.2f} MiB")

    report("As trained", model, tables.table_weights())
    model.tables = packed = ws.QuantizedTableBatchedEmbedding.from_float(tables, bits=bits, output_dtype=torch.float32)
    with tempfile.TemporaryDirectory() as folder:
        any_size = [{0: torch.export.Dim.DYNAMIC}] * 3
        torch.export.save(torch.export.export(model, held_out[0][:3], dynamic_shapes=any_size), f"{folder}/dlrm.pt2")
        served = torch.export.load(f"{folder}/dlrm.pt2").module()  # a server needs only this, and `import warpsmith`
    report(f"Served in {bits} bits", served, packed.packed_weights())


def main() -> None:
    gpu = torch.cuda.is_available()
    parser = argparse.ArgumentParser(description=__doc__, epilog="It needs matplotlib.")
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--rows", type=int, default=1_000_000 if gpu else 20_000, help="of each table")
    parser.add_argument("--batch", type=int, default=4096 if gpu else 512)
    parser.add_argument("--bits", type=int, choices=[8, 4, 2], default=4, help="of the tables that serve")
    parser.add_argument("--plot", type=Path, default=Path("dlrm.png"))
    options = parser.parse_args()
    if options.steps < REPORT_EVERY:
        parser.error(f"--steps is {options.steps}; expected at least {REPORT_EVERY}")

    torch.manual_seed(0)
    with torch.device("cuda" if gpu else "cpu"):
        tables, data = cached_tables(options.rows), batches(options.rows, options.batch)
        model = Dlrm(tables)
        losses, hit_rates = train(model, tables, data, options.steps)
        held_out = [next(data) for _ in range(20)]
    serve(model, tables, options.bits, held_out)
    figure = Figure(figsize=(9, 3.5), layout="constrained")
    for column, (title, values) in enumerate([("loss", losses), ("hit rate, of distinct rows", hit_rates)], 1):
        axes = figure.add_subplot(1, 2, column, title=title, xlabel="step")
        axes.plot(range(REPORT_EVERY, options.steps + 1, REPORT_EVERY), values)
    figure.savefig(options.plot)
    print(f"The loss fell from {losses[0]:.3f} to {losses[-1]:.3f}. The plot is {options.plot}")


if __name__ == "__main__":
    main()
