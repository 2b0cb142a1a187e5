"""The FP8 operators through ws.testing. The files beside this one compare with independent oracles."""

import torch

from gemm.support import one_split_in_the_simulator, small_integers
from warpsmith.testing import check_operator


def test_fp8_quantisation(kernel_target):
    sizes = [{"rows": 3, "K": 48}, {"rows": 2, "K": 37}]
    check_operator("quantize_fp8_per_row", sizes=sizes, rtol=0, atol=0, targets=[kernel_target])


def test_the_fp8_product(kernel_target):
    def sizes(variant):
        return [{"B": 2, "M": 5, "N": 24, "K": 16 if variant["splits"] == 1 else 128 * variant["splits"]}]

    def operands(case):
        xq, wq = (small_integers(case, "B", rows, "K").to(case["dtype"]) for rows in "MN")
        return {"xq": xq, "wq": wq, "valid_rows": torch.arange(case["B"], dtype=torch.int32) + 3}

    only = {"dtype": torch.float8_e4m3fn, **one_split_in_the_simulator(kernel_target)}
    check_operator(
        "f8f8bf16_rowwise_batched", sizes=sizes, make_inputs=operands, atol=1e-3, only=only, targets=[kernel_target]
    )


def test_block_quantisation(kernel_target):
    sizes = [{"batches": 2, "R": 3, "K": 144}, {"batches": 1, "R": 130, "K": 37}]
    check_operator("quantize_fp8_blocks", sizes=sizes, rtol=0, atol=0, targets=[kernel_target])
