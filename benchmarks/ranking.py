"""Filtered MRR on public sets, through the command line.

    python benchmarks/ranking.py DATA fb122 nell-sport [--valid] [--seeds 0 1 2] [-- --dim 128]

DATA holds `benchmarks/<set>/`. Each set is fitted with its rules, if it has any, and with the
options after `--`. `--valid` hands its valid file to `fit`; it is always used as a filter.
Parts of the test file, named `test-*.tsv.gz`, are ranked too, with the whole of it as a filter.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

MODES = {"plain": [], "embedding only": ["--embedding-only"]}


def run(*arguments: str | Path) -> tuple[str, float]:
    """A command's output, and the seconds that it took."""
    started = time.monotonic()
    command = [sys.executable, "-m", "kgcomplete", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout, time.monotonic() - started


def option(name: str, path: Path) -> list[str | Path]:
    """The option, if its file exists."""
    return [name, path] if path.exists() else []


def rankings(folder: Path, model: Path, with_parts: bool) -> Iterator[tuple[str, float]]:
    """Print the figures for each test file in each mode, and give its MRR."""
    whole = folder / "test.tsv.gz"
    tests = {whole: option("--negatives", folder / "test_negatives.tsv.gz")}
    if with_parts:
        tests |= {part: ["--filter", whole] for part in sorted(folder.glob("test-*.tsv.gz"))}
    common = ["--json", "--model", model, *option("--filter", folder / "valid.tsv.gz")]
    for test, own in tests.items():
        for mode, extra in MODES.items():
            output, seconds = run("evaluate", test, *common, *own, *extra)
            figures, label = json.loads(output), f"{test.name.split('.')[0]}, {mode}"
            names = [n for n in ("mrr", "hits@1", "hits@10", "accuracy", "map") if n in figures]
            shown = ", ".join(f"{name} {figures[name]:.4f}" for name in names)
            print(f"  {label}: {shown} ({seconds:.0f} s)", flush=True)
            yield label, figures["mrr"]


def measure(folder: Path, use_valid: bool, seeds: list[str], options: list[str]) -> None:
    """Print one set's figures for each seed, and their range."""
    given = option("--rules", folder / "rules.txt")
    given += option("--valid", folder / "valid.tsv.gz") if use_valid else []
    by_label = defaultdict(list)
    for seed in seeds:
        with tempfile.TemporaryDirectory() as scratch:
            model, chosen = Path(scratch, "model"), ["--seed", seed, *options]
            seconds = run("fit", folder / "train.tsv.gz", *given, *chosen, "--model", model)[1]
            print(f"{folder.name} {' '.join(chosen)}: fit {seconds:.0f} s")
            for label, mrr in rankings(folder, model, with_parts=seed == seeds[0]):
                by_label[label].append(mrr)
    for label, mrrs in by_label.items():
        if len(mrrs) > 1:
            print(f"{folder.name}, {label}: {min(mrrs):.3f} to {max(mrrs):.3f}", flush=True)


def main() -> None:
    """Measure each set in turn."""
    own = sys.argv[: sys.argv.index("--")] if "--" in sys.argv else sys.argv
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--valid", action="store_true")
    parser.add_argument("--seeds", nargs="+", default=["0"])
    arguments = parser.parse_args(own[1:])
    for name in arguments.sets:
        folder, options = arguments.data / "benchmarks" / name, sys.argv[len(own) + 1 :]
        measure(folder, arguments.valid, arguments.seeds, options)


if __name__ == "__main__":
    main()
