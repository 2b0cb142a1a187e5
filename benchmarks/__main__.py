"""Run the benchmarks, print their tables and write JSON. Exits with 1 if a peer's result differs from ours."""

import argparse
import json
import sys
from dataclasses import asdict
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import torch

from benchmarks import (
    calls,
    chart,
    decoding,
    dlrm,
    embedding,
    epilogues,
    fp8,
    fp8_models,
    fused,
    int4,
    keyed,
    llm,
    llm_examples,
    llm_training,
    loading,
    mx4,
    report,
    serving,
    shapes,
    startup,
    streams,
    tbe,
    tbe_cache,
    tbe_training,
    tf32,
)
from benchmarks.timing import copy_bandwidth, link_bandwidth

SUITES = {
    "calls": calls.rows,
    "streams": streams.rows,
    "tbe": tbe.rows,
    "ragged": tbe.ragged_rows,
    "training": tbe_training.rows,
    "cache": tbe_cache.rows,
    "cache_parts": tbe_cache.part_rows,
    "oversize": tbe_cache.oversize_rows,
    "keyed": keyed.rows,
    "serving": serving.rows,
    "dlrm": dlrm.rows,
    "mx4": mx4.rows,
    "embedding_backward": embedding.rows,
    "fp8": fp8.rows,
    "fp8_models": fp8_models.rows,
    "epilogues": epilogues.rows,
    "mxfp4": llm.product_rows,
    "moe": llm.layer_rows,
    "int4": int4.rows,
    "formats": int4.format_rows,
    "loading": loading.rows,
    "fp8_training": llm_training.linear_rows,
    "moe_training": llm_training.moe_rows,
    "lora": llm_training.lora_rows,
    "decoding": decoding.rows,
    "mm": tf32.rows,
    "shapes": shapes.rows,
    "planner": shapes.planner_rows,
    "fused": fused.rows,
    "llm_examples": llm_examples.rows,
}
ERRORS = {"fp8": fp8.errors, "fp8_training": llm_training.linear_errors, "mm": tf32.errors}
ON_REQUEST = {"oversize", "planner"}  # one pins more host memory than the GPU has, and the other times every variant


def _measure(names: list[str]) -> report.Results:
    if not torch.cuda.is_available():
        sys.exit("The benchmarks need a GPU, and torch finds none.")
    torch.manual_seed(0)
    return {
        "gpu": torch.cuda.get_device_name(),
        "torch": torch.__version__,
        "cuda": torch.version.cuda or torch.version.hip,
        "fbgemm": getattr(import_module("fbgemm_gpu"), "__version__", "of unknown version")
        if find_spec("fbgemm_gpu")
        else None,
        "copy_gb_per_s": round(copy_bandwidth() / 1e9),
        "link_gb_per_s": round(link_bandwidth() / 1e9),
        "rows": [asdict(row) for name, suite in SUITES.items() if name in names for row in suite()],
        "errors": {work: error for name, suite in ERRORS.items() if name in names for work, error in suite().items()},
        "first_call_s": startup.first_call_seconds() if "startup" in names else {},
    }


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--json", type=Path, default=Path("benchmark.json"), help="default: %(default)s")
    names = [*SUITES, "startup"]
    parser.add_argument("--only", nargs="+", choices=names, default=[name for name in names if name not in ON_REQUEST])
    parser.add_argument("--page", type=Path, help="also write the results there, as Markdown")
    parser.add_argument("--chart", type=Path, help="also draw the results there, as SVG or PNG; needs matplotlib")
    parser.add_argument("--reuse", nargs="*", type=Path, metavar="RUN", help="measure nothing: read these, or --json")
    options = parser.parse_args()
    if options.reuse is None:
        options.json.write_text(json.dumps(_measure(options.only), indent=1) + "\n")
    runs = [json.loads(path.read_text()) for path in options.reuse or [options.json]]
    print(page := report.page(runs))
    if options.page:
        options.page.write_text(page, encoding="utf-8")
    if options.chart:
        chart.draw(runs, options.chart)
    return int(any(row["verdicts"]["mismatches"] for results in runs for row in results["rows"]))


if __name__ == "__main__":
    sys.exit(main())
