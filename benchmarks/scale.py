"""Time and peak memory of every command, through the CLI and the Python API, at three sizes.

    python benchmarks/scale.py [--sizes N...] [--commands NAME...] [--interfaces cli api]

Each figure is a whole process, start-up included, on a graph from `generated.py`. Needs Linux.
With `--rdflib`, reading each graph is also timed beside rdflib. `--work` keeps graphs and models.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Each command, and the same call of the API. `update` changes the model, so it comes last.
COMMANDS = {
    "inspect": ("inspect graph.ttl", "k.inspect('graph.ttl')"),
    "fit": (
        "fit graph.ttl --epochs 1 --force",
        "k.fit('graph.ttl', model=MODEL, settings=k.Settings(epochs=1), force=True)",
    ),
    "mine-rules": ("mine-rules", "k.load(MODEL).mine_rules()"),
    "complete": ("complete --out out.ttl", "k.load(MODEL).complete().write('out.ttl')"),
    "predict": ("predict :e7 :r20 ?", "list(k.load(MODEL).predict(':e7', ':r20', '?'))"),
    "explain": ("explain :e7 :r20 :e9", "k.load(MODEL).explain(':e7', ':r20', ':e9')"),
    "score": ("score held-out.ttl", "list(k.load(MODEL).score('held-out.ttl'))"),
    "evaluate": ("evaluate held-out.ttl", "k.load(MODEL).evaluate('held-out.ttl')"),
    "export": ("export --out out.npz", "k.load(MODEL).export('out.npz')"),
    "report": ("report --out out.html", "k.load(MODEL).report('out.html')"),
    "update": ("update held-out.ttl", "k.update(remove='held-out.ttl', model=MODEL)"),
}
READERS = {
    "kgcomplete": "from kgcomplete.formats.reading import *; "
    "read_graph(['graph.ttl'], [], ReadOptions())",
    "rdflib": "import rdflib; rdflib.Graph().parse('graph.ttl')",
}


def measure(folder: Path, *arguments: str) -> tuple[float, float]:
    """The seconds and the GiB that Python takes with these arguments."""
    with tempfile.TemporaryFile("w+") as output:
        started, command = time.monotonic(), [sys.executable, *arguments]
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            output.seek(0)
            sys.exit(f"{' '.join(arguments)}: status {status}\n{output.read()[-2000:]}")
    return time.monotonic() - started, usage.ru_maxrss / 2**20


def run_size(size: int, folder: Path, given: argparse.Namespace) -> None:
    """Print one size's rows."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "held-out.ttl").exists():
        # In a process of its own, since a child's peak memory starts from its parent's.
        script = f"import generated as g; g.write_graph({size}, g.Path({str(folder)!r}))"
        measure(Path(__file__).parent, "-c", script)
    for name in given.commands:
        words, call = COMMANDS[name]
        ways = {
            "cli": ["-m", "kgcomplete", *words.split()],
            "api": ["-c", f"import kgcomplete as k; MODEL = 'kgcomplete-model'; {call}"],
        }
        for interface in given.interfaces:
            seconds, memory = measure(folder, *ways[interface])
            print(f"{size:,}\t{name}\t{interface}\t{seconds:.1f} s\t{memory:.2f} GiB", flush=True)
    if given.rdflib:
        ours, theirs = (measure(folder, "-c", script)[0] for script in READERS.values())
        print(f"{size:,}\treading\t{ours:.1f} s\trdflib {theirs:.1f} s\t{theirs / ours:.1f} times")


def main() -> None:
    """Measure each size in turn."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=[10**5, 10**6, 10**7])
    parser.add_argument("--commands", nargs="*", choices=COMMANDS, default=list(COMMANDS))
    parser.add_argument("--interfaces", nargs="+", choices=["cli", "api"], default=["cli", "api"])
    parser.add_argument("--rdflib", action="store_true")
    parser.add_argument("--work", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for size in given.sizes:
            run_size(size, Path(given.work or scratch, str(size)).absolute(), given)


if __name__ == "__main__":
    main()
