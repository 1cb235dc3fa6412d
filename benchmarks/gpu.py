"""All the checks that need a CUDA GPU.

    pip install ".[dev,bench]"
    python benchmarks/gpu.py DATA [--peer-seconds 180]

Runs the tests of training on the GPU, measures the training step, and times kgcomplete and then
PyKEEN on FB15k, to the filtered MRR that DGL-KE publishes. Both times are training alone.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

import torch

import kgcomplete

GOAL = 0.757
EPOCHS = (20, 60, 180)
ROOT = Path(__file__).parents[1]


def own_time(folder: Path) -> None:
    """Fit for ever more epochs, until the embedding alone reaches the goal."""
    train, valid, test = (folder / f"{part}.tsv.gz" for part in ("train", "valid", "test"))
    for epochs in EPOCHS:
        began: dict[str, float] = {}

        def note(task: str, share: float | None, began: dict[str, float] = began) -> None:
            began.setdefault(task.split()[0], time.monotonic())

        settings = kgcomplete.Settings(epochs=epochs, device="cuda")
        model = kgcomplete.fit(train, valid=valid, settings=settings, progress=note)
        mrr = model.evaluate(test, [valid], embedding_only=True)["mrr"]
        print(
            f"kgcomplete, {epochs} epochs, {model.summary.validation.backend}: {mrr:.3f} after "
            f"{began['Testing'] - began['Training']:.1f} s of training "
            f"({model.summary.seconds:.0f} s for the whole fit)",
            flush=True,
        )
        if mrr >= GOAL:
            return


def peer_time(folder: Path, seconds: float) -> None:
    """PyKEEN's ComplEx with 1-N training, on the same card."""
    from pykeen_runs import SetUp, peer_curve

    curve = peer_curve(folder, SetUp(200, 0.005), seconds, "cuda")
    needed, mrr = next((p for p in curve if p[1] >= GOAL), max(curve, key=lambda p: p[1]))
    print(f"PyKEEN: {mrr:.3f} after {needed:.0f} s of training")


def main() -> None:
    """Run the checks in turn."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer-seconds", type=float, default=180)
    arguments = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit(f"torch {torch.__version__} finds no CUDA GPU here")
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}", flush=True)
    tests = subprocess.run([sys.executable, "-m", "pytest", "-q", "tests/training"], cwd=ROOT)
    subprocess.run([sys.executable, ROOT / "benchmarks/steps.py", "--device", "cuda"], check=True)
    own_time(arguments.data / "benchmarks" / "fb15k")
    peer_time(arguments.data / "benchmarks" / "fb15k", arguments.peer_seconds)
    sys.exit(tests.returncode)


if __name__ == "__main__":
    main()
