"""Runs the `check_*` functions of a module on several gloo ranks, which talk over loopback, and reports on each.

A new process imports the module once, which takes TorchRec seconds, and then forks the ranks anew for each check that
it is asked for: pytest's own process has threads, so it cannot fork safely.
"""

import ast
import contextlib
import gc
import importlib
import os
import signal
import subprocess
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

import torch
import torch.distributed as dist

from support import start_python

_VERDICT = "verdict:"


def checks_in(module):
    """Read from the source, since the module may import what is not installed."""
    tree = ast.parse(Path(__file__).with_name(f"{module}.py").read_text())
    return [node.name for node in tree.body if isinstance(node, ast.FunctionDef) and node.name.startswith("check_")]


@contextlib.contextmanager
def runner_of(module):
    """Gives a function of a check's name and a number of ranks, which fails if any rank does."""
    options = {"stdin": subprocess.PIPE, "stderr": subprocess.STDOUT}
    variables = {"GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": ""}
    with start_python("-m", __name__, module, streams=options, **variables) as process:

        def run(check, ranks):
            print(check, ranks, file=process.stdin, flush=True)
            lines = []
            for line in process.stdout:
                lines.append(line)
                if _VERDICT in line:
                    break
            assert "".join(lines).endswith(f"{_VERDICT} {check} passed\n"), "".join(lines)

        try:
            yield run
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def _run_rank(rank, check, ranks, folder):
    store = dist.FileStore(f"{folder}/store", ranks)
    dist.init_process_group("gloo", store=store, rank=rank, world_size=ranks, timeout=timedelta(seconds=120))
    torch.manual_seed(0)  # so each rank can work out what the others hold
    check(rank, ranks)
    dist.barrier()
    dist.destroy_process_group()


if __name__ == "__main__":
    torch.set_num_threads(1)
    importlib.import_module("torch._dynamo")  # or every rank of every check would, at its first custom operator
    checks = importlib.import_module(f"{__package__}.{sys.argv[1]}")
    gc.freeze()  # a rank's collector would copy every page of the imports
    for request in iter(sys.stdin.readline, ""):
        name, ranks = request.split()
        try:
            with tempfile.TemporaryDirectory() as folder:
                arguments = (getattr(checks, name), int(ranks), folder)
                torch.multiprocessing.start_processes(_run_rank, arguments, int(ranks), start_method="fork")
        except (torch.multiprocessing.ProcessRaisedException, torch.multiprocessing.ProcessExitedException) as error:
            print(error, _VERDICT, name, "failed", flush=True)
        else:
            print(_VERDICT, name, "passed", flush=True)
