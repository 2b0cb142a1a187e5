"""A small model, its batches, and how to compare two shardings of it."""

import torch
import torch.distributed as dist
import torchrec
from fbgemm_gpu.split_embedding_configs import EmbOptimType
from torchrec.distributed import DistributedModelParallel, embeddingbag, sharding_plan
from torchrec.distributed.types import ShardedTensor, ShardingPlan
from torchrec.optim.optimizers import in_backward_optimizer_filter

import warpsmith as ws
from warpsmith.torchrec import EmbeddingBagCollectionSharder

Ours, Stock = EmbeddingBagCollectionSharder, embeddingbag.EmbeddingBagCollectionSharder
SUM, MEAN = torchrec.PoolingType.SUM, torchrec.PoolingType.MEAN
# Rows, dim, features and pooling.
TABLES = {"a": (101, 16, ["a0", "a1"], SUM), "b": (40, 8, ["b0"], MEAN), "c": (3, 24, ["c0"], SUM)}
ROWS = {feature: rows for rows, _, features, _ in TABLES.values() for feature in features}
PLANS = {"table-wise": [0, 1, 1], "all on one rank": [1, 1, 1], "row-wise": ["rows"] * 3, "mixed": ["rows", 0, "copy"]}
ADAGRAD = {"optimizer": EmbOptimType.EXACT_ADAGRAD, "learning_rate": 0.1, "eps": 0.01}
ROWWISE = {**ADAGRAD, "optimizer": EmbOptimType.EXACT_ROWWISE_ADAGRAD}
# A grid needs two shards of at least 128 columns. Stock TorchRec gets row-wise means wrong, so these are all sums.
SUMS = {name: (*table[:3], SUM) for name, table in TABLES.items()}
WIDE = SUMS | {"a": (101, 256, ["a0", "a1"], SUM)}


class Model(torch.nn.Module):
    def __init__(self, weighted=False, data_type=torchrec.DataType.FP32, tables=TABLES):
        super().__init__()
        configs = [
            torchrec.EmbeddingBagConfig(rows, dim, name, data_type, features, pooling=SUM if weighted else pooling)
            for name, (rows, dim, features, pooling) in tables.items()
        ]
        self.sparse = torchrec.EmbeddingBagCollection(configs, weighted, torch.device("meta"))
        self.dense = torch.nn.Linear(sum(dim * len(own) for _, dim, own, _ in tables.values()), 3)

    def forward(self, batch):
        by_feature = self.sparse(batch).to_dict()
        pooled = torch.cat([by_feature[feature] for feature in ROWS], 1)
        return pooled, self.dense(pooled)


class Sequences(torch.nn.Module):
    def __init__(self):
        super().__init__()
        configs = [
            torchrec.EmbeddingConfig(rows, 16, name, feature_names=own) for name, (rows, _, own, _) in TABLES.items()
        ]
        self.sparse = torchrec.EmbeddingCollection(configs, torch.device("meta"))
        self.dense = torch.nn.Linear(16, 3)

    def forward(self, batch):
        by_feature = self.sparse(batch)
        rows = torch.cat([by_feature[feature].values() for feature in ROWS])
        return rows, self.dense(rows)


def own_device():
    return torch.device("cuda:0" if dist.get_backend() == "nccl" else "cpu")


def placed(place):
    """A rank, the ranks of a table's columns, or a name."""
    last_host = (dist.get_world_size() - 1) // 2
    named = {
        "rows": sharding_plan.row_wise(),
        "copy": sharding_plan.data_parallel(),
        "rows on a host": sharding_plan.table_row_wise(last_host),
        "columns on a host": sharding_plan.column_wise([2 * last_host, 2 * last_host + 1]),
        "grid": sharding_plan.grid_shard(list(range(last_host + 1))),
    }
    if isinstance(place, str):
        return named[place]
    return sharding_plan.table_wise(place) if isinstance(place, int) else sharding_plan.column_wise(place)


def shard_with(sharders, places, model, kernel="fused", **options):
    """Each host has two ranks, if there are that many."""
    device, ranks = own_device(), dist.get_world_size()
    [sharder] = [each for each in sharders if each.module_type is type(model.sparse)]
    generators = dict(zip(sharder.shardable_parameters(model.sparse), map(placed, places), strict=True))
    plan = sharding_plan.construct_module_sharding_plan(
        model.sparse, generators, sharder, min(ranks, 2), ranks, device.type
    )
    for table, place in zip(plan.values(), places, strict=True):
        table.compute_kernel = "dense" if place == "copy" else kernel
        table.sharding_type = "table_column_wise" if place == "columns on a host" else table.sharding_type
    model.dense.to(device)
    return DistributedModelParallel(
        model, device=device, plan=ShardingPlan({"sparse": plan}), sharders=sharders, **options
    )


def shard(sharder, places, model=None, kernel="fused"):
    return shard_with([sharder], places, model or Model(), kernel)


