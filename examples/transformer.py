"""Train an unchanged PyTorch transformer, plainly and inside ws.override_aten, and compare loss and step time."""

import argparse
import contextlib
import statistics
import time

import torch
from torch import nn

import warpsmith as ws

VOCABULARY = 512


class Transformer(nn.Module):
    def __init__(self, width: int, length: int) -> None:
        super().__init__()
        self.tokens, self.positions = nn.Embedding(VOCABULARY, width), nn.Embedding(length, width)
        block = nn.TransformerEncoderLayer(width, 8, 4 * width, dropout=0, batch_first=True, norm_first=True)
        self.blocks = nn.TransformerEncoder(block, 2, nn.LayerNorm(width), enable_nested_tensor=False)
        self.head = nn.Linear(width, VOCABULARY)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        mask = nn.Transformer.generate_square_subsequent_mask(ids.shape[1])
        vectors = self.tokens(ids) + self.positions(torch.arange(ids.shape[1]))
        logits: torch.Tensor = self.head(self.blocks(vectors, mask, is_causal=True))
        return logits


def train(steps: int, width: int, batch: int, length: int) -> tuple[float, float, float]:
    """The first loss, the last one and the median seconds of a step. Each text counts up, by 1 to 3 at a time."""
    torch.manual_seed(0)
    model = Transformer(width, length)
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.3 / width)
    losses, seconds = [], []
    for _ in range(steps):
        began = time.perf_counter()
        ids = (torch.randint(VOCABULARY, (batch, 1)) + torch.randint(1, 4, (batch, length + 1)).cumsum(1)) % VOCABULARY
        loss = nn.functional.cross_entropy(model(ids[:, :-1]).flatten(0, 1), ids[:, 1:].flatten())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
        seconds.append(time.perf_counter() - began)
    return losses[0], losses[-1], statistics.median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--small", action="store_true", help="a model that suits a CPU, as it is without a GPU")
    options, on_gpu = parser.parse_args(), torch.cuda.is_available()
    sizes = (32, 16, 16) if options.small or not on_gpu else (1024, 64, 128)

    for precision in (None, "tf32x3", "tf32"):
        name = (
            f"override_aten, {precision}, running as {ws.mm_precision(precision=precision)}" if precision else "PyTorch"
        )
        override = ws.override_aten(mm_precision=precision) if precision else contextlib.nullcontext()
        with torch.device("cuda" if on_gpu else "cpu"), override:
            first, last, seconds = train(options.steps, *sizes)
        print(f"{name:42} loss {first:.4f} -> {last:.4f}, {seconds * 1e3:.1f} ms a step")


if __name__ == "__main__":
    main()
