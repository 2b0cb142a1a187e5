import torch

from .generated.shared.spans import Sign, Span


def span_sums(layout, signal, fault):
    layout.visits.add_(1)
    spans = [Span(*fields) for fields in layout.spans.tolist()]
    signs = {Sign.PLUS: 1, Sign.MINUS: -1}
    sums = [signs[span.sign] * signal.gain * signal.values[span.begin : span.end].double().sum() for span in spans]
    return torch.tensor(sums, dtype=torch.float32)
