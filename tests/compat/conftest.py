from types import SimpleNamespace

import pytest
import torch


@pytest.fixture(scope="module")
def theirs():
    if torch.cuda.is_available():
        pytest.skip("compares with FBGEMM's CPU build")
    names = {}
    for module in [
        "split_embedding_configs",
        "split_table_batched_embeddings_ops_inference",
        "split_table_batched_embeddings_ops_training",
        "quantize_utils",
    ]:
        names |= vars(pytest.importorskip(f"fbgemm_gpu.{module}", reason="FBGEMM is not installed"))
    return SimpleNamespace(**names)
