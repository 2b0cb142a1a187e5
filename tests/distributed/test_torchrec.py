"""warpsmith.torchrec, which is optional."""

import contextlib
import functools
import importlib.util
import os

import pytest

from distributed.ranks import checks_in, runner_of
from support import run_python

RANKS = {
    "torchrec_checks": [2],
    "torchrec_keyed_checks": [1, 2, 4],
    "torchrec_module_checks": [2],
    "torchrec_one_rank_checks": [1],
    "torchrec_sharding_checks": [2, 4],
}


@pytest.fixture(scope="module")
def runner_for():
    if importlib.util.find_spec("torchrec") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs TorchRec, and it is not installed")
    with contextlib.ExitStack() as stack:
        yield functools.cache(lambda module: stack.enter_context(runner_of(module)))


@pytest.mark.parametrize(
    ("module", "check", "ranks"),
    [(module, check, ranks) for module, counts in RANKS.items() for check in checks_in(module) for ranks in counts],
)
def test_on_gloo_ranks(runner_for, module, check, ranks):
    runner_for(module)(check, ranks)


@pytest.mark.gpu
@pytest.mark.parametrize("check", checks_in("torchrec_gpu_checks"))
def test_on_one_nccl_rank(nccl, check):
    pytest.importorskip("torchrec")
    getattr(importlib.import_module("distributed.torchrec_gpu_checks"), check)()


@pytest.mark.gpu
@pytest.mark.parametrize("check", checks_in("torchrec_keyed_checks"))
def test_keys_on_one_nccl_rank(nccl, check):
    pytest.importorskip("torchrec")
    getattr(importlib.import_module("distributed.torchrec_keyed_checks"), check)(0, 1)


def test_the_peers_are_imported_only_on_request():
    script = """
import sys
import warpsmith as ws

assert ws.compat.fbgemm.fp32_to_mx4 and ws.distributed.mx4_all_to_all_single
assert not {"torchrec", "fbgemm_gpu"} & sys.modules.keys()
sys.modules["torchrec"] = None
import warpsmith.torchrec
"""
    assert "ModuleNotFoundError: warpsmith.torchrec needs TorchRec" in run_python("-c", script, status=1)
