"""Tables that each rank trains for itself, beside dense replicas. Run on every rank by ranks.py."""

import shutil
import tempfile

import pytest
import torch
import torch.distributed as dist
import torch.distributed.checkpoint as dcp
from torch.distributed.checkpoint.state_dict import get_model_state_dict, set_model_state_dict
from torch.distributed.fsdp import fully_shard

import warpsmith as ws


class Model(torch.nn.Module):
    def __init__(self, **options):
        super().__init__()
        self.tables = ws.TableBatchedEmbedding([ws.Table(4, 4)], **{"update": "step", "per_rank": True} | options)
        self.head = torch.nn.Linear(4, 1)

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
    assert (scaler.get_scale(), model.module.tables.state_dict()[f"rank_{rank}_step"]) == (4, 0)


def sharded(model):
    return fully_shard(model, mesh=dist.device_mesh.init_device_mesh("cpu", (dist.get_world_size(),)))


WRAPPERS = (torch.nn.parallel.DistributedDataParallel, sharded)


def check_replicas_that_would_drift_are_refused(rank, ranks):
    for wrap in WRAPPERS:
        for update in ("auto", "step", "backward"):
            with pytest.raises(RuntimeError, match="set per_rank=True"):
                wrap(Model(update=update, per_rank=False))(1)


def check_so_is_an_all_reduce_by_hand(rank, ranks):
    model = Model(per_rank=False)
    model(1).backward()
    with pytest.raises(RuntimeError, match="allreduce_ cannot be applied"):
        dist.all_reduce(next(model.tables.parameters()).grad)


def check_pytorchs_clipping_and_one_optimizer_cover_all_ranks_tables(rank, ranks):
    for wrap in WRAPPERS:
        model = Model(update="auto")
        before, weight = model.tables.table_weights()[0].clone(), model.head.weight.detach().clone()
        wrapped = wrap(model)
        optimizer = torch.optim.SGD(wrapped.parameters())
        wrapped(1 + rank).backward()
        exact = (2 * (1 + 4) * weight.square().sum() + before[:2].sum(0).square().sum() + 4).sqrt()
        norm = torch.nn.utils.clip_grad_norm_(wrapped.parameters(), 1)
        torch.testing.assert_close(norm.full_tensor() if wrap is sharded else norm, exact)
        optimizer.step()
        torch.testing.assert_close(model.tables.table_weights()[0][:2], before[:2] - 0.01 * (1 + rank) * weight / exact)


def check_a_distributed_checkpoint_gives_each_rank_its_own_rows(rank, ranks):
    dist.broadcast_object_list(folder := [None if rank else tempfile.mkdtemp()])
    saved, loaded = (torch.nn.parallel.DistributedDataParallel(Model()) for _ in range(2))
    saved.module.tables.table_weights()[0].fill_(rank)
    dcp.save(get_model_state_dict(saved), checkpoint_id=folder[0])
    dcp.load(state := get_model_state_dict(loaded), checkpoint_id=folder[0])
    set_model_state_dict(loaded, dict(state))
    assert loaded.module.tables.table_weights()[0].eq(rank).all()
    Model(per_rank=False).load_state_dict(state)
    with pytest.raises(RuntimeError, match=f"expected rank_{rank}_"):
        Model().load_state_dict({key.replace(f"rank_{rank}", "rank_7"): value for key, value in state.items()})
    dist.barrier()
    if rank == 0:
        shutil.rmtree(folder[0])
