"""The other ways to train tables: variable batches, sparse gradients, a later step, and one very long bag."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import torch

import warpsmith as ws
from benchmarks import tbe
from benchmarks.timing import OURS, PARTS, Floor, Row, check, compare, measure

_ADAGRAD = ws.optim.RowwiseAdagrad()
_ROWS, _BAG = 100_000, 5
_OWN, _HELD, _CLIPPED = 'update="step"', "held by a dense optimizer", "held and clipped"


def _bags_of(ids: torch.Tensor) -> tbe.Batch:
    """The last dimension is a bag."""
    return ids.flatten(), torch.arange(0, ids.numel() + 1, ids.shape[-1], device="cuda")


def _variable_row(features: int = 100, full: int = 11, ranks: int = 8, most: int = 1024, dim: int = 128) -> Row:
    module = ws.TableBatchedEmbedding([ws.Table(_ROWS, dim)] * features, optimizer=_ADAGRAD, device="cuda")
    ids = torch.randint(_ROWS, (features, ranks, most, _BAG), device="cuda")
    sizes = [[most if feature < full else 32] * ranks for feature in range(features)]
    wanted = torch.arange(most, device="cuda") < torch.tensor(sizes, device="cuda")[..., None]
    whole, variable = _bags_of(ids), partial(module, *_bags_of(ids[wanted]), batch_sizes=sizes)
    ours, theirs = variable().detach(), module(*whole).detach()
    picked = theirs.view(ranks, most, features, dim).transpose(1, 2)[wanted.transpose(0, 1)]
    sides = {OURS: lambda: variable().backward(ours), "the full batch": lambda: module(*whole).backward(theirs)}
    verdicts = check(ours, {"the full batch": lambda: picked}, 0)
    return Row(
        "variable batches", f"{features} features on {ranks} ranks", Floor(), measure(sides), verdicts, "wall_us"
    )


def _sparse_row(tables: int = 26, batch: int = 4096, dim: int = 64) -> Row:
    ours = ws.TableBatchedEmbedding([ws.Table(_ROWS, dim)] * tables, optimizer=None, device="cuda")
    theirs = torch.nn.ModuleList(
        torch.nn.EmbeddingBag.from_pretrained(table, freeze=False, mode="sum", sparse=True)
        for table in ours.table_weights()
    )
    ids = torch.randint(_ROWS, (tables, batch, _BAG), device="cuda")
    bags, grad = _bags_of(ids), torch.randn(batch, tables * dim, device="cuda")

    def gradients(module: torch.nn.Module) -> list[Any]:
        module.zero_grad()
        output = ours(*bags) if module is ours else torch.cat([f(own) for f, own in zip(theirs, ids, strict=True)], 1)
        output.backward(grad)
        return [each.grad for each in module.parameters()]

    def as_dense(sparse: list[torch.Tensor]) -> torch.Tensor:
        return torch.cat([each.to_dense() for each in sparse])

    peers = {"a loop of nn.EmbeddingBag": partial(gradients, theirs)}
    row = compare("sparse gradients", f"{tables} tables", Floor(), partial(gradients, ours), peers, 1e-5, as_dense)
    return replace(row, judged_by="wall_us")


def _later_step_row(name: str, how: str) -> Row:
    """Beside update="backward". `how` says what steps the tables."""
    batches, dtype = tbe.batches_of(name), tbe.WORKLOADS[name][5]

    def make(update: str) -> ws.TableBatchedEmbedding:
        torch.manual_seed(1)
        tables = tbe.tables_of(name)
        return ws.TableBatchedEmbedding(tables, dtype=dtype, optimizer=_ADAGRAD, update=update, device="cuda")

    stepped, fused = make("step" if how == _OWN else "auto"), make("backward")
    optimizer = ws.optim.TableOptimizer(stepped) if how == _OWN else torch.optim.SGD(stepped.parameters())
    grad = torch.randn_like(fused(*batches[0]))
    backward, fused_step = (partial(tbe.train_step, each, itertools.cycle(batches), grad) for each in (stepped, fused))

    def step() -> None:
        backward()
        if how == _CLIPPED:
            torch.nn.utils.clip_grad_norm_(stepped.parameters(), 1e30)  # which leaves the result as it is
        optimizer.step()
        optimizer.zero_grad()

    step()
    fused_step()
    verdicts = check(stepped(*batches[0]), {"fused": partial(fused, *batches[0])}, 0)
    return Row(PARTS, f"{how}, {name}", Floor(), measure({OURS: step, "fused": fused_step}), verdicts)


def _long_bag_row(count: int = 1_000_000, dim: int = 128) -> Row:
    module = ws.TableBatchedEmbedding([ws.Table(count, dim)], device="cuda").requires_grad_(False)
    ids = torch.randint(count, (count,), device="cuda")
    one, even = (partial(module, *_bags_of(ids.view(-1, length))) for length in (count, 20))
    peers = {"bags of 20": even}
    return compare(PARTS, "lookup of one bag of a million ids", Floor(), one, peers, 1e-4, lambda bags: bags.sum(0))


def rows() -> Iterator[Row]:
    yield _variable_row()
    yield _sparse_row()
    for how in (_OWN, _HELD, _CLIPPED):
        yield from (
            _later_step_row(name, how) for name in ("d128-fp16-uniform", "d128-fp16-zipf", "small-fp32-uniform")
        )
    yield _long_bag_row()
