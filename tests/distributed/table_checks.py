"""Tables that each rank trains for itself, beside dense replicas. Run on every rank by ranks.py."""

import pytest
import torch
from torch.distributed.checkpoint.state_dict import get_model_state_dict

import warpsmith as ws


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.tables, self.head = ws.TableBatchedEmbedding([ws.Table(4, 4)], update="step"), torch.nn.Linear(4, 1)

    def forward(self, gain):
        pooled = self.tables(torch.arange(2), torch.arange(3))
        pooled.register_hook(lambda grad: grad * gain)
        return self.head(pooled).sum()


def check_all_clip_by_one_norm(rank, ranks):
    model = torch.nn.parallel.DistributedDataParallel(Model())
    model(1 + rank).backward()
    head = model.module.head
    exact = 2 * (1 + 4) * head.weight.square().sum() + head.weight.grad.square().sum() + head.bias.grad.square().sum()
    torch.testing.assert_close(ws.optim.TableOptimizer(model).clip_grad_norm_(1, head.parameters()), exact.sqrt())


def check_all_see_one_ranks_overflow(rank, ranks):
    model, scaler = torch.nn.parallel.DistributedDataParallel(Model()), torch.amp.GradScaler("cpu", 8.0)
    scaler.scale(model(torch.inf if rank else 1)).backward()
    scaler.step(ws.optim.TableOptimizer(model))
    scaler.update()
    assert (scaler.get_scale(), model.module.tables.state_dict()["step"]) == (4, 0)


def check_a_distributed_checkpoint_warns_of_mixing_the_ranks(rank, ranks):
    with pytest.warns(RuntimeWarning, match="a key that names the rank"):
        get_model_state_dict(Model())
