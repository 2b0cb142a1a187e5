"""A TableBatchedEmbedding's lookup under torch.compile and torch.export."""

from typing import Any

import torch
from torch import Tensor

from warpsmith._families.tbe import exported
from warpsmith._families.tbe.carrier import connect_carriers
from warpsmith._families.tbe.opaque import OpaqueLookup
from warpsmith._families.tbe.variable import Sizes
from warpsmith.generated.ops import tbe_find_keys
from warpsmith.generated.shared.tbe import BadIndices


def compiled_lookup(
    module: Any, indices: Tensor, offsets: Tensor, weights: Tensor | None, sizes: Sizes | None
) -> Tensor:
    passes, leaves, to_samples = (
        module._passes,
        list(module._parameters.values()),
        weights is not None and weights.requires_grad,
    )
    output: Tensor
    if passes.layout.has_keys and not module.training:
        leaves = [leaves[0].detach()]
    trains = any(leaf.requires_grad for leaf in leaves)
    if passes.layout.has_keys:
        indices = module._handle.rows_for(indices, offsets, sizes, trains and torch.is_grad_enabled())
    if torch.is_grad_enabled() and (trains or to_samples):
        leaf = module._lookups.carrier.tensor if trains and not passes.fused and connect_carriers() else leaves[0]
        output = OpaqueLookup.apply(module._handle, indices, offsets, weights, sizes, leaf, to_samples)  # type: ignore[no-untyped-call]
    elif passes.layout.host_elements or sizes is not None or passes.alarm.mode != "ignore":
        output = module._handle.forward(indices, offsets, weights, sizes)
    else:
        bad = BadIndices(module._storage.bad, None, module._skips_holes)
        output = passes.look_up(passes.batch_of(indices, offsets, weights, None), bad)
    return output


def exported_lookup(
    module: Any, indices: Tensor, offsets: Tensor, weights: Tensor | None, sizes: Sizes | None
) -> Tensor:
    passes = module._passes
    if passes.layout.host_elements:
        exported.refuse(module, "tables in host memory", "load its state_dict() into one with device tables")
    if sizes is not None:
        exported.refuse(module, "batch_sizes", "export it with one batch size for all features")
    batch, (rows, _, _, tables) = passes.batch_of(indices, offsets, weights, None), passes.operands
    if key_map := module._storage.key_map:
        batch = batch._replace(indices=tbe_find_keys(key_map.operands, batch, False))
    arguments = rows, tables, batch, passes.settings.output_dtype, BadIndices(None, None, module._skips_holes)
    return exported.look_up(module, passes.alarm.mode, "tbe_forward", *arguments)
