"""What the pool and the worker say to each other. An order ends with a library's path, an Obstacle or a BuildError."""

from typing import NamedTuple

from warpsmith._core.jit.cache import Entry


class Order(NamedTuple):
    entry: Entry
    to_run_here: bool
    environment: dict[str, str]
    working_directory: str


class Started(NamedTuple):
    """No other process had the library, so the compiler is running."""

    compiler: str


class Report(NamedTuple):
    """What the compiler printed, under flags of the spec's own such as -Xptxas=-v."""

    text: str


class Obstacle(NamedTuple):
    """This machine cannot build, whatever the source."""

    reason: str
