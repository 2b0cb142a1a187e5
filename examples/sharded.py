"""Train TorchRec's DLRM-DCNv2 on sharded tables: torchrun --standalone --nproc-per-node 2 examples/sharded.py"""

import argparse
import os
import statistics

import torch
import torch.distributed as dist
import torchrec
from torchrec.distributed import DistributedModelParallel
from torchrec.models.dlrm import DLRM_DCN
from torchrec.optim.optimizers import in_backward_optimizer_filter

from warpsmith.compat.fbgemm import OptimType
from warpsmith.torchrec import default_sharders

ROWS = {"user": 20_000, "item": 2000, "shop": 200, "weekday": 7}
DIM, DENSE, BAG, BATCH = 32, 8, 2, 256


def draw(device: torch.device) -> tuple[torch.Tensor, torchrec.KeyedJaggedTensor, torch.Tensor]:
    """Even ids make a click likelier."""
    ids = torch.stack([torch.randint(rows, (BATCH, BAG), device=device) for rows in ROWS.values()])
    lengths = torch.full((len(ROWS) * BATCH,), BAG, device=device)
    clicks = torch.bernoulli((1.0 - 2 * (ids % 2)).sum((0, 2)).sigmoid())
    features = torchrec.KeyedJaggedTensor(list(ROWS), ids.flatten(), lengths=lengths)
    return torch.randn(BATCH, DENSE, device=device), features, clicks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=200)
    steps = parser.parse_args().steps
    if "LOCAL_RANK" not in os.environ or steps < 1:
        parser.error("start it under torchrun, with at least one step")
    on_gpus = torch.cuda.device_count() >= int(os.environ["LOCAL_WORLD_SIZE"])
    device = torch.device(f"cuda:{os.environ['LOCAL_RANK']}" if on_gpus else "cpu")
    if on_gpus:
        torch.cuda.set_device(device)
    dist.init_process_group("nccl" if on_gpus else "gloo")
    torch.manual_seed(dist.get_rank())

    configs = [
        torchrec.EmbeddingBagConfig(rows, DIM, f"{name}_table", feature_names=[name]) for name, rows in ROWS.items()
    ]
    tables = torchrec.EmbeddingBagCollection(configs, device=torch.device("meta"))
    sharders = default_sharders({"optimizer": OptimType.EXACT_ROWWISE_ADAGRAD, "learning_rate": 0.1})
    dlrm = DLRM_DCN(tables, DENSE, [64, DIM], [64, 1], dcn_num_layers=2, dcn_low_rank_dim=16, dense_device=device)
    model = DistributedModelParallel(dlrm, device=device, sharders=sharders)
    optimizer = torch.optim.Adam([weight for _, weight in in_backward_optimizer_filter(model.named_parameters())])

    losses = []
    for _ in range(steps):
        dense, features, clicks = draw(device)
        loss = torch.nn.functional.binary_cross_entropy_with_logits(model(dense, features)[:, 0], clicks)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    if dist.get_rank() == 0:
        print(model.plan)
        print(f"The loss fell from {statistics.fmean(losses[:10]):.3f} to {statistics.fmean(losses[-10:]):.3f}.")
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
