"""The device timer, against a model of a GPU whose clock counts a cycle for each nanosecond."""

import pytest
import torch

from warpsmith._core import timing


@pytest.mark.parametrize("host_us", [10, 10_000])
def test_the_hosts_share_stays_out_of_a_device_time(monkeypatch, host_us):
    clock = {"host": 0, "gpu": 0}

    def enqueue(microseconds):
        clock["gpu"] = max(clock.values()) + microseconds
        return clock["gpu"]

    class Event:
        def __init__(self, enable_timing):
            self.query = lambda: self.time <= clock["host"]
            self.synchronize = lambda: clock.update(host=self.time)
            self.elapsed_time = lambda end: (end.time - self.time) / 1e3

        def record(self):
            self.time = enqueue(0)

    def call():
        clock["host"] += host_us
        enqueue(50)

    monkeypatch.setattr(torch.cuda, "Event", Event)
    monkeypatch.setattr(torch, "ones", lambda *size, **options: torch.zeros(1))
    monkeypatch.setattr(timing, "stall_gpu", lambda cycles: enqueue(cycles / 1e3))
    assert timing.DeviceTimer().microseconds(call, 5) == pytest.approx(50)
