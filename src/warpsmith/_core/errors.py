"""Failures that are not about a call's arguments."""


class BuildError(RuntimeError):
    """A library is not in the cache and could not be built, or could not be loaded."""


class BadInstance(BuildError):
    """The compiler fails in one instance of a template, so other variants may build."""


class CannotBuildHere(BuildError):
    """It is the machine or its settings that stand in the way, whatever the source."""


class LaunchError(RuntimeError):
    """The device cannot run the kernel."""


class SharedMemoryError(LaunchError):
    """No variant fits the device's shared memory."""


class SimulationError(LaunchError):
    """The simulator found a fault in a kernel."""
