"""Modules of either library, built alike, and a script that trains one."""

import torch

import warpsmith as ws
from tbe.oracle import random_batch

ours = ws.compat.fbgemm
Module = ours.SplitTableBatchedEmbeddingBagsCodegen
SHAPES, FEATURES = [(300, 8), (17, 20)], [0, 0, 1]
ROWS = [SHAPES[table][0] for table in FEATURES]


def build(fb, shapes=SHAPES, enums=None, **options):
    """A CPU module. An option such as "PoolingMode.MEAN" is looked up in `enums`."""
    enums = enums or fb
    for name, value in options.items():
        if isinstance(value, str):
            kind, member = value.split(".")
            options[name] = getattr(enums, kind)[member]
    specs = [(*shape, enums.EmbeddingLocation.HOST, enums.ComputeDevice.CPU) for shape in shapes]
    return fb.SplitTableBatchedEmbeddingBagsCodegen(specs, FEATURES, **options)


def fill(module):
    torch.manual_seed(1)
    module.init_embedding_weights_uniform(-1, 1)
    return module


def prefetch(module, *arguments):
    if isinstance(module, Module):  # FBGEMM's asks for a CUDA stream, even on the CPU
        module.prefetch(*arguments)


def training_script(module, weighted=False):
    seen = [[table.clone() for table in module.split_embedding_weights()]]
    torch.manual_seed(1)
    for table in module.split_embedding_weights():
        table.copy_(torch.randn(table.shape))
    for step in range(3):
        indices, offsets = random_batch(ROWS, 6, 5)
        weights = torch.rand(len(indices), requires_grad=True) if weighted else None
        prefetch(module, indices, offsets)
        output = module(indices, offsets, weights)
        output.backward(torch.randn(output.shape).to(output.dtype))
        module.set_learning_rate(0.2 / (step + 1))
        seen += [output, module.get_learning_rate(), weights.grad if weighted else 0]
    module.flush()
    return [*seen, module.split_embedding_weights(), module.split_optimizer_states(), module.get_optimizer_state()]
