"""The MX4 collectives, on gloo processes and on one NCCL rank."""

import inspect

import pytest
import torch
import torch.distributed as dist

import warpsmith as ws
from distributed.collective_checks import after_the_wire, assert_equal, every_collective, poll
from distributed.ranks import checks_in, runner_of


@pytest.fixture(scope="module")
def run():
    with runner_of("collective_checks") as run:
        yield run


@pytest.mark.parametrize("ranks", [2, 4])
@pytest.mark.parametrize("check", checks_in("collective_checks"))
def test_on_gloo(run, check, ranks):
    run(check, ranks)


@pytest.mark.parametrize("name", ws.distributed.__all__)
def test_arguments_are_those_of_the_namesake(name):
    def positional(function):
        parameters = inspect.signature(function).parameters.values()
        return [(each.name, each.default) for each in parameters if each.kind != each.KEYWORD_ONLY]

    assert positional(getattr(ws.distributed, name)) == positional(getattr(dist, name.removeprefix("mx4_")))


@pytest.mark.gpu
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize("count", [0, 45, 2**16])
@pytest.mark.parametrize("name", ws.distributed.__all__)
def test_on_nccl(nccl, name, count, dtype):
    input = torch.randn(count, dtype=dtype, device="cuda")
    output = torch.empty_like(input)
    getattr(ws.distributed, name)(output, input)
    assert_equal(output.float(), after_the_wire(input))


@pytest.mark.gpu
@pytest.mark.parametrize("how", ["blocking", "wait", "wait on two streams", "future", "poll"])
def test_nccl_orders_streams_and_leaves_the_host_free(nccl, how):
    def run(collective, source, output):
        input, gate = torch.zeros_like(source), torch.cuda.Event()
        torch.cuda._sleep(500_000_000)  # whatever does not wait for this stream finds zeros
        gate.record()
        work = collective(output, input.copy_(source), async_op=how != "blocking")
        if how == "wait on two streams":
            with torch.cuda.stream(streams[0]):
                work.wait()
        with torch.cuda.stream(streams[1] if work else None):
            if work:
                {"future": lambda: work.get_future().wait(), "poll": lambda: poll(work)}.get(how, work.wait)()
            return output.clone(), gate.query()

    streams = [torch.cuda.Stream(), torch.cuda.Stream()]
    for collective, input, expected in every_collective(0, 1):
        for _ in range(2):  # the first round builds and loads kernels, which may synchronise
            result, host_waited = run(collective, input.cuda(), torch.zeros(expected.shape, device="cuda"))
            torch.cuda.synchronize()
            assert_equal(result, expected)
        assert host_waited == (how == "poll")
