"""The tables and figures of the TransINT and SimplE+ papers, from `--recipe paper`.

    pip install ".[bench]"
    python benchmarks/papers.py DATA [PART...] [--work FOLDER] [--device cuda]
        [--epochs N] [--dim N]

DATA holds `benchmarks/<set>/`. FOLDER gets the figures, and keeps the models for a second run.
Every ranking is by the embedding alone.
"""

import argparse
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import torch
from mining import Triple, read_set

import kgcomplete
from kgcomplete.backends import SimplePlus
from kgcomplete.graph.edges import forward_edges
from kgcomplete.training.losses import logistic_loss
from kgcomplete.training.recipes import paper_recipe
from kgcomplete.training.trainer import Trainer

FALSE_PER_END = 5
TABLE_3 = (
    "/people/person/place_of_birth",
    "/people/person/nationality",
    "/people/person/places_lived./people/place_lived/location",
    "/people/cause_of_death/people",
    "/sports/sports_team/colors",
)
SHARES = (0.2, 0.4, 0.6, 0.8, 1.0)
LOSS_EPOCHS = 50


@dataclass
class Bench:
    """Where the data is, and where results go."""

    data: Path
    work: Path
    settings: kgcomplete.Settings

    def fitted(
        self, label: str, name: str, rules: bool, facts: Sequence[Triple] = (), **settings: Any
    ) -> kgcomplete.Model:
        """A model of a set's train file, or of `facts` in its place."""
        folder = self.data / name
        path = self.work / f"{label}-epochs-{self.settings.epochs}-dim-{self.settings.dim}"
        if (path / "model.safetensors").exists():
            return kgcomplete.load(path)
        valid = folder / "valid.tsv.gz"
        return kgcomplete.fit(
            facts or folder / "train.tsv.gz",
            rules=[folder / "rules.txt"] if rules else [],
            valid=valid if valid.exists() else None,
            model=path,
            settings=replace(self.settings, **settings),
        )

    def ranking(self, label: str, model: kgcomplete.Model, name: str) -> dict[str, Any]:
        """Print and return the figures on a set's test file."""
        folder = self.data / name
        known = read_set(folder, ("train", "valid"))
        figures = model.evaluate(folder / "test.tsv.gz", [known], embedding_only=True)
        columns = ("mrr", "median_rank", "hits@1", "hits@3", "hits@10")
        for kind, row in ("filtered", figures), ("raw", figures["raw"]):
            print(f"{label}, {kind}:", ", ".join(f"{key} {row[key]:.3f}" for key in columns))
        [curve] = model.summary.validation.curves.values()
        print(f"  fitted in {model.summary.seconds:.0f} s, {curve[-1][0]:,} steps", flush=True)
        return figures

    def save(self, name: str, **labels: str) -> None:
        """Write the current figure."""
        plt.gca().set(**labels)
        plt.gcf().set(size_inches=(5, 3.2), layout_engine="constrained")
        with plt.rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}):
            plt.savefig(self.work / f"{name}.svg", metadata={"Date": None, "Creator": None})
        plt.close()


def transint_model(bench: Bench, grounding: bool) -> kgcomplete.Model:
    label = "transint-G" if grounding else "transint-NG"
    return bench.fitted(label, "fb122", True, backend="transint", grounding=grounding)


def transint(bench: Bench) -> None:
    """TransINT's Tables 1 and 2."""
    folder = bench.data / "fb122"
    test, false = read_set(folder, ["test"]), false_triples(folder)
    for grounding in (True, False):
        label, model = "TransINT " + ("G" if grounding else "NG"), transint_model(bench, grounding)
        bench.ranking(label, model, "fb122")
        figures = model.evaluate(test, negatives=false, embedding_only=True)
        print(f"{label}: MAP {figures['map']:.3f}", flush=True)


