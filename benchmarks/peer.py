"""Filtered MRR against wall-clock time, for PyKEEN and then kgcomplete on the same cores.

    pip install ".[bench]"
    python benchmarks/peer.py DATA fb122 codex-s [--minutes 15] [--work FOLDER]

DATA holds `benchmarks/<set>/`. No rules are given. PyKEEN's time is its training loop alone: no
import, reading or evaluation. Ours is the whole `fit` process, given `--valid` and `--time-limit`.
The ratio is the time PyKEEN needed for its best MRR over that of our first fit to match it.
FOLDER gets the plot, and keeps PyKEEN's curves so that a second run can skip them.
"""

import argparse
import json
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
from pykeen_runs import PARTS, SET_UPS, Curve, peer_curve
from ranking import run

MODES = {"kgcomplete": [], "kgcomplete, embedding only": ["--embedding-only"]}
# Our time limits are these shares of PyKEEN's time. The first is the aim.
SHARES = (1 / 10, 1 / 20, 1 / 40, 1 / 80)
LONGER_SHARES = (1 / 5, 1 / 2.5)
SHORTEST_LIMIT = 4.0


def peer_curves(folder: Path, names: list[str], seconds: float, kept: Path) -> dict[str, Curve]:
    """Each set-up's curve, from an earlier run if there is one."""
    curves = json.loads(kept.read_text()) if kept.exists() else {}
    for name in names:
        if name not in curves:
            print(f"{folder.name}, PyKEEN {name}", flush=True)
            curves[name] = peer_curve(folder, SET_UPS[name], seconds)
            kept.write_text(json.dumps(curves))
    return {f"PyKEEN {name}": curve for name, curve in curves.items()}


def own_point(folder: Path, limit: float) -> tuple[float, list[float]]:
    """The seconds of one fit, and its MRR in each mode."""
    train, valid, test = (folder / f"{part}.tsv.gz" for part in PARTS)
    with tempfile.TemporaryDirectory() as scratch:
        model = ["--model", Path(scratch, "model")]
        seconds = run("fit", train, "--valid", valid, "--time-limit", f"{limit:.1f}", *model)[1]
        evaluate = ["evaluate", test, "--filter", valid, "--json", *model]
        mrrs = [json.loads(run(*evaluate, *mode)[0])["mrr"] for mode in MODES.values()]
    print(f"  {seconds:.1f} s: {mrrs[0]:.3f}, embedding only {mrrs[1]:.3f}", flush=True)
    return seconds, mrrs


def own_curves(folder: Path, goal: float, needed: float) -> dict[str, Curve]:
    """Fit with less time while that reaches the goal, and with more until the embedding does."""
    points = []
    for share in SHARES:
        # Starting and ending the process lies outside the limit.
        points.append(own_point(folder, limit := max(share * needed - 1, SHORTEST_LIMIT)))
        if max(points[-1][1]) < goal or limit == SHORTEST_LIMIT:
            break
    for share in LONGER_SHARES:
        if all(max(mrrs) >= goal for mrrs in zip(*(point[1] for point in points), strict=True)):
            break
        points.append(own_point(folder, max(share * needed - 1, SHORTEST_LIMIT)))
    return {
        name: [(seconds, mrrs[mode]) for seconds, mrrs in sorted(points)]
        for mode, name in enumerate(MODES)
    }


def compare(folder: Path, names: list[str], seconds: float, work: Path) -> None:
    """Print one set's ratios, and plot its curves."""
    curves = peer_curves(folder, names, seconds, work / f"peer-{folder.name}.json")
    points = [(*point, name) for name, curve in curves.items() for point in curve]
    needed, best, winner = max(points, key=lambda point: point[1])
    print(f"{folder.name}: the best is {best:.3f}, after {needed:.0f} s of {winner}")
    ours = own_curves(folder, best, needed)
    for name, curve in ours.items():
        first = next((seconds for seconds, mrr in curve if mrr >= best), None)
        print(f"  {name}: " + (f"{needed / first:.1f} times sooner" if first else "not reached"))
    figure, axes = plt.subplots(figsize=(6, 3.6), layout="constrained")
    for name, curve in (ours | curves).items():
        axes.plot(*zip(*curve, strict=True), marker="o" if name in ours else None, label=name)
    axes.set(xscale="log", xlabel="seconds", ylabel="filtered MRR", title=folder.name)
    axes.legend(fontsize="small")
    with plt.rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}):
        figure.savefig(work / f"peer-{folder.name}.svg", metadata={"Date": None, "Creator": None})


def main() -> None:
    """Compare on each set in turn."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--minutes", type=float, default=15, help="for each PyKEEN set-up")
    parser.add_argument("--set-ups", nargs="*", choices=SET_UPS, default=list(SET_UPS))
    parser.add_argument("--work", type=Path, default=Path())
    given = parser.parse_args()
    for name in given.sets:
        compare(given.data / "benchmarks" / name, given.set_ups, 60 * given.minutes, given.work)


if __name__ == "__main__":
    main()
