import os
import re

import pytest

from support import ROOT, run_python


def test_the_fused_operators_are_tuned_and_trained(tmp_path):
    output = run_python(ROOT / "examples/fused_operators.py", WARPSMITH_CACHE_DIR=tmp_path)
    assert output.count("threads=") == 2 and "stored winner" in output and "gradient sums to" in output


def test_the_dlrm_learns_plots_and_is_served_in_a_sixth_of_the_memory(tmp_path):
    pytest.importorskip("matplotlib")
    arguments = ["--steps", 120, "--rows", 3000, "--batch", 256, "--plot", tmp_path / "plot.png"]
    report = run_python(ROOT / "examples/dlrm.py", *arguments, OMP_NUM_THREADS=1)
    first, last = map(float, re.search(r"loss fell from (\d\.\d+) to (\d\.\d+)", report).groups())
    assert last < first - 0.05
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    (trained, before), (served, after) = (
        map(float, each) for each in re.findall(r"AUC (\S+), tables of (\S+)", report)
    )
    assert trained > 0.7 and served == pytest.approx(trained, abs=0.01) and after < before / 6


def test_the_sharded_model_learns_under_torchrun():
    if not os.environ.get("CI"):
        pytest.importorskip("torchrec")
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
    arguments = ["-m", "torch.distributed.run", *loopback, ROOT / "examples/sharded.py", "--steps", 60]
    report = run_python(*arguments, GLOO_SOCKET_IFNAME="lo", CUDA_VISIBLE_DEVICES="")
    first, last = map(float, re.search(r"loss fell from (\d\.\d+) to (\d\.\d+)", report).groups())
    assert last < first - 0.05