def false_triples(folder: Path) -> list[Triple]:
    """Up to five with another head and five with another tail, for each test triple.

    The other entity has been seen in that place of that relation, and the result is in no file.
    """
    true, random = read_set(folder, ("train", "valid", "test")), np.random.default_rng(0)
    seen = defaultdict(set)
    for triple in true:
        for place in (0, 2):
            seen[triple[1], place].add(triple[place])
    pools, known, false = {key: sorted(names) for key, names in seen.items()}, set(true), []
    for head, relation, tail in read_set(folder, ["test"]):
        for place in (0, 2):
            pool = pools[relation, place]
            drawn = random.choice(len(pool), min(len(pool), 20 * FALSE_PER_END), replace=False)
            others = (
                (head, relation, pool[i]) if place else (pool[i], relation, tail) for i in drawn
            )
            false += [triple for triple in others if triple not in known][:FALSE_PER_END]
    return false


@torch.no_grad()
def angles(bench: Bench) -> None:
    """TransINT's Table 3 and its distribution of angles, by the paper's own definitions."""
    model = transint_model(bench, grounding=True)
    learned = model.predictor.learned
    backend, edges = learned.backend, torch.as_tensor(forward_edges(learned.facts))
    names = [model.names.full(term) for term in learned.numbering.relations]
    flats = [backend.ask(backend.entities[:1], torch.tensor([2 * r])) for r in range(len(names))]
    bases = [flat.basis[flat.is_own[0] > 0] for flat in flats]
    cosines = [[torch.linalg.matrix_norm(a @ b.T, 2) for b in bases] for a in bases]
    angle = np.degrees(np.arccos(np.clip(cosines, 0, 1)))

    def distance(source: int, target: int) -> float:
        moved = edges[edges[:, 1] == 2 * source].index_fill(1, torch.tensor(1), 2 * target)
        return float((-backend.score(moved)).clamp(min=0).sqrt().mean())

    first, *others = map(names.index, TABLE_3)
    for other in others:
        ratio = distance(first, other) / distance(other, first)
        print(f"{names[other]}: angle {angle[first, other]:.1f}, imb {(ratio + 1 / ratio) / 2:.2f}")
    pairs = angle[np.triu_indices(len(names), 1)]
    print(f"mean {pairs.mean():.1f}, median {np.median(pairs):.1f}")
    print(f"below 50 degrees: {np.mean(pairs < 50):.1%}")
    plt.hist(pairs, bins=np.arange(0, 92, 2), log=True)
    bench.save("papers-angles", xlabel="angle in degrees", ylabel="pairs of relations")


def benchmark(name: str, non_negativity: str) -> Callable[[Bench], None]:
    """A row of SimplE+'s Tables 1 and 4."""

    def part(bench: Bench) -> None:
        label = f"{name}-{non_negativity}"
        model = bench.fitted(label, name, False, backend="simple+", non_negativity=non_negativity)
        bench.ranking(label, model, name)

    return part


