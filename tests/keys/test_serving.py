"""Served tables with keys, with a remapping, and of float16."""

import copy
import itertools
import threading

import pytest
import torch

import warpsmith as ws
from keys.support import HIGH, keyed, singly, stream, train
from tbe import oracle
from tbe.support import through_a_file

Served = ws.QuantizedTableBatchedEmbedding


def as_served(values, bits):
    return values.half().float() if bits == 16 else ws.dequantize_rows(ws.quantize_rows(values, bits), bits)


@pytest.mark.parametrize(("bits", "location"), [(16, "device"), (8, "cached"), (4, "device")])
def test_a_served_copy_follows_its_trainer(device, bits, location):
    module, batches = keyed(device, 24, location=location), stream(device, 1)
    every = torch.arange(90, device=device) * HIGH - 1
    train(module, device, next(batches)[0])
    served, token = Served.from_float(module, bits=bits, output_dtype=torch.float32), module.export_rows(0).token
    for ids, _ in itertools.islice(batches, 5):
        torch.testing.assert_close(served(*singly(device, every)), as_served(module.read_rows(0, every), bits))
        train(module, device, ids)
        served.import_rows(0, rows := module.export_rows(0, token))
        token = rows.token
    loaded = Served([ws.Table(24, 8, keys=ws.Keys())], bits=bits, output_dtype=torch.float32, device=device)
    loaded.load_state_dict(through_a_file(served.state_dict()))
    for each in (loaded, through_a_file(served), copy.deepcopy(served)):
        assert torch.equal(each(*singly(device, every)), served(*singly(device, every)))
    assert module.key_stats(0).evictions and not served.bad_index_count()


def test_an_import_that_cannot_be_served_changes_nothing():
    served = Served([ws.Table(2, 8, keys=ws.Keys())])
    served.import_rows(0, ws.Rows(torch.tensor([7]), torch.ones(1, 8)))
    with pytest.raises(ValueError, match="row 0 of table 0 is not finite"):
        served.import_rows(0, ws.Rows(torch.tensor([8]), torch.full((1, 8), torch.nan), removed=torch.tensor([7])))
    with pytest.raises(ValueError, match="would have 3 keys"):
        served.import_rows(0, ws.Rows(torch.tensor([8, 9]), torch.ones(2, 8)))
    assert served(*singly("cpu", [7, 8]))[:, 0].tolist() == [1, 0]


@pytest.mark.parametrize("device", ["reference", pytest.param("cuda", marks=pytest.mark.gpu)], indirect=True)
def test_a_lookup_sees_all_of_an_import_or_none(device):
    """Each import gives all the rows to other keys, with its own number for values."""
    count, imports = (20_000, 60) if device.type == "cuda" else (200, 20)
    served, keys = Served([ws.Table(count, 64, keys=ws.Keys())], device=device), torch.arange(2 * count).view(2, -1)
    batch, is_done, ends = singly(device, keys.flatten()), threading.Event(), []

    def load(number):
        served.import_rows(
            0, ws.Rows(keys[number % 2], torch.full((count, 64), number + 0.0), removed=keys[~number % 2])
        )

    def look_up():
        with torch.cuda.stream(torch.cuda.Stream() if device.type == "cuda" else None):
            while not is_done.is_set():
                ends.append(torch.stack(served(*batch).view(2, -1).aminmax(dim=1), 1))

    load(1)
    torch.cuda.synchronize() if device.type == "cuda" else None
    (reader := threading.Thread(target=look_up)).start()
    try:
        for number in range(2, imports):
            load(number)
    finally:
        is_done.set()
        reader.join()
    torch.cuda.synchronize() if device.type == "cuda" else None
    seen = torch.stack(ends).cpu()
    assert (
        (seen[..., 0] == seen[..., 1]).all() and (seen[..., 0].count_nonzero(1) == 1).all() and len(seen.unique()) > 2
    )


@pytest.mark.parametrize(("dims", "pooling"), [((64, 32), "sum"), ((37, 3), "mean"), ((5, 5), "none")])
def test_float16_rows_beside_packed_ones(device, dims, pooling):
    floats = ws.TableBatchedEmbedding([ws.Table(50, dim) for dim in dims * 2], pooling=pooling, device=device)
    bits = [16, 16, 8, 4]
    served = Served.from_float(floats, bits=bits, output_dtype=torch.float32)
    indices, offsets = oracle.random_batch([50] * 4, 9, 7)
    tables = [as_served(own, width)[:, : own.shape[1]] for own, width in zip(floats.table_weights(), bits, strict=True)]
    weights = torch.rand(len(indices))
    expected = oracle.forward(
        [each.cpu().double() for each in tables], range(4), indices, offsets, pooling, weights.double()
    )
    output = served(indices.to(device), offsets.to(device), weights.to(device))
    torch.testing.assert_close(output.cpu().double(), expected, rtol=1e-5, atol=1e-5)


def test_a_pruned_table(device):
    options = {"bits": 16, "on_bad_index": "raise", "device": device}
    served = Served([ws.Table(2, 8)] * 2, index_remapping=[torch.tensor([1, -1, 0, 1]), None], **options)
    for table in served.packed_weights():
        table.view(torch.float16).copy_(torch.tensor([[10], [20]]))
    batch = singly(device, [0, 1, 2, 3, 0, 1, 0, 1])
    for each in (served, through_a_file(served)):
        assert each(*batch)[:, ::8].T.tolist() == [[20, 0, 10, 20], [10, 20, 10, 20]]
    for ids, message in [([4, 0], "expected 0 to 3, an id of table 0's remapping"), ([0, -1], r"indices\[1\] is -1")]:
        with pytest.raises(IndexError, match=message):
            served(*singly(device, ids))
    with pytest.raises(ValueError, match=r"index_remapping\[0\] has 0 to 2; expected -1 to 1"):
        Served([ws.Table(2, 8)], index_remapping=[torch.arange(3)])
