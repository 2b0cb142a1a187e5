"""The line that shows a terminal how far the builds are."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from warpsmith._core.jit.recipe import Recipe


@contextmanager
def progress_line(recipes: Sequence[Recipe], *, always: bool) -> Iterator[Callable[[], None] | None]:
    """Gives what counts one more library as done, or None if no line is shown."""
    console = Console(stderr=True)
    if not (always or console.is_terminal):
        yield None
        return
    names = list(dict.fromkeys(recipe.op for recipe in recipes))
    title = f"warpsmith: building {', '.join(names) if len(names) <= 3 else f'{len(names)} operators'}"
    columns = TextColumn(title), BarColumn(), MofNCompleteColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, redirect_stdout=False, redirect_stderr=False) as progress:
        yield partial(progress.advance, progress.add_task("", total=len(recipes)))
