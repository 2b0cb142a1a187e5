import pytest
import torch
import torch.distributed as dist


@pytest.fixture(scope="module")
def nccl():
    """One rank, in this process."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NCCL_SOCKET_IFNAME", "lo")
        dist.init_process_group("nccl", store=dist.HashStore(), rank=0, world_size=1, device_id=torch.device("cuda", 0))
        yield
        dist.destroy_process_group()
