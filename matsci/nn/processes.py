"""Several processes, one for each GPU, that train one model together through accelerate."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import nn

from matsci.errors import UserError
from matsci.nn.devices import device_name


@dataclass(frozen=True)
class Share:
    """One process's part. All of them draw the same batches, and each reads some of the items."""

    rank: int = 0
    processes: int = 1
    accelerator: Any = None

    @property
    def leads(self) -> bool:
        """Only the leader writes anything."""
        return self.rank == 0

    def of(self, batch: Sequence[int]) -> Sequence[int]:
        return batch[self.rank :: self.processes]

    def pool_gradients(self, module: nn.Module) -> None:
        """Give every process the gradient of the whole batch."""
        if self.accelerator is None:
            return
        # The wrapper for data parallelism would hang when one process alone runs out of memory
        # and splits its batch. One exchange after the last part cannot.
        learning = [weights for weights in module.parameters() if weights.requires_grad]
        own = [torch.zeros_like(each) if each.grad is None else each.grad for each in learning]
        total = self.accelerator.reduce(nn.utils.parameters_to_vector(own), "sum")
        for weights, part in zip(learning, total.split([w.numel() for w in learning]), strict=True):
            weights.grad = part.view_as(weights)


ALONE = Share()


def process_count(wanted: int) -> int:
    """As many as are wanted or, by default, one for each GPU."""
    gpus = torch.cuda.device_count()
    if wanted > 1 and device_name() != "cpu" and wanted > gpus:
        raise UserError(f"{wanted} processes need as many GPUs, and this machine has {gpus or 1}.")
    return wanted or max(gpus, 1)


@contextmanager
def joined(rank: int, processes: int, meeting: Path) -> Iterator[Share]:
    """Join the others, who meet at the same new file. It takes a process of its own."""
    from accelerate import Accelerator
    from accelerate.utils import check_cuda_p2p_ib_support

    on_cpu = device_name() == "cpu"
    place = {
        "RANK": rank,
        "LOCAL_RANK": rank,
        "WORLD_SIZE": processes,
        "LOCAL_WORLD_SIZE": processes,
    }
    # They are all on this machine, so nothing listens beyond it.
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    link = {
        "MASTER_ADDR": "127.0.0.1",
        "GLOO_SOCKET_IFNAME": loopback,
        "NCCL_SOCKET_IFNAME": loopback,
    }
    os.environ.update({name: str(value) for name, value in place.items()} | link)
    if not on_cpu and not check_cuda_p2p_ib_support():
        os.environ.update(NCCL_P2P_DISABLE="1", NCCL_IB_DISABLE="1")
    torch.distributed.init_process_group(
        "gloo" if on_cpu else "nccl", meeting.resolve().as_uri(), rank=rank, world_size=processes
    )
    try:
        yield Share(rank, processes, Accelerator(cpu=on_cpu))
    finally:
        torch.distributed.destroy_process_group()
