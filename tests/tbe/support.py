"""What the tests of the tables share."""

import io

import torch

import warpsmith as ws

ADAM = {"betas": (0.8, 0.9), "eps": 0.01, "weight_decay": 0.1}
OPTIMIZERS = [
    ws.optim.SGD(0.1),
    ws.optim.Adagrad(0.1, eps=0.01),
    ws.optim.RowwiseAdagrad(0.1, eps=0.01, weight_decay=0.1),
    ws.optim.RowwiseAdagrad(0.1, eps=0.01, weight_decay=0.1, decay="decoupled"),
    ws.optim.Adam(0.1, **ADAM),
    ws.optim.PartialRowwiseAdam(0.1, **ADAM),
    ws.optim.Lamb(0.1, **ADAM),
]


def assert_same(first, second):
    torch.testing.assert_close(first.state_dict(), second.state_dict(), rtol=0, atol=0)


def through_a_file(value):
    torch.save(value, file := io.BytesIO())
    return torch.load(io.BytesIO(file.getvalue()), weights_only=isinstance(value, dict))
