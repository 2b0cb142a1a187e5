"""The TF32 product through ws.testing. The files beside this one compare with independent oracles."""

from gemm.support import one_split_in_the_simulator, small_integers
from warpsmith.testing import check_operator


def test_the_tf32_product(kernel_target):
    def sizes(variant):
        m, n, k = 5 if variant["engine"] == "plain" else 9, 12, 64 * variant["splits"] - 4
        return [{"M": m, "N": n, "K": k, "b_transposed": each} for each in (False, True)]

    def operands(case):
        b = small_integers(case, "N", "K").T if case["b_transposed"] else small_integers(case, "K", "N")
        return {"a": small_integers(case, "M", "K"), "b": b}

    only = one_split_in_the_simulator(kernel_target)
    check_operator("tf32_mm", sizes=sizes, make_inputs=operands, atol=1e-4, only=only, targets=[kernel_target])
