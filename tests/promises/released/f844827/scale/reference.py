"""What scale computes, in PyTorch."""


def forward(x, factor):
    """Serves CPU tensors, and is what the kernel is tested against. It takes the spec's arguments in order."""
    return x * factor


def backward(grad_y, x, factor):
    """From the outputs' gradients and the arguments to gradients by argument name, on any device."""
    return {"x": grad_y * factor}
