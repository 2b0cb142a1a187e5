"""from_pretrained() on an INT4 checkpoint of 4 GB, beside bringing its tensors to the GPU. The files are cached."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import torch

import warpsmith as ws
from benchmarks.timing import OURS, Call, Floor, Row, Timing, Verdicts

SIZES = {"hidden_size": 4096, "intermediate_size": 14336, "num_hidden_layers": 32, "num_key_value_heads": 8}
ROUNDS = 3


def _write(folder: Path) -> None:
    transformers = import_module("transformers")
    with torch.device("cuda"):
        model = transformers.AutoModelForCausalLM.from_config(transformers.LlamaConfig(**SIZES), dtype=torch.bfloat16)
    ws.quantize_(model, "int4").save_pretrained(folder, max_shard_size="1GB")


def _microseconds(call: Call) -> float:
    torch.cuda.empty_cache()
    start = time.perf_counter()
    kept = call()
    torch.cuda.synchronize()
    elapsed = time.perf_counter() - start
    del kept
    return elapsed * 1e6


def rows() -> Iterator[Row]:
    switch, load_file = import_module("warpsmith.transformers"), import_module("safetensors.torch").load_file
    with tempfile.TemporaryDirectory() as name:
        _write(folder := Path(name))
        files = sorted(folder.glob("*.safetensors"))

        def load_model() -> Any:
            return import_module("transformers").AutoModelForCausalLM.from_pretrained(folder, device_map="cuda")

        sides = {OURS: load_model, "safetensors": lambda: [load_file(each, device="cuda") for each in files]}
        switch.enable()
        rounds = [{side: _microseconds(call) for side, call in sides.items()} for _ in range(ROUNDS)]
        switch.disable()
        floor = Floor(link_bytes=sum(each.stat().st_size for each in files))
    timings = {side: Timing(statistics.median(each[side] for each in rounds)) for side in sides}
    yield Row("loading a checkpoint", "Llama of 7B in INT4", floor, timings, Verdicts(), "wall_us")
