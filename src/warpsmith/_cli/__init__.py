"""The `warpsmith` command."""

import argparse
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from warpsmith._cli import doctor, inspect, prebuild, reports, tune
from warpsmith._core.errors import BuildError, LaunchError
from warpsmith._core.jit import cache, pool

_OP_HELP = "a shipped operator, a FOLDER of your own, or FOLDER:OP"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="warpsmith", description="Specialised GPU kernels for PyTorch.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("doctor", help="check the GPUs, the compilers and the cache, and build and run a kernel")

    new = commands.add_parser("new", help="start an operator of your own: a spec, a kernel, a reference and a test")
    new.add_argument("folder", type=Path, metavar="NAME", help="the folder to make, whose name the operator takes")
    new.add_argument("--gemm", action="store_true", help="start from a GEMM with its own epilogue")

    listing = commands.add_parser("list", help="show operators and their axes")
    listing.add_argument("ops", nargs="*", metavar="OP", help=f"{_OP_HELP}; by default, all that are shipped")

    generate = commands.add_parser("generate", help="render specs into generated/, as build.py does")
    generate.add_argument("folder", nargs="?", type=Path, help="a folder with specs/; by default Warpsmith's own")
    generate.add_argument("--check", action="store_true", help="write nothing; exit 1 with a diff if it is stale")
    generate.add_argument("--compile", action="store_true", help="also compile what changed; exit 2 if that fails")

    looking = commands.add_parser(
        "inspect", help="show each variant's registers, spills and shared memory, or its code"
    )
    looking.add_argument("op", metavar="OP", help=_OP_HELP)
    looking.add_argument("pins", nargs="*", metavar="AXIS=VALUE", help="only the variants that have these")
    looking.add_argument("--target", help=f"by default the local GPU, or else {inspect.DEFAULT_TARGET}")
    shown = looking.add_mutually_exclusive_group()
    for form, meaning in {"source": "the C++ that is compiled", "ptx": "the PTX", "sass": "the machine code"}.items():
        shown.add_argument(f"--{form}", dest="show", action="store_const", const=form, help=f"print {meaning}")

    ahead = commands.add_parser("prebuild", help="build libraries into the cache; needs no GPU")
    ahead.add_argument("ops", nargs="*", metavar="OP", help=f"{_OP_HELP}; by default, all that are shipped")
    ahead.add_argument("--target", action="append", default=[], help="such as sm_90a,sm_80; by default the local GPUs")
    ahead.add_argument("--jobs", type=int, default=pool.default_jobs(), help="builds to run at a time")
    ahead.add_argument("--bundle", action="store_true", help="copy them and the stored winners into FOLDER/prebuilt")

    tuning = commands.add_parser("tune", help="time variants and store the winner; exit 1 if the planner chose wrongly")
    tuning.add_argument("op", metavar="OP", help=_OP_HELP)
    tuning.add_argument(
        "shapes", nargs="+", metavar="SHAPE", help="the spec's sizes and axes, as in B=8,M=16,N=64,K=64"
    )
    tuning.add_argument(
        "--make-inputs",
        metavar="FUNCTION",
        help="makes valid inputs, as for check_operator: FILE.py:NAME, or a dotted name as in a spec",
    )

    caching = commands.add_parser("cache", help="show or empty the cache of libraries and tuning")
    caching.add_argument("action", nargs="?", choices=["list", "clear"], default="list")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return _run(options)
    except (BuildError, LaunchError, OSError, ValueError) as error:
        print(f"warpsmith: {error}", file=sys.stderr)
        return 2


def _run(options: argparse.Namespace) -> int:
    match options.command:
        case "doctor":
            return doctor.doctor()
        case "new":
            from warpsmith.codegen.scaffold import write_scaffold

            for path in write_scaffold(options.folder, options.gemm):
                print(f"wrote {path}")
            print(f"Test it, once pytest is installed: pytest {shlex.quote(str(options.folder))}")
        case "list":
            reports.list_operators(options.ops)
        case "generate":
            from warpsmith.codegen.cli import generate

            return generate(options.folder, check=options.check, compile=options.compile)
        case "inspect":
            inspect.inspect(options.op, options.pins, options.target, options.show)
        case "prebuild":
            targets = [name for group in options.target for name in group.split(",")]
            return prebuild.prebuild(options.ops, targets, options.jobs, bundle=options.bundle)
        case "tune":
            return tune.tune(options.op, options.shapes, options.make_inputs)
        case "cache":
            if options.action == "clear":
                cache.clear()
            reports.list_cache()
    return 0
