"""The commands that only print: list and cache."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from warpsmith._cli.selection import select_operators
from warpsmith._core import settings
from warpsmith._core.jit import cache
from warpsmith._core.targets import TARGETS


def list_operators(names: Sequence[str]) -> None:
    console = Console(markup=False, highlight=False)
    for operator in select_operators(names):
        counts = ", ".join(f"{name} {len(operator.variants(target))}" for name, target in TARGETS.items())
        table = Table("axis", "bound at", "values", title=operator.key, title_justify="left")
        for axis in operator.axes.values():
            table.add_row(axis.name, axis.bind, ", ".join(axis.labels.values()))
        console.print(table, f"variants: {counts}\n")


def list_cache() -> None:
    for path in cache.libraries():
        print(f"{path.parent.parent.name}  {path.parent.name}  {path.stat().st_size // 1024} KiB")
    print(cache_summary())


def cache_summary() -> str:
    libraries = cache.libraries()
    size = sum(path.stat().st_size for path in libraries) / 2**20
    return f"{len(libraries)} libraries, {size:.1f} MiB, in {settings.cache_dir()}"
