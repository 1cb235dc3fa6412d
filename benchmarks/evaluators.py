"""Our evaluator beside PyKEEN's: the same MRR for the same scores, and the time that each takes.

    python benchmarks/evaluators.py DATA fb15k-237

Both models have 128 numbers for each entity. Our time is the whole `evaluate --embedding-only`
process; PyKEEN's is its evaluator alone.
"""

import argparse
import tempfile
from pathlib import Path

from pykeen_runs import PARTS, Data, SetUp, Stopwatch, make_model, train
from ranking import run

TRAINING_SECONDS = 8


def main() -> None:
    """Train each side briefly, then time its evaluation."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("set")
    arguments = parser.parse_args()
    folder = arguments.data / "benchmarks" / arguments.set
    data, set_up = Data(folder, inverses=True), SetUp(64)
    peer = make_model(data, set_up, "cpu")
    watch = Stopwatch(data.mrr, TRAINING_SECONDS, wait=False)
    train(data, peer, set_up, watch)
    theirs, peer_seconds = data.own_evaluation(peer)
    ours = watch.curve[-1][1]
    print(f"PyKEEN's evaluator: {peer_seconds:.1f} s, MRR {theirs:.5f}; ours gives {ours:.5f}")
    if abs(theirs - ours) > 1e-4:
        raise SystemExit("the evaluators disagree")

    known, valid, test = (folder / f"{part}.tsv.gz" for part in PARTS)
    for backend in ("simple+", "transint"):
        with tempfile.TemporaryDirectory() as scratch:
            model = ["--model", Path(scratch, "model")]
            brief = ["--dim", "128", "--time-limit", str(TRAINING_SECONDS)]
            run("fit", known, "--valid", valid, "--backend", backend, *brief, *model)
            seconds = run("evaluate", test, "--filter", valid, "--embedding-only", *model)[1]
        print(f"{backend}: {seconds:.1f} s, {peer_seconds / seconds:.1f} times faster")


if __name__ == "__main__":
    main()
