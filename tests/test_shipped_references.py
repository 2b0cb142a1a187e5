"""The FP8 and TF32 operators through ws.testing. Their own files compare them with independent oracles."""

import torch

from warpsmith.testing import check_operator


def test_fp8_quantisation(kernel_target):
    sizes = [{"rows": 3, "K": 48}, {"rows": 2, "K": 37}]
    check_operator("quantize_fp8_per_row", sizes=sizes, rtol=0, atol=0, targets=[kernel_target])


def small_integers(case, *dimensions):
    """Every matrix unit adds their products exactly."""
    return torch.randint(-2, 3, [case[name] for name in dimensions]).float()


def one_split_in_the_simulator(target):
    return {} if target == "gpu" else {"splits": 1}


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


def test_the_tf32_product(kernel_target):
    def sizes(variant):
        m, n, k = 5 if variant["engine"] == "plain" else 9, 12, 64 * variant["splits"] - 4
        return [
            {"a_rows": m, "a_columns": k, "b_rows": k, "b_columns": n},
            {"a_rows": m, "a_columns": k, "b_rows": n, "b_columns": k, "transpose_b": True},
        ]

    def operands(case):
        return {name: small_integers(case, f"{name}_rows", f"{name}_columns") for name in "ab"}

    only = one_split_in_the_simulator(kernel_target)
    check_operator("tf32_mm", sizes=sizes, make_inputs=operands, atol=1e-4, only=only, targets=[kernel_target])
