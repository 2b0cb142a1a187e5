"""Runs every `check_*` function of a module on several gloo ranks, which talk over loopback.

A new process imports the module once and forks the ranks: pytest's own has threads, so it cannot fork safely.
"""

import importlib
import sys
from datetime import timedelta

import torch
import torch.distributed as dist

from support import run_python


def run_on_ranks(module, ranks, folder):
    output = run_python(__file__, module, ranks, folder, GLOO_SOCKET_IFNAME="lo", CUDA_VISIBLE_DEVICES="")
    assert output.count("passed every check") == ranks, output


def _run_rank(rank, checks, ranks, folder):
    store = dist.FileStore(f"{folder}/store", ranks)
    dist.init_process_group("gloo", store=store, rank=rank, world_size=ranks, timeout=timedelta(seconds=120))
    for check in checks:
        torch.manual_seed(0)  # so each rank can work out what the others hold
        check(rank, ranks)
    dist.barrier()
    dist.destroy_process_group()
    print("passed every check", flush=True)


if __name__ == "__main__":
    torch.set_num_threads(1)
    module, ranks, folder = importlib.import_module(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
    checks = [check for name, check in vars(module).items() if name.startswith("check_")]
    assert checks
    torch.multiprocessing.start_processes(_run_rank, (checks, ranks, folder), ranks, start_method="fork")
