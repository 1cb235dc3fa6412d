"""Filtered MRR on public sets, through the command line.

    python benchmarks/ranking.py DATA fb122 nell-sport [--valid] [-- --backend transint]

DATA holds `benchmarks/<set>/`. Each set is fitted with its rules, if it has any, and with the
options after `--`. `--valid` hands its valid file to `fit`; it is always used as a filter.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path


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


def measure(folder: Path, use_valid: bool, options: list[str]) -> None:
    """Print one set's figures."""
    valid = folder / "valid.tsv.gz"
    given = option("--rules", folder / "rules.txt") + (
        option("--valid", valid) if use_valid else []
    )
    with tempfile.TemporaryDirectory() as scratch:
        model = ["--model", Path(scratch, "model")]
        seconds = run("fit", folder / "train.tsv.gz", *given, *options, *model)[1]
        print(f"{folder.name} {' '.join(options)}: fit {seconds:.0f} s")
        test = ["evaluate", folder / "test.tsv.gz", "--json", *option("--filter", valid), *model]
        test += option("--negatives", folder / "test_negatives.tsv.gz")
        for label, extra in [("plain", []), ("embedding only", ["--embedding-only"])]:
            output, seconds = run(*test, *extra)
            figures = json.loads(output)
            names = [n for n in ("mrr", "hits@1", "hits@10", "accuracy", "map") if n in figures]
            shown = ", ".join(f"{name} {figures[name]:.3f}" for name in names)
            print(f"  {label}: {shown} ({seconds:.0f} s)", flush=True)


def main() -> None:
    """Measure each set in turn."""
    own = sys.argv[: sys.argv.index("--")] if "--" in sys.argv else sys.argv
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--valid", action="store_true")
    arguments = parser.parse_args(own[1:])
    for name in arguments.sets:
        measure(arguments.data / "benchmarks" / name, arguments.valid, sys.argv[len(own) + 1 :])


if __name__ == "__main__":
    main()
