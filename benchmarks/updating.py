"""What `update` costs and what it keeps, against a full fit.

    python benchmarks/updating.py DATA fb15k-237 [--split valid] [--keep DIR] [-- FIT OPTIONS]

A random 5% of the set's entities are held back with all their training facts. One model is fitted
on everything, and another on the rest and then updated with those facts. Both rank the test
triples that name a held-back entity, and the other test triples. Times are of whole processes.
"""

import argparse
import gzip
import json
import random
import resource
import shutil
import sys
import tempfile
from pathlib import Path

from ranking import option, run

HELD_BACK = 0.05


def rows_of(path: Path) -> list[list[str]]:
    """The triples of a gzipped TSV file."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n").split("\t") for line in lines]


def divide(folder: Path, split: str, work: Path) -> None:
    """Write the training and the test triples with and without the held-back entities."""
    entities = sorted({name for row in rows_of(folder / "train.tsv.gz") for name in row[::2]})
    held = set(random.Random(0).sample(entities, round(HELD_BACK * len(entities))))
    for part, name in ("train", "train"), (split, "test"):
        rows = rows_of(folder / f"{part}.tsv.gz")
        for label, is_old in ("old", True), ("new", False):
            lines = ["\t".join(row) + "\n" for row in rows if held.isdisjoint(row[::2]) == is_old]
            (work / f"{name}-{label}.tsv").write_text("".join(lines), encoding="utf-8")
            print(f"{part}, {label} entities: {len(lines):,} triples")


def timed(*arguments: str | Path) -> list[float]:
    """The seconds of wall-clock time and of CPU time that a command takes."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    seconds = run(*arguments)[1]
    return [seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before]


def measure(folder: Path, split: str, work: Path, options: list[str]) -> None:
    """Print the times, and each model's filtered MRR."""
    divide(folder, split, work)
    given = [*option("--rules", folder / "rules.txt"), *options]
    times = {}
    for model, graph in ("before", work / "train-old.tsv"), ("full", folder / "train.tsv.gz"):
        if not (record := work / f"{model}.json").exists():
            record.write_text(json.dumps(timed("fit", graph, *given, "--model", work / model)))
        times[model] = json.loads(record.read_text())
    shutil.copytree(work / "before", work / "updated", dirs_exist_ok=True)
    times["updated"] = timed("update", work / "train-new.tsv", "--model", work / "updated")

    known = [folder / f"{part}.tsv.gz" for part in ("train", "valid", split)]
    for model, (seconds, cpu) in times.items():
        share = f"{seconds / times['full'][0]:.1%} and {cpu / times['full'][1]:.1%} of a full fit"
        print(f"{model}: {seconds:.1f} s, {cpu:.1f} s of CPU ({share})", flush=True)
        for label in ("old",) if model == "before" else ("old", "new"):
            test = ["evaluate", work / f"test-{label}.tsv", "--json", "--model", work / model]
            plain, embedding = (
                json.loads(run(*test, *extra, "--filter", *known)[0])["mrr"]
                for extra in ([], ["--embedding-only"])
            )
            print(
                f"  {label} entities: MRR {plain:.4f}, embedding only {embedding:.4f}", flush=True
            )


def main() -> None:
    """Measure one set."""
    own = sys.argv[: sys.argv.index("--")] if "--" in sys.argv else sys.argv
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("set")
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the two fits for a rerun")
    arguments = parser.parse_args(own[1:])
    folder, options = arguments.data / "benchmarks" / arguments.set, sys.argv[len(own) + 1 :]
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.keep or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        measure(folder, arguments.split, work, options)


if __name__ == "__main__":
    main()
