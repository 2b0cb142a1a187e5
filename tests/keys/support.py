"""Keyed modules and their batches."""

import torch
from torch.nn import functional

import warpsmith as ws

HIGH = 2**48  # multiples of it differ only in their high bits
ODD_KEYS = [0, -1, -2, -(2**63), 2**63 - 1, 2**32, 2**31]


def keyed(device, rows=16, dim=8, location="device", admit_after=1, evict="lru", **options):
    torch.manual_seed(1)
    options = {"optimizer": ws.optim.Adagrad(0.1, eps=0.01), "cache_rows": 32} | options
    table = ws.Table(rows, dim, location, ws.Keys(admit_after, evict))
    return ws.TableBatchedEmbedding([table], device=device, **options)


def singly(device, keys):
    """A batch with one key in each bag."""
    return torch.as_tensor(keys, dtype=torch.int64).to(device), torch.arange(len(keys) + 1, device=device)


def train(module, device, keys):
    output = module(*singly(device, keys))
    output.sin().sum().backward()
    return output.detach()


def stream(device, features, batch=12, keys=90):
    """Endless batches of skewed keys."""
    generator = torch.Generator().manual_seed(2)
    while True:
        lengths = torch.randint(4, (features * batch,), generator=generator)
        ids = (torch.rand(int(lengths.sum()), generator=generator) ** 2 * keys).long() * HIGH - 1
        yield ids.to(device), functional.pad(lengths.cumsum(0), (1, 0)).to(device)


def keys_of(module, table=0):
    return set(module.export_rows(table).keys.tolist())


def by_key(rows):
    """An export's tensors, whatever rows they came from."""
    order = rows.keys.argsort()
    return {
        name: each[order].cpu() for name, each in {"keys": rows.keys, "weights": rows.weights, **rows.state}.items()
    }


def assert_same_rows(first, second, tolerance=0):
    torch.testing.assert_close(by_key(first), by_key(second), rtol=tolerance, atol=tolerance)