def random_batch(size=8, weighted=False, variable=False):
    """Another on each rank. A variable batch holds each feature's distinct bags, and says which sample has which."""
    torch.manual_seed(int(torch.randint(2**30, ())) + dist.get_rank())
    sizes = torch.randint(1, size, (len(ROWS),)).tolist() if variable else [size] * len(ROWS)
    lengths = [torch.randint(5, (bags,)) for bags in sizes]
    values = torch.cat([torch.randint(rows, (int(n.sum()),)) for rows, n in zip(ROWS.values(), lengths, strict=True)])
    extras = {"weights": torch.rand(len(values))} if weighted else {}
    if variable:
        extras["stride_per_key_per_rank"] = [[bags] for bags in sizes]
        extras["inverse_indices"] = (list(ROWS), torch.stack([torch.randint(bags, (size,)) for bags in sizes]))
    return torchrec.KeyedJaggedTensor(list(ROWS), values, lengths=torch.cat(lengths), **extras).to(own_device())


def checkpoint(model):
    return {"model": model.state_dict(), "optimizer": model.fused_optimizer.state_dict()}


def local(state):
    """A copy of this rank's part, with where it lies in the whole."""
    if isinstance(state, ShardedTensor):
        return [state.size(), *((part.metadata.shard_offsets, part.tensor.clone()) for part in state.local_shards())]
    return {key: local(value) for key, value in state.items()} if isinstance(state, dict) else state.clone()


def values_of(table):
    """From local(): a replica, or a size and this rank's shard if it has one."""
    if isinstance(table, torch.Tensor):
        return table
    return table[1][1] if len(table) > 1 else torch.empty(0)


def restore(model, state):
    assert not any(model.load_state_dict(state["model"]))
    model.fused_optimizer.load_state_dict(state["optimizer"])


def train(model, batches):
    dense = torch.optim.SGD([weight for _, weight in in_backward_optimizer_filter(model.named_parameters())], lr=0.1)
    outputs = []
    for step, batch in enumerate(batches):
        pooled, scores = model(batch)
        (scores - 1).square().mean().backward()
        for group in model.fused_optimizer.param_groups:
            group["lr"] = 0.1 * (len(batches) - step)  # ends at 0.1, as checkpoints leave it out
        for optimizer in (dense, model.fused_optimizer):
            optimizer.step()
            optimizer.zero_grad()
        outputs.append(pooled.detach())
    return outputs


def assert_train_alike(first, second, tolerance=1e-5, **options):
    batches, before = [random_batch(**options) for _ in range(3)], local(checkpoint(first))
    results = [(train(model, batches), local(checkpoint(model))) for model in (first, second)]
    torch.testing.assert_close(*results, rtol=tolerance, atol=tolerance)
    # The dense layer alone would make the checkpoints differ.
    for key in [key for key in before["model"] if ".embedding" in key and key.endswith(".weight")]:
        old, new = (state["model"][key] for state in (before, results[0][1]))
        changed = torch.tensor(not torch.equal(values_of(old), values_of(new)), device=own_device()).int()
        dist.all_reduce(changed)
        assert changed, f"{key} was not trained"


def assert_alike_and_checkpoints_move(stock, ours, tolerance=1e-5):
    for source, target in [(stock, ours), (ours, stock)]:
        train(source, [random_batch()])
        restore(target, checkpoint(source))
        assert_train_alike(source, target, tolerance)


def our_tables(model):
    lookups = [lookup for each in model.modules() for lookup in getattr(each, "_lookups", ())]
    return [each for lookup in lookups for each in lookup.modules() if isinstance(each, ws.TableBatchedEmbedding)]


def pair(places, fused_params, kernel="fused", **options):
    stock = shard(Stock(dict(fused_params)), places, Model(**options))
    ours = shard(Ours(dict(fused_params)), places, Model(**options), kernel)
    restore(ours, checkpoint(stock))
    return stock, ours


def beside_unsharded(places, tables=TABLES):
    """Our sharded collection, and an unsharded one with the same weights."""
    torch.manual_seed(1)
    whole = torchrec.EmbeddingBagCollection(Model(tables=tables).sparse.embedding_bag_configs())
    ours = shard(Ours({"learning_rate": 1.0}), places, Model(tables=tables)).module.sparse
    ours.load_state_dict(whole.state_dict())
    return ours, whole


def assert_like_unsharded(ours, whole, batch):
    """The outputs, and a step of SGD on the mean of the ranks' losses."""
    results = []
    for collection in (ours, whole):
        pooled = collection(batch)
        pooled.values().sin().sum().backward()
        results.append(pooled.to_dict())
    torch.testing.assert_close(*results, rtol=1e-4, atol=1e-4)
    state = ours.state_dict()
    for name, weight in whole.named_parameters():
        dist.all_reduce(weight.grad)
        weight.data -= weight.grad / dist.get_world_size()
        weight.grad = None
        for (row, column), part in local(state[name])[1:]:
            torch.testing.assert_close(part, weight[row:, column:][: len(part), : part.shape[1]], rtol=1e-4, atol=1e-4)
