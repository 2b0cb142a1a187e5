"""Experts that are spread over ranks. Run on every rank by ranks.py."""

import torch.distributed as dist

import warpsmith as ws
from linear.support import FORMATS, FP16
from moe.support import Layer


def check_the_ranks_experts_add_up_to_the_whole_layer(rank, ranks):
    for format in FORMATS:
        layer = Layer(format, "cpu", 12, 3, experts=8, dtype=FP16, bias=FP16, activation="gpt_oss")
        whole, own = layer.run().float(), slice(rank * 8 // ranks, (rank + 1) * 8 // ranks)
        layer.up, layer.down = (ws.QuantizedWeight(w.data[own], w.scales[own]) for w in (layer.up, layer.down))
        layer.up_bias, layer.down_bias, layer.ids = layer.up_bias[own], layer.down_bias[own], layer.ids - own.start
        part = layer.run().float()
        assert (part - whole).norm() > 0.1 * whole.norm()
        dist.all_reduce(part)
        assert ((part - whole).norm(dim=1) <= 2**-10 * whole.norm(dim=1)).all()
