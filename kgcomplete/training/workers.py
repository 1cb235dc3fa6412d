"""The processes that train together: one, or those that `torchrun` started.

Of `count` workers, each keeps every `count`-th row of the entity table, and all the relations.
"""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

import numpy as np
import torch
import torch.distributed as dist
from torch import Tensor

from kgcomplete.backends import Backend
from kgcomplete.errors import KgError
from kgcomplete.graph.arrays import Ints

# With fewer facts for a step, a worker would mostly wait for the others.
MIN_BATCH = 512
# Workers end their reading and reasoning at different times.
PATIENCE = timedelta(hours=2)

SendBack = Callable[[Tensor], tuple[Tensor, Tensor]]
"""Takes a gradient for each row fetched, and gives the kept rows' numbers and their gradients."""


class Workers:
    """One worker alone, for whom every exchange is trivial."""

    rank, count, is_alone = 0, 1, True

    def __init__(self, device: torch.device) -> None:
        self.device = device

    @property
    def kept_rows(self) -> slice:
        """This worker's part of the entity table."""
        return slice(self.rank, None, self.count)

    def share(self, facts: Ints) -> Ints:
        """This worker's facts. A few are repeated, so that all workers take as many steps."""
        return facts

    def batch_size(self, whole: int) -> int:
        """This worker's part of a batch."""
        return max(whole // self.count, min(whole, MIN_BATCH))

    def fetch(self, table: Tensor, rows: Tensor) -> tuple[Tensor, SendBack]:
        """The vectors of any entities, from wherever they are kept."""
        return table.index_select(0, rows), lambda gradients: (rows, gradients)

    def add_up(self, tensors: Sequence[Tensor]) -> Sequence[Tensor]:
        """Each tensor summed over the workers."""
        return tensors

    def gather(self, value: float) -> list[float]:
        """Each worker's value."""
        return [value]

    def agree(self, value: float) -> float:
        """The first worker's value."""
        return self.gather(value)[0]

    def now(self) -> float:
        """A clock that reads the same for all, so that all decide alike."""
        return self.agree(time.monotonic())

    def whole(self, backend: Backend, rows: int) -> Backend:
        """On the first worker, the backend with every worker's entities."""
        return backend

    def __deepcopy__(self, memo: object) -> "Workers":
        return self


class Team(Workers):
    """The processes of a `torch.distributed` group."""

    is_alone = False

    def __init__(self, device: torch.device) -> None:
        super().__init__(device)
        self.rank, self.count = dist.get_rank(), dist.get_world_size()

    def share(self, facts: Ints) -> Ints:
        each = -(-len(facts) // self.count)
        return facts[(np.arange(each) * self.count + self.rank) % len(facts)]

    def fetch(self, table: Tensor, rows: Tensor) -> tuple[Tensor, SendBack]:
        keepers, order = (rows % self.count).sort(stable=True)
        asked = keepers.bincount(minlength=self.count)
        once_each = [1] * self.count
        mine, theirs = asked.tolist(), _exchange(asked, once_each, once_each).tolist()
        kept = _exchange(rows[order] // self.count, mine, theirs)
        vectors = _exchange(table.index_select(0, kept), theirs, mine)

        def send_back(gradients: Tensor) -> tuple[Tensor, Tensor]:
            return kept, _exchange(gradients[order], mine, theirs)

        return torch.empty_like(vectors).index_copy_(0, order, vectors), send_back

    def add_up(self, tensors: Sequence[Tensor]) -> Sequence[Tensor]:
        flat = torch.cat([tensor.flatten() for tensor in tensors])
        with _reported():
            dist.all_reduce(flat)
        parts = flat.split([tensor.numel() for tensor in tensors])
        return [part.view_as(tensor) for part, tensor in zip(parts, tensors, strict=True)]

    def gather(self, value: float) -> list[float]:
        values = torch.zeros(self.count, dtype=torch.float64, device=self.device)
        values[self.rank] = value
        return self.add_up([values])[0].tolist()

    def whole(self, backend: Backend, rows: int) -> Backend:
        with _reported():
            if self.rank:
                dist.send(backend.entities, 0)
                return backend
            table = torch.empty(rows, backend.dim)  # In main memory, which is larger than a GPU's.
            table[self.kept_rows] = backend.entities
            for rank in range(1, self.count):
                part = backend.entities.new_empty(table[rank :: self.count].shape)
                dist.recv(part, rank)
                table[rank :: self.count] = part
        backend.cpu().entities = table
        return backend


@contextmanager
def joined(device: torch.device) -> Iterator[Team]:
    """Meet the other processes that `torchrun` started: over NCCL on GPUs, else over gloo."""
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        if device.index >= torch.cuda.device_count():
            raise KgError("there are more workers than GPUs; start fewer, or give --device cpu")
        torch.cuda.set_device(device)
    dist.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=PATIENCE)
    yield Team(device)
    dist.destroy_process_group()


def _exchange(tensor: Tensor, sent: list[int], received: list[int]) -> Tensor:
    """Send `sent[w]` consecutive rows to each worker `w`, and take `received[w]` from it."""
    result = tensor.new_empty(sum(received), *tensor.shape[1:])
    with _reported():
        dist.all_to_all_single(result, tensor, received, sent)
    return result


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise KgError(
            "lost touch with another worker; to go on, run the same command with --resume"
        ) from error
