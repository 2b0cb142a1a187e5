"""warpsmith.torchrec, which is optional."""

import importlib.util
import os

import pytest

from ranks import run_on_ranks
from support import run_python


def test_on_two_gloo_ranks(tmp_path):
    if importlib.util.find_spec("torchrec") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs TorchRec, and it is not installed")
    run_on_ranks("torchrec_checks", 2, tmp_path)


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
