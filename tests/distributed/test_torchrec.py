"""warpsmith.torchrec, which is optional."""

import importlib.util
import os

import pytest

from distributed.ranks import checks_in, runner_of
from support import run_python


@pytest.fixture(scope="module")
def run():
    if importlib.util.find_spec("torchrec") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs TorchRec, and it is not installed")
    with runner_of("torchrec_checks") as run:
        yield run


@pytest.mark.parametrize("check", checks_in("torchrec_checks"))
def test_on_two_gloo_ranks(run, check):
    run(check, 2)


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
