"""Kills `fit` and `complete` at random moments, and checks what they leave behind.

    python benchmarks/kills.py [KILLS]

Each run is a fork of this process, so no kill is spent on importing torch. Writing takes
milliseconds, so every other kill is timed from the moment that a file starts to change.
"""

import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"  # A fork has no threads.

import kgcomplete.api.learning  # noqa: F401
from kgcomplete.cli.app import run
from kgcomplete.store import checkpoints

FIT = ["--backend", "simple+", "--dim", "8", "--epochs", "1"]
COMPLETE = ["complete", "--top", "5", "--out"]
WRITE_SECONDS = 0.01


def start(*arguments: str) -> int:
    if process := os.fork():
        return process
    sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    try:
        run(arguments)
    except SystemExit as end:
        os._exit(int(end.code or 0))
    os._exit(1)


def finish(*arguments: str) -> float:
    started = time.monotonic()
    assert os.waitpid(start(*arguments), 0)[1] == 0, arguments
    return time.monotonic() - started


def completed(model: str) -> bytes:
    finish(*COMPLETE, "check.ttl", "--model", model)
    return Path("check.ttl").read_bytes()


def await_change(folder: str, deadline: float) -> None:
    def state() -> set[tuple[str, int]]:
        files = (file for file in os.scandir(folder) if "checkpoint" not in file.name)
        return {(file.name, file.stat().st_mtime_ns) for file in files if "lock" not in file.name}

    with suppress(FileNotFoundError):
        before = state()
        while state() == before and time.monotonic() < deadline:
            time.sleep(0.0002)


def main(kills: int) -> None:
    chance, seconds, ages = random.Random(0), {}, {}
    checkpoints.MIN_INTERVAL = 0  # So that a short fit writes checkpoints too.
    for age in ("old", "new"):
        edges = (f'e{n}\tnext\te{n + 1}\ne{n}\tlabel\t"{age * 999}{n}"@en\n' for n in range(300))
        Path(f"{age}.tsv").write_text("".join(edges))
        seconds["fit"] = finish("fit", f"{age}.tsv", *FIT, "--model", age)
        seconds["complete"] = finish(*COMPLETE, f"{age}.ttl", "--model", age)
        ages[Path(f"{age}.ttl").read_bytes()] = age
    commands = {
        "fit": ["fit", "new.tsv", *FIT, "--model", "target"],
        "complete": [*COMPLETE, "target/out.ttl", "--model", "new"],
    }
    outcomes: Counter[tuple[str, str, str]] = Counter()
    while (done := outcomes.total()) < kills:
        command = chance.choice(list(commands))
        shutil.rmtree("target", ignore_errors=True)
        shutil.copytree("old", "target")
        shutil.copy("old.ttl", "target/out.ttl")
        process = start(*commands[command])
        if done % 2:
            await_change("target", time.monotonic() + 5 * seconds[command])
        time.sleep(chance.uniform(0, WRITE_SECONDS if done % 2 else seconds[command]))
        os.kill(process, signal.SIGKILL)
        if os.WIFSIGNALED(os.waitpid(process, 0)[1]):
            left = completed("target") if command == "fit" else Path("target/out.ttl").read_bytes()
            moment = "while writing" if any(Path("target").glob(".*.part")) else "at another time"
            outcomes[command, moment, ages.get(left, "BROKEN")] += 1
    for (command, moment, age), count in sorted(outcomes.items()):
        print(f"{count:4} kills of {command} {moment}: {age}")
    sys.exit(any(age == "BROKEN" for _, _, age in outcomes))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(int(sys.argv[1]) if sys.argv[1:] else 100)
