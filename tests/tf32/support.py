"""What the tests of ws.mm share."""

import itertools

import torch

LAYOUTS = list(itertools.product([False, True], repeat=2))


def matrix(rows, columns, device, transposed=False):
    return torch.randn(columns, rows, device=device).T if transposed else torch.randn(rows, columns, device=device)
