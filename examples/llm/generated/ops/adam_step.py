# Generated from specs/adam_step.yaml by build.py. Do not edit.
"""The function that users call. Its binding is in ../bindings/, and the interpreter's model in ../models/."""

from collections.abc import Sequence as _Sequence

import torch

import warpsmith._core.runtime as _rt


def adam_step(
    params: _Sequence[torch.Tensor],
    grads: _Sequence[torch.Tensor],
    exp_avgs: _Sequence[torch.Tensor],
    exp_avg_sqs: _Sequence[torch.Tensor],
    step: int,
    *,
    lr: float = 0.001,
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-08,
    weight_decay: float = 0.0,
) -> None:
    """One step of torch.optim.Adam, in place, for any number of tensors.

    Args:
        params: T of [elements...].
        grads: T of [elements...].
        exp_avgs: T of [elements...].
        exp_avg_sqs: T of [elements...].
        step: It is 1 for the first.
        lr:
        beta1:
        beta2:
        eps:
        weight_decay:
    """
    _call = OPERATOR.interpret if _rt.is_traced() else OPERATOR.call
    return _call(params, grads, exp_avgs, exp_avg_sqs, step, lr, beta1, beta2, eps, weight_decay)


OPERATOR = _rt.define_operator(adam_step)
