"""A whole train step of TorchRec's DLRM-DCNv2 on one rank: on our sharders, and on TorchRec's own."""

import itertools
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import torch
import torch.distributed as dist

from benchmarks.embedding import draw_ids
from benchmarks.timing import OURS, WALL_ROUNDS, Call, Floor, Row, check, measure

# MLPerf's 26 Criteo features: their rows, at most 5 million, and the ids in each bag.
ROWS = [5_000_000, 39060, 17295, 7424, 20265, 3, 7122, 1543, 63, 5_000_000, 3_067_956, 405_282, 10, 2209, 11938]
ROWS += [155, 4, 976, 14, 5_000_000, 5_000_000, 5_000_000, 590_152, 12973, 108, 36]
BAGS = [3, 2, 1, 2, 6, 1, 1, 1, 1, 7, 3, 8, 1, 6, 9, 5, 1, 1, 1, 12, 100, 27, 10, 3, 1, 1]
DIM, DENSE, BATCH = 128, 13, 8192
CHECKED_STEPS = 8


def _batch() -> tuple[torch.Tensor, ...]:
    ids = torch.cat([draw_ids(rows, BATCH * bag, 1.05) for rows, bag in zip(ROWS, BAGS, strict=True)])
    lengths = torch.tensor(BAGS, dtype=torch.int32, device="cuda").repeat_interleave(BATCH)
    return torch.randn(BATCH, DENSE, device="cuda"), ids, lengths, torch.rand(BATCH, device="cuda").round()


def _model(sharder: Any) -> Any:
    import torchrec
    from torchrec.distributed import sharding_plan
    from torchrec.distributed.types import ShardingPlan
    from torchrec.models.dlrm import DLRM_DCN

    device = torch.empty(0, device="cuda").device
    configs = [torchrec.EmbeddingBagConfig(rows, DIM, f"t{i}", feature_names=[f"f{i}"]) for i, rows in enumerate(ROWS)]
    tables = torchrec.EmbeddingBagCollection(configs, device=torch.device("meta"))
    places = {config.name: sharding_plan.table_wise(0, compute_kernel="fused") for config in configs}
    plan = sharding_plan.construct_module_sharding_plan(tables, places, sharder, 1, 1, device.type)
    dlrm = DLRM_DCN(tables, DENSE, [512, 256, DIM], [1024, 1024, 512, 256, 1], 3, 512, device)
    whole_plan = ShardingPlan({"sparse_arch.embedding_bag_collection": plan})
    return torchrec.distributed.DistributedModelParallel(dlrm, device=device, plan=whole_plan, sharders=[sharder])


def _step_of(model: Any, batches: list[tuple[torch.Tensor, ...]]) -> Call:
    from torchrec import KeyedJaggedTensor
    from torchrec.optim.optimizers import in_backward_optimizer_filter

    dense_weights = [weight for _, weight in in_backward_optimizer_filter(model.named_parameters())]
    optimizer, stream = torch.optim.Adagrad(dense_weights, 0.004, eps=1e-4), itertools.cycle(batches)
    keys = [f"f{i}" for i in range(len(ROWS))]

    def step() -> torch.Tensor:
        dense, ids, lengths, clicks = next(stream)
        with torch.autocast("cuda", torch.bfloat16):
            logits = model(dense, KeyedJaggedTensor(keys, ids, lengths=lengths))
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits[:, 0].float(), clicks)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return loss.detach()

    return step


def rows() -> Iterator[Row]:
    if not find_spec("torchrec"):
        return
    from fbgemm_gpu.split_embedding_configs import EmbOptimType
    from torchrec.distributed.embeddingbag import EmbeddingBagCollectionSharder as Stock

    from warpsmith.torchrec import EmbeddingBagCollectionSharder

    def losses(step: Call) -> torch.Tensor:
        return torch.stack([step() for _ in range(CHECKED_STEPS)])

    dist.init_process_group("nccl", store=dist.HashStore(), rank=0, world_size=1)  # type: ignore[attr-defined]
    try:
        fused = {"optimizer": EmbOptimType.EXACT_ROWWISE_ADAGRAD, "learning_rate": 0.004}
        ours, stock = (_model(kind(dict(fused))) for kind in (EmbeddingBagCollectionSharder, Stock))
        ours.load_state_dict(stock.state_dict())
        batches = [_batch() for _ in range(4)]
        sides = {OURS: _step_of(ours, batches), "TorchRec": _step_of(stock, batches)}
        verdicts = check(losses(sides[OURS]), {"TorchRec": lambda: losses(sides["TorchRec"])}, 1e-2)
        timings = measure({side: sides[side] for side in (OURS, *verdicts.differences)}, WALL_ROUNDS)
        yield Row("TorchRec step", "DLRM-DCNv2", Floor(), timings, verdicts, "wall_us")
    finally:
        dist.destroy_process_group()
