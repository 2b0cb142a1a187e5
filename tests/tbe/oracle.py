"""Table-batched embeddings in float64, from F.embedding_bag, autograd and torch.optim."""

import itertools

import torch
from torch.nn import functional

import warpsmith as ws


def random_batch(rows_of_features, batch, longest, skewed=False):
    lengths = torch.randint(longest + 1, (len(rows_of_features), batch))
    uniform = [torch.rand(int(total), dtype=torch.float64) for total in lengths.sum(1)]
    indices = [(u ** (6 if skewed else 1) * rows).long() for u, rows in zip(uniform, rows_of_features, strict=True)]
    return torch.cat(indices), functional.pad(lengths.flatten().cumsum(0), (1, 0))


def forward(tables, table_of_feature, indices, offsets, pooling, weights=None):
    batch, outputs = (len(offsets) - 1) // len(table_of_feature), []
    weights = torch.ones(len(indices), dtype=torch.float64) if weights is None else weights
    for feature, table in enumerate(table_of_feature):
        bounds = offsets[feature * batch : (feature + 1) * batch + 1]
        ids, scales = (tensor[bounds[0] : bounds[-1]] for tensor in (indices, weights))
        if pooling == "none":
            outputs.append(tables[table][ids] * scales[:, None])
            continue
        bags = functional.embedding_bag(
            ids, tables[table], bounds[:-1] - bounds[0], mode="sum", per_sample_weights=scales
        )
        outputs.append(bags / bounds.diff().clamp(min=1)[:, None] if pooling == "mean" else bags)
    return torch.cat(outputs, 0 if pooling == "none" else 1)


class Model:
    """A float64 twin of a module."""

    def __init__(self, module, optimizer, table_of_feature=None, pooling="sum"):
        self.tables = [table.detach().cpu().double() for table in module.table_weights()]
        self.states = [
            {name: state.cpu().double() for name, state in each.items()} for each in module.optimizer_states()
        ]
        self.features = table_of_feature or list(range(len(self.tables)))
        self.optimizer, self.pooling, self.steps = optimizer, pooling, 0

    def gradients(self, indices, offsets, weights, grad):
        """The output, each table's dense gradient, and that of the per-sample weights."""
        leaves = [table.clone().requires_grad_() for table in self.tables]
        scales = (torch.ones(len(indices)) if weights is None else weights.detach().cpu()).double().requires_grad_()
        output = forward(leaves, self.features, indices, offsets, self.pooling, scales)
        *of_tables, of_weights = torch.autograd.grad(
            output, [*leaves, scales], grad.cpu().double(), materialize_grads=True
        )
        return output.detach(), of_tables, of_weights

    def step(self, indices, offsets, weights, grad):
        output, of_tables, of_weights = self.gradients(indices, offsets, weights, grad)
        self.steps += 1
        bounds = offsets[:: max((len(offsets) - 1) // len(self.features), 1)].tolist()
        used = [[] for _ in self.tables]
        for table, (begin, end) in zip(self.features, itertools.pairwise(bounds), strict=False):
            used[table] += indices[begin:end].tolist()
        for table, states, gradient, rows in zip(self.tables, self.states, of_tables, used, strict=True):
            rows = torch.tensor(sorted(set(rows)), dtype=torch.int64)
            changed = {name: state[rows] for name, state in states.items()}
            table[rows] = self._updated(table[rows], gradient[rows], changed)
            for name, state in changed.items():
                states[name][rows] = state
        return output, of_weights

    def _updated(self, w, g, states):
        o, kind = self.optimizer, type(self.optimizer)
        if kind is ws.optim.SGD:
            return self._with_torch(torch.optim.SGD, w, g, {}, lr=o.lr)
        if kind is ws.optim.Adagrad:
            return self._with_torch(torch.optim.Adagrad, w, g, {"sum": states["s"]}, lr=o.lr, eps=o.eps)
        if kind is ws.optim.RowwiseAdagrad:
            states["s"] += ((g + o.weight_decay * w * (o.decay == "l2")) ** 2).mean(1)
            k = o.lr / (states["s"].sqrt()[:, None] + o.eps)
            return (1 - (k if o.decay == "l2" else o.lr) * o.weight_decay) * w - k * g
        settings = {"betas": o.betas, "eps": o.eps, "weight_decay": o.weight_decay}
        if kind is ws.optim.PartialRowwiseAdam:
            (beta1, beta2), t = o.betas, self.steps
            states["m"].mul_(beta1).add_((1 - beta1) * g)
            states["v"].mul_(beta2).add_((1 - beta2) * (g**2).mean(1))
            root = (states["v"] / (1 - beta2**t)).sqrt()[:, None]
            return w - o.lr * (states["m"] / (1 - beta1**t) / (root + o.eps) + o.weight_decay * w)
        moments = {"exp_avg": states["m"], "exp_avg_sq": states["v"]}
        u = w - self._with_torch(torch.optim.AdamW, w, g, moments, lr=1, **settings)
        ratio = (w.norm(dim=1) / u.norm(dim=1)).nan_to_num(1, 1)[:, None]
        return w - o.lr * u * (ratio.where(ratio != 0, 1) if kind is ws.optim.Lamb else 1)

    def _with_torch(self, kind, w, g, state, **settings):
        w = w.clone()
        w.grad, optimizer = g, kind([w], **settings)
        optimizer.state[w] = {"step": torch.tensor(self.steps - 1.0), **state}
        optimizer.step()
        return w
