"""IntNBitTableBatchedEmbeddingBagsCodegen: the same script, run on it and on FBGEMM's."""

import pytest
import torch

import warpsmith as ws
from compat.support import build, fill, ours
from tbe.oracle import random_batch

BITS = [8, 4, 2]


def serving(fb, kinds=("INT8", "INT4", "INT2"), location="HOST", **options):
    specs = [("", 30, 16, fb.SparseType[kind], fb.EmbeddingLocation[location]) for kind in kinds]
    return fb.IntNBitTableBatchedEmbeddingBagsCodegen(specs, device="cpu", **options)


@pytest.mark.parametrize(("pooling", "weighted"), [("SUM", False), ("SUM", True), ("MEAN", False), ("NONE", False)])
def test_serving_matches(theirs, pooling, weighted):
    def script(fb):
        torch.manual_seed(1)
        packed = [ws.quantize_rows(torch.randn(30, 16), bits) for bits in BITS]
        module = serving(
            fb,
            feature_table_map=[0, 1, 1, 2],
            pooling_mode=fb.PoolingMode[pooling],
            output_dtype=fb.SparseType.FP32,
            weight_lists=[(rows[:, :-4], rows[:, -4:]) for rows in packed],
        )
        module.embedding_inplace_update([1], [[7, 2]], [packed[1][:2].roll(4, 1)])
        module.split_embedding_weights_with_scale_bias(2)[2][1].mul_(2)
        indices, offsets = (each.int() for each in random_batch([30] * 4, 6, 5))
        if pooling == "SUM":
            indices[3] = -1
        return module(
            indices, offsets, torch.rand(len(indices)) if weighted else None
        ), module.split_embedding_weights()

    torch.testing.assert_close(script(ours), script(theirs))


@pytest.mark.parametrize("row_alignment", [None, 16])
def test_whole_rows_float16_and_pruned_tables_match(theirs, row_alignment):
    def script(fb):
        torch.manual_seed(1)
        remappings = [torch.randint(-1, 30, (50,), dtype=torch.int32) for _ in range(3)]
        options = {"index_remapping": remappings, "row_alignment": row_alignment, "output_dtype": fb.SparseType.FP32}
        module = serving(fb, ["FP16", "INT8", "INT2"], **options)
        module.initialize_weights()
        whole = [views[0] for views in module.split_embedding_weights_with_scale_bias(0)]
        for rows in whole:
            rows.random_(60)  # as either byte of a float16, that is finite
        return module(*(each.int() for each in random_batch([50] * 3, 6, 5))), whole, module.split_embedding_weights()

    torch.testing.assert_close(script(ours), script(theirs))


def test_random_weights_are_codes_alone():
    module = serving(ours)
    module.fill_random_weights()
    assert all(codes.any() and not both.any() for codes, both in module.split_embedding_weights())


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_training_module_converts_and_keeps_its_holes():
    trained, inputs = fill(build(ours)), (torch.tensor([1, -1, 2]), torch.arange(4))
    served = ws.QuantizedTableBatchedEmbedding.from_float(trained, output_dtype=torch.float32)
    for _ in range(2):
        torch.testing.assert_close(served(*inputs), trained(*inputs), rtol=0, atol=0.005)


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (NotImplementedError, "is FP32", lambda: serving(ours, ["FP32"])),
        (NotImplementedError, "is MANAGED_CACHING", lambda: serving(ours, location="MANAGED_CACHING")),
        (NotImplementedError, "reverse_qparam", lambda: serving(ours, reverse_qparam=True)),
        (NotImplementedError, "scale_bias_size_in_bytes", lambda: serving(ours, scale_bias_size_in_bytes=8)),
        (NotImplementedError, "output_dtype is INT8", lambda: serving(ours, output_dtype=ours.SparseType.INT8)),
        (ValueError, "q_weight_list has", lambda: serving(ours, weight_lists=[(torch.ones(30, 16),) * 2] * 3)),
    ],
)
def test_errors_name_the_option(error, message, call):
    with pytest.raises(error, match=message):
        call()
