"""One model twice: on our tables, and in float64 on torch.nn.EmbeddingBag. A test runs the same loop on both."""

import torch
from torch.utils.checkpoint import checkpoint

import warpsmith as ws
from tbe import oracle
from tbe.support import ADAM

ROWS, DIMS, FEATURES = (7, 40), (8, 12), [0, 1, 0]
COLUMNS = sum(DIMS[table] for table in FEATURES)
RATE = 0.1
# Our fused optimizer, and PyTorch's with the same rule.
RULES = {
    "sgd": (ws.optim.SGD(RATE), torch.optim.SGD, {}),
    "adagrad": (ws.optim.Adagrad(RATE, eps=0.01), torch.optim.Adagrad, {"eps": 0.01}),
    "adam": (ws.optim.Adam(RATE, **ADAM), torch.optim.AdamW, ADAM),
}


def make(device="cpu", rule="sgd", location="device", **options):
    tables = [ws.Table(ROWS[0], DIMS[0]), ws.Table(ROWS[1], DIMS[1], location)]
    options = {"optimizer": RULES[rule][0], "feature_table_map": FEATURES} | options
    return ws.TableBatchedEmbedding(tables, device=device, **options)


def draw(size=30):
    """It uses every row, as dense Adam moves them all."""
    indices, offsets = oracle.random_batch([ROWS[table] for table in FEATURES], size, 12, skewed=True)
    for table, rows in enumerate(ROWS):
        indices[offsets[table * size] :][:rows] = torch.arange(rows)
    return indices, offsets


class Bags(torch.nn.ModuleList):
    def __init__(self, weights):
        tables = (each.detach().cpu().double() for each in weights)
        options = {"freeze": False, "mode": "sum", "include_last_offset": True}
        super().__init__(torch.nn.EmbeddingBag.from_pretrained(each, **options) for each in tables)

    def table_weights(self):
        return [bag.weight for bag in self]

    def forward(self, indices, offsets, weights=None):
        size, outputs = (len(offsets) - 1) // len(FEATURES), []
        for feature, table in enumerate(FEATURES):
            own = offsets[feature * size :][: size + 1]
            span = slice(own[0], own[-1])
            outputs.append(self[table](indices[span], own - own[0], None if weights is None else weights[span]))
        return torch.cat(outputs, 1)


class Model(torch.nn.Module):
    def __init__(self, tables, head):
        super().__init__()
        self.tables, self.head = tables, torch.nn.Parameter(head)
        self.gain = torch.nn.Parameter(head.new_ones(1))

    def block(self, carried, indices, offsets, weighted):
        weights = [self.gain.expand(len(indices)) * 0.5] if weighted else []
        return ((self.tables(indices, offsets, *weights) * self.head).sum(1) / 8 + carried / 2).tanh().mean()

    def forward(self, batches, weighted=False, reentrant=None):
        """A loss with a lookup for each batch. Unless `reentrant` is None, each lookup is in a checkpointed block."""
        carried = self.gain.sum()
        for batch in batches:
            arguments = carried, *(each.to(self.head.device) for each in batch), weighted
            carried = (
                self.block(*arguments)
                if reentrant is None
                else checkpoint(self.block, *arguments, use_reentrant=reentrant)
            )
        return carried * 8

    def values(self):
        return [each.detach().cpu().double() for each in (*self.tables.table_weights(), self.head, self.gain)]


class Twins:
    def __init__(self, device="cpu", rule="sgd", **options):
        tables, head = make(device, rule, **options), torch.randn(COLUMNS) / 8
        self.ours, self.theirs = Model(tables, head.to(device)), Model(Bags(tables.table_weights()), head.double())
        self.models, (_, self._kind, self._settings) = (self.ours, self.theirs), RULES[rule]

    def optimizer_of(self, parameters, **options):
        return self._kind(parameters, RATE, **self._settings, **options)

    def run(self, loop, **options):
        """`loop` takes a model, and an optimizer that holds all its parameters. Both calls draw the same batches."""
        seed, results = int(torch.randint(2**31, ())), []
        for model in self.models:
            torch.manual_seed(seed)
            results.append(loop(model, self.optimizer_of(model.parameters(), **options)))
        self.check()
        return results

    def check(self):
        torch.testing.assert_close(self.ours.values(), self.theirs.values(), rtol=5e-4, atol=5e-4)
