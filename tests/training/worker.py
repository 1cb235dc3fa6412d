"""The command line under `torchrun`, with a checkpoint after each round and a worker that dies."""

import os
import signal
from pathlib import Path

from kgcomplete.cli import main
from kgcomplete.store import checkpoints
from kgcomplete.training.run import Run

advance = Run.advance


def watched(run, deadline):
    rank = os.environ["RANK"]
    with Path(f"worker-{rank}.log").open("a") as log:
        print(len(run.curve), len(run.trainer.live.entities), file=log)
    if rank == "1" and len(run.curve) == int(os.environ["DIES_IN_ROUND"]):
        os.kill(os.getpid(), signal.SIGKILL)
    advance(run, deadline)


if __name__ == "__main__":
    checkpoints.MIN_INTERVAL, checkpoints.OVERHEAD, Run.advance = 0, 1e9, watched
    main()
