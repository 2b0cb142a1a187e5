"""Layers that train, under DDP and fully_shard. Run on every rank by ranks.py."""

import torch
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import MixedPrecisionPolicy, fully_shard
from torch.nn.parallel import DistributedDataParallel

from training.model import Model, batch, check_against_twin, gradients_of


def check_ddp(rank, ranks):
    model, (x, ids) = Model(), batch()
    twin, wrapped = model.twin(), DistributedDataParallel(model)
    for _ in range(2):
        model.zero_grad()
        with torch.autocast("cpu"):
            halves = zip(x.chunk(ranks)[rank].chunk(2), ids.chunk(ranks)[rank].chunk(2), strict=True)
            loss = sum(wrapped(*half) for half in halves) / 2
        loss.backward()
        check_against_twin(gradients_of(model), twin, x, ids)


def check_fully_shard(rank, ranks):
    model, (x, ids) = Model(), batch()
    twin, mesh = model.twin(), init_device_mesh("cpu", (ranks,))
    for module in (model.first, model.experts, model):
        fully_shard(module, mesh=mesh, mp_policy=MixedPrecisionPolicy(torch.bfloat16, torch.float32))
    model(x.chunk(ranks)[rank], ids.chunk(ranks)[rank]).backward()
    check_against_twin({name: each.full_tensor() for name, each in gradients_of(model).items()}, twin, x, ids)
