"""Gradients beside those of float64 twins."""

import torch

import warpsmith as ws
from gemm.support import relative_error
from linear.support import activated, as_multiplied, is_fp8


def leaves_of(owner, names):
    """Those of its attributes that are tensors, which from now on require gradients."""
    found = {name: getattr(owner, name) for name in names}
    return {name: each.requires_grad_() for name, each in found.items() if isinstance(each, torch.Tensor)}


def twins_of(leaves):
    return {name: each.detach().double().requires_grad_() for name, each in leaves.items()}


def quantised(x, weight):
    """With the gradient of the identity."""
    return x + (as_multiplied(x.detach().to(torch.float32), weight) - x.detach()) if is_fp8(weight) else x


def check_gradients(y, leaves, exact, twins, tolerance):
    grad = torch.randn_like(y)
    ours = torch.autograd.grad(y, list(leaves.values()), grad)
    theirs = torch.autograd.grad(exact, list(twins.values()), grad.double(), materialize_grads=True)
    for (name, leaf), own, expected in zip(leaves.items(), ours, theirs, strict=True):
        assert (own.shape, own.dtype) == (leaf.shape, leaf.dtype), name
        assert (own.double() - expected).norm() <= tolerance * expected.norm(), (name, relative_error(own, expected))
    return dict(zip(leaves, ours, strict=True))


def check_product(product, linear=ws.linear):
    """For a linear.support.Product."""
    product.residual = product.options.get("residual")
    twins = twins_of(leaves := leaves_of(product, ["x", "weight", "bias", "residual"]))
    y = quantised(twins["x"], product.weight) @ twins.get("weight", product.values).mT
    y = y + twins["bias"][..., None, :] if "bias" in twins else y
    if product.offsets is not None:
        y = y[product.owners()[1], torch.arange(len(product.x), device=y.device)]
    y = activated(y, **product.nonlinearity) + twins.get("residual", 0)
    y = y if product.offsets is None else y * product.owners()[0][:, None]
    return check_gradients(
        product.run(linear), leaves, y, twins, 2 * torch.finfo(product.x.dtype).eps + 4e-3 * is_fp8(product.weight)
    )


def check_layer(layer, moe=ws.moe):
    """For a moe.support.Layer."""
    twins = twins_of(leaves := leaves_of(layer, ["x", "up", "down", "gates", "up_bias", "down_bias"]))
    up, down, y = twins.get("up", layer.up_values), twins.get("down", layer.down_values), twins["x"] * 0
    for expert in range(len(up)):
        tokens, slots = (layer.ids == expert).nonzero(as_tuple=True)
        h = quantised(twins["x"][tokens], layer.up) @ up[expert].T
        h = h + twins["up_bias"][expert] if "up_bias" in twins else h
        h = h + (h.detach().to(layer.x.dtype) - h.detach())  # a rounded value may lie on the other side of a limit
        h = activated(h, **layer.nonlinearity) @ down[expert].T
        h = h + twins["down_bias"][expert] if "down_bias" in twins else h
        y = y.index_add(0, tokens, h * twins["gates"][tokens, slots, None])
    return check_gradients(
        layer.run(moe), leaves, y, twins, 2 * torch.finfo(layer.x.dtype).eps + 0.02 * is_fp8(layer.up)
    )
