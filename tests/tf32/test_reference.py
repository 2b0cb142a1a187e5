"""The TF32 product through ws.testing. The files beside this one compare with independent oracles."""

from gemm.support import one_split_in_the_simulator, small_integers
from warpsmith.testing import check_operator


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
