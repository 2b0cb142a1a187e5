"""Train on a stream of ids that never ends, and keep a served copy up to date from the trainer's changes."""

import argparse
import itertools
from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as loss_of

import warpsmith as ws

DIM, BAG, BATCH = 16, 4, 1024
NEW_PER_STEP, MEAN_AGE = 100, 1000  # of the items, which appear, are popular for a while, and are forgotten


def batches(device: torch.device) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """Each item has a hashed id, and a hidden appeal that makes a click more likely."""
    offsets = torch.arange(BATCH + 1, device=device) * BAG
    for step in itertools.count():
        items = step * NEW_PER_STEP - torch.empty(BATCH, BAG, device=device).exponential_(1 / MEAN_AGE).long()
        clicks = torch.bernoulli((2 * (items.double() ** 2).sin()).sum(1).sigmoid()).float()
        yield items.flatten() * 0x2545F4914F6CDD1D, offsets, clicks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=300, help="0 never stops; default: %(default)s")
    parser.add_argument("--every", type=int, default=25, help="steps between updates; default: %(default)s")
    options = parser.parse_args()
    torch.manual_seed(0)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

    table = ws.Table(rows=10_000, dim=DIM, keys=ws.Keys(admit_after=2))
    trainer = ws.TableBatchedEmbedding([table], optimizer=ws.optim.RowwiseAdagrad(lr=1.0), device=device)
    server = ws.QuantizedTableBatchedEmbedding.from_float(trainer, bits=8, output_dtype=torch.float32)
    token = trainer.export_rows(0).token

    print("step  rows sent  keys removed  evictions  trainer's loss  server's loss: stale  updated")
    for step, (ids, offsets, clicks) in enumerate(itertools.islice(batches(device), options.steps or None), 1):
        if step % options.every == 0:
            stale = loss_of(server(ids, offsets).mean(1), clicks)
            changes = trainer.export_rows(0, since=token)
            server.import_rows(0, changes)
            token, updated = changes.token, loss_of(server(ids, offsets).mean(1), clicks)
            with torch.no_grad():
                own = loss_of(trainer(ids, offsets).mean(1), clicks)
            counts = f"{len(changes.keys):9}  {len(changes.removed):12}  {trainer.key_stats(0).evictions:9}"
            print(f"{step:4}  {counts}  {own:14.3f}  {stale:20.3f}  {updated:7.3f}")
        loss_of(trainer(ids, offsets).mean(1), clicks).backward()


if __name__ == "__main__":
    main()