def implied(bench: Bench, name: str, facts: Sequence[Triple]) -> dict[Triple, set[Triple]]:
    """For each fact, itself and all that follows from it by the set's rules."""
    rules = [bench.data / name / "rules.txt"]
    brief = kgcomplete.Settings("simple+", dim=4, epochs=1)
    model = kgcomplete.fit(bench.data / name / "train.tsv.gz", rules=rules, settings=brief)
    learned = model.predictor.learned
    relations = [model.names.full(term) for term in learned.numbering.relations]
    above = {r: learned.backend.order[[2 * i]].indices for i, r in enumerate(relations)}
    return {
        (h, r, t): {
            (t, relations[s // 2], h) if s % 2 else (h, relations[s // 2], t) for s in above[r]
        }
        for h, r, t in facts
    }


def logic_hits(bench: Bench, name: str, consequences: list[set[Triple]]) -> float:
    """The share of the test triples that are among the consequences."""
    known = set().union(*consequences)
    return float(np.mean([triple in known for triple in read_set(bench.data / name, ["test"])]))


def sparse(bench: Bench) -> None:
    """SimplE+'s Table 5: no training triple is left that the rules give from another."""
    for name in ("nell-sport", "nell-location"):
        follows = implied(bench, name, read_set(bench.data / name))
        redundant = {
            other
            for fact, others in follows.items()
            for other in others & follows.keys()
            if fact not in follows[other] or fact < other  # Of two equivalent facts, one stays.
        }
        facts = sorted(follows.keys() - redundant)
        hits = logic_hits(bench, name, list(follows.values()))
        print(
            f"{name}: {len(facts)} of {len(follows)} triples stay; logic alone, hits@1 {hits:.3f}"
        )
        for rules in (False, True):
            label = f"{name}-{'with' if rules else 'without'}-rules"
            bench.ranking(label, bench.fitted(label, name, rules, facts, backend="simple+"), name)


def shares(bench: Bench) -> None:
    """SimplE+'s Figure 1: hits@1 on Sport against the share of the train file that is used."""
    name, curves = "nell-sport", defaultdict(list)
    follows = implied(bench, name, everything := read_set(bench.data / name))
    order = np.random.default_rng(0).permutation(len(everything))
    for share in SHARES:
        facts = [everything[i] for i in order[: round(share * len(order))]]
        curves["logic alone"].append(logic_hits(bench, name, [follows[fact] for fact in facts]))
        for rules in (False, True):
            label = f"{'with' if rules else 'without'} rules"
            model = bench.fitted(f"sport-{share}-{rules}", name, rules, facts, backend="simple+")
            curves[label].append(bench.ranking(f"{share:.0%} {label}", model, name)["hits@1"])
    for label, curve in curves.items():
        plt.plot([100 * share for share in SHARES], curve, marker="o", label=label)
        print(f"{label}, hits@1:", *(f"{hits:.3f}" for hits in curve))
    plt.legend()
    bench.save("papers-shares", xlabel="% of the training triples", ylabel="filtered hits@1")


def losses(bench: Bench) -> None:
    """SimplE+'s Figure 2: the loss on Sport after each epoch, from the same start."""
    name, everything = "nell-sport", read_set(bench.data / "nell-sport")
    for rules in (False, True):
        model = bench.fitted(f"sport-1.0-{rules}", name, rules, everything, backend="simple+")
        label, learned = f"{'with' if rules else 'without'} rules", model.predictor.learned
        stated = learned.numbering.encode_known(model.graph.triples)
        backend = learned.backend.resized(len(learned.backend.entities), learned.backend.order)
        recipe, curve = paper_recipe(SimplePlus.name, len(stated)), []
        trainer = Trainer(backend, recipe, torch.device("cpu"), seed=0)
        trainer.use(stated, learned.facts)
        true, rivals = trainer.objective.epoch(torch.Generator().manual_seed(1 << 20))
        false = torch.cat([true[..., :2], rivals[..., None]], dim=2)
        for _ in range(LOSS_EPOCHS):
            trainer.train_for(trainer.steps_per_epoch, math.inf)
            scores = [trainer.snapshot().score(edges.flatten(0, 1)) for edges in (true, false)]
            curve.append(float(logistic_loss(*scores)) / (2 * len(scores[0])))
        print(label, *(f"epoch {n}: {curve[n - 1]:.3f}" for n in (1, 10, LOSS_EPOCHS)), sep=", ")
        plt.plot(range(1, LOSS_EPOCHS + 1), curve, label=label)
    plt.legend()
    bench.save("papers-losses", xlabel="epoch", ylabel="mean logistic loss")


PARTS = {
    "transint": transint,
    "angles": angles,
    "wn18": benchmark("wn18", "relu"),
    "wn18-exp": benchmark("wn18", "exp"),
    "wn18-logistic": benchmark("wn18", "logistic"),
    "fb15k": benchmark("fb15k", "relu"),
    "sparse": sparse,
    "shares": shares,
    "losses": losses,
}


def main() -> None:
    """Run the parts that are named, or all of them."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--work", type=Path, default=Path("papers"))
    parser.add_argument("--device", default="auto")
    parser.add_argument("--epochs", type=int, help="in place of stopping on validation")
    parser.add_argument("--dim", type=int, help="in place of the recipe's")
    arguments = parser.parse_args()
    settings = kgcomplete.Settings(
        recipe="paper", device=arguments.device, epochs=arguments.epochs, dim=arguments.dim
    )
    arguments.work.mkdir(exist_ok=True)
    for part in arguments.parts or PARTS:
        PARTS[part](Bench(arguments.data / "benchmarks", arguments.work, settings))


if __name__ == "__main__":
    main()
