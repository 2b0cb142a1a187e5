import torch


def forward(x, type, len, range, generator):
    if len is not None:
        len += type
    return x.clone(), torch.zeros(1, dtype=torch.int32)


def cost(call):
    return abs(call.threads - call.K) / call.multiprocessors
