"""Measure `mine-rules`, with exact counting as the baseline.

    python benchmarks/mining.py [DATA] [--only PART...] [--backend NAME] [--work FOLDER]

DATA holds `benchmarks/<set>/` and `rdf/rico/`. Every model is a default `fit` with no rules given.
With `--work`, models are kept there and used again. The exit status is 1 if a target is missed.
"""

import argparse
import gzip
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import kgcomplete
from kgcomplete.formats.names import Names
from kgcomplete.formats.reading import read_graph
from kgcomplete.graph.results import Rule, Step
from kgcomplete.graph.source import Graph
from kgcomplete.graph.terms import owl, rdfs
from kgcomplete.logic.ontology import Ontology

Triple = tuple[str, str, str]
Implication = tuple[str, str, bool]
"""Body, head, and whether the body is read backwards."""

DATA = Path(__file__).parents[2] / "shared" / "data"
SPLITS = ("train", "valid", "test")
PROPERTY_AXIOMS = (
    rdfs("subPropertyOf"),
    *map(owl, ["inverseOf", "equivalentProperty", "propertyChainAxiom"]),
    *map(owl, ["SymmetricProperty", "TransitiveProperty"]),
)
WN18_SYMMETRIES = ("_derivationally_related_form", "_verb_group", "_similar_to")


def read_set(folder: Path, splits: Sequence[str] = ("train",)) -> list[Triple]:
    """The distinct facts of those splits that a set has."""
    facts: set[Triple] = set()
    for path in filter(Path.exists, (folder / f"{split}.tsv.gz" for split in splits)):
        rows = gzip.decompress(path.read_bytes()).decode().splitlines()
        facts.update((h, r, t) for h, r, t in (row.split("\t") for row in rows))
    return sorted(facts)


def read_rdf(folder: Path) -> Graph:
    """A published graph. The one file left out is not valid Turtle."""
    files = [path for path in sorted(folder.rglob("*.*")) if path.is_file()]
    return read_graph([f for f in files if f.name not in ("SOURCE.txt", "metadata.ttl")]).graph


def named_facts(graph: Graph) -> list[Triple]:
    """A graph's facts, without its axioms and literals."""
    name, facts = Names(graph).full, graph.triples[Ontology(graph).is_fact(graph.triples)]
    return [(name(s), name(p), name(o)) for s, p, o in facts.tolist()]


def thinned(facts: list[Triple], seed: int = 0) -> list[Triple]:
    """One random fact for each unordered pair of entities."""
    shuffled = random.Random(seed).sample(facts, len(facts))
    return list({frozenset(fact[::2]): fact for fact in shuffled}.values())


def shared_pairs(facts: list[Triple]) -> dict[Implication, tuple[int, int]]:
    """Support and body size of every implication that has any support."""
    relations = defaultdict(list)
    for head, relation, tail in facts:
        relations[head, tail].append(relation)
    sizes, support = Counter(fact[1] for fact in facts), Counter[Implication]()
    for head, body, tail in facts:
        support.update((body, other, False) for other in relations[head, tail] if other != body)
        support.update((body, other, True) for other in relations.get((tail, head), ()))
    return {rule: (count, sizes[rule[0]]) for rule, count in support.items()}


def holding(facts: list[Triple]) -> set[Implication]:
    """The implications with a confidence of 0.9 or more and a support of 10 or more."""
    counts = shared_pairs(facts).items()
    return {rule for rule, (support, size) in counts if support >= max(10, 0.9 * size)}


def by_counting(facts: list[Triple]) -> list[Implication]:
    """The baseline: confidence, smoothed so that tiny relations do not lead."""
    counts = shared_pairs(facts)
    return sorted(counts, key=lambda rule: -counts[rule][0] / (counts[rule][1] + 3))


def implications(rows: Iterable[dict[str, Any]]) -> list[Implication]:
    """The rows that are not chains."""
    return [(r["body"], r["head"], r["inverse"]) for r in rows if r["kind"] != "chain"]


def average_precision(ranking: Sequence[Implication], truth: set[Implication]) -> float:
    """A true rule that is not ranked counts as 0."""
    places = np.flatnonzero([rule in truth for rule in ranking]) + 1
    return float((np.arange(1, len(places) + 1) / places).sum() / len(truth))


def either_way(rule: Implication) -> frozenset[str]:
    """What the two directions of an inverse have in common."""
    return frozenset(rule[:2])


@dataclass
class Bench:
    """Fits models, and keeps count of the targets missed."""

    data: Path
    work: Path
    backend: str | None
    missed: int = 0

    def fitted(self, name: str, graph: Path, *options: str | Path) -> kgcomplete.Model:
        """The model of that name, fitted unless it is there already."""
        if not (self.work / name).exists():
            backend = ["--backend", self.backend] if self.backend else []
            self.run("fit", graph, "--model", self.work / name, *backend, *options)
        model = kgcomplete.load(self.work / name)
        print(f"{name}: {model.summary.validation and model.summary.validation.backend}")
        return model

    def fitted_set(self, name: str, *options: str) -> kgcomplete.Model:
        """The model of a benchmark's training facts."""
        return self.fitted(name, self.data / "benchmarks" / name / "train.tsv.gz", *options)

    def run(self, *arguments: str | Path) -> tuple[float, float]:
        """Run a command. Returns its seconds and its peak memory in GiB."""
        started = time.monotonic()
        command = [sys.executable, "-m", "kgcomplete", *map(str, arguments)]
        with tempfile.TemporaryFile("w+") as log:
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                log.seek(0)
                sys.exit(log.read())
        unit = 1 if sys.platform == "darwin" else 1024
        return time.monotonic() - started, usage.ru_maxrss * unit / 2**30

    def report(self, what: str, figure: float, least: float = 0, most: float = np.inf) -> None:
        """Print a figure, with its target if it has one."""
        is_met = least <= figure <= most
        target = f"at least {least:g}" if least else f"at most {most:g}" if most < np.inf else ""
        self.missed += not is_met
        shown = f"{figure:.3f}" if isinstance(figure, float) else figure
        print(
            f"  {what:<58}{shown:>8}  {target}{'' if is_met else '  MISSED'}".rstrip(), flush=True
        )

    def write(self, name: str, lines: Iterable[str]) -> Path:
        """A file in the work folder."""
        (path := self.work / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return path


def fb122(bench: Bench) -> None:
    """Rank the implications that hold in all three splits."""
    folder, model = bench.data / "benchmarks/fb122", bench.fitted_set("fb122")
    truth = holding(read_set(folder, SPLITS))
    for what, sort, least in ("default order", None, 0.95), ("angle alone", "angle", 0.9):
        ranking = implications(model.mine_rules(everything=True, sort=sort))
        bench.report(f"average precision, {what}", average_precision(ranking, truth), least)
    baseline = average_precision(by_counting(read_set(folder)), truth)
    bench.report("average precision, counting", baseline)


def thin(bench: Bench) -> None:
    """The same, where no two facts share a pair; for three random choices of the facts kept."""
    folder = bench.data / "benchmarks/fb122"
    truth = holding(read_set(folder, SPLITS))
    for seed in range(3):
        facts = thinned(read_set(folder), seed)
        model = bench.fitted(f"fb122-thin{seed}", bench.write("thin.tsv", map("\t".join, facts)))
        ranking = implications(model.mine_rules(everything=True))
        bench.report("average precision, default order", average_precision(ranking, truth), 0.85)
        bench.report("average precision, counting", average_precision(by_counting(facts), truth))
        listed = implications(model.mine_rules())
        bench.report(f"of the {len(listed)} listed, true", len(truth.intersection(listed)))


def wn18(bench: Bench) -> None:
    """The top ten should be its seven inverse pairs and three symmetries."""
    model = bench.fitted_set("wn18")
    folder = bench.data / "benchmarks/wn18"
    graph = read_graph([folder / "train.tsv.gz"], [folder / "rules.txt"]).graph
    name, rules = Names(graph).full, Ontology(graph).axioms.rules
    wanted = {frozenset([name(rule.head), name(rule.body[0].relation)]) for rule in rules}
    wanted |= {frozenset([relation]) for relation in WN18_SYMMETRIES}
    top = [row for row in model.mine_rules(top=10) if row["kind"] in ("inverse", "symmetric")]
    bench.report(
        "wanted rules in the top 10", len(wanted & {*map(either_way, implications(top))}), 10
    )


def rico(bench: Bench) -> None:
    """Remove the property axioms, and see which come back."""
    graph = read_rdf(bench.data / "rdf/rico")
    terms, triples, name = graph.vocabulary, graph.triples, Names(graph).full
    kept = triples[~np.isin(triples[:, 1:], terms.ids(PROPERTY_AXIOMS)).any(axis=1)]
    lines = (f"{terms[s]} {terms[p]} {terms[o]} ." for s, p, o in kept.tolist())
    model, facts = bench.fitted("rico", bench.write("rico.nt", lines)), named_facts(graph)
    sizes = Counter(fact[1] for fact in facts)

    def declared(predicate: str) -> list[tuple[str, str]]:
        stated = triples[triples[:, 1] == terms.id(predicate)].tolist()
        pairs = [(name(s), name(o)) for s, _, o in stated]
        return [pair for pair in pairs if min(sizes[pair[0]], sizes[pair[1]]) >= 10]

    inverses = set(map(frozenset, declared(owl("inverseOf"))))
    listed = set(map(either_way, implications(model.mine_rules(kinds=["inverse", "symmetric"]))))
    counts = shared_pairs(facts).items()
    counted = {either_way(r) for r, (support, size) in counts if r[2] and support >= 2 / 3 * size}
    bench.report(f"of {len(inverses)} inverses, listed as such", len(inverses & listed))
    listed = {either_way(rule) for rule in implications(model.mine_rules()) if rule[2]}
    bench.report("  listed, in one direction or both", len(inverses & listed))
    bench.report("  by counting, in one direction or both", len(inverses & counted))

    below = {(child, parent, False) for child, parent in declared(rdfs("subPropertyOf"))}
    top = implications(model.mine_rules(50, ["implies"], everything=True))
    what = f"of {len(below)} sub-properties, in the top 50 implications"
    bench.report(what, len(below.intersection(top)), 5)
    bench.report(
        "  in the default listing", len(below.intersection(implications(model.mine_rules())))
    )
    bench.report("  by counting, at any place", len(below.intersection(by_counting(facts))))

    ontology, ids = Ontology(graph), {name(term): term for term in set(triples[:, 1].tolist())}
    rules = (Rule(ids[head], (Step(ids[body], inverted),)) for body, head, inverted in top)
    bench.report(
        "of those 50, following from the removed axioms", sum(map(ontology.entails_rule, rules))
    )


def chains(bench: Bench) -> None:
    """FB122's nine chains: six hold at 0.7 or more, and three at about 0.1."""
    train, mined = bench.data / "benchmarks/fb122/train.tsv.gz", _mined_rules(bench)
    graph, given = read_graph([train], [mined]).graph, _with_given_rules(bench)
    listed = Ontology(graph)

    def follows(rule: Rule) -> bool:
        terms = [rule.head, *(step.relation for step in rule.body)]
        head, *body = graph.vocabulary.ids(given.graph.vocabulary[t] for t in terms).tolist()
        steps = (Step(r, step.inverted) for r, step in zip(body, rule.body, strict=True))
        return listed.entails_rule(Rule(head, tuple(steps)))

    audit = given.mine_rules(declared=True).rules
    strong = [row for row in audit if row.kind == "chain" and row.confidence > 0.5]
    weak = [row for row in audit if row.kind == "chain" and row.confidence <= 0.5]
    what = "chains, listed or following"
    bench.report(f"of {len(strong)} strong {what}", sum(follows(r.rule) for r in strong), 6)
    bench.report(f"of {len(weak)} weak {what}", sum(follows(r.rule) for r in weak), most=0)
    flagged = sum(row.doubtful for row in weak)
    bench.report("weak chains that --declared flags", flagged, 3)
    bench.report("other axioms that it flags", sum(row.doubtful for row in audit) - flagged)


def noise(bench: Bench) -> None:
    """Random edges, from sparse to dense."""
    for entities, relations, count in (2000, 20, 5000), (300, 5, 2000), (30, 8, 2000):
        pick = random.Random(0).randrange
        lines = (f"e{pick(entities)}\tr{pick(relations)}\te{pick(entities)}" for _ in range(count))
        model = bench.fitted(f"random{entities}", bench.write("random.tsv", lines))
        bench.report("rules listed", len(model.mine_rules()), most=0)


def speed(bench: Bench) -> None:
    """The whole command, from its start. How long FB15k trains has no bearing on it."""
    for name, options, limit in ("fb122", (), 5), ("fb15k", ("--time-limit", "120"), 30):
        bench.fitted_set(name, *options)
        seconds, memory = bench.run("mine-rules", "--model", bench.work / name)
        bench.report("seconds", seconds, most=limit)
        bench.report("GiB", memory, most=2)


def feedback(bench: Bench) -> None:
    """Fit FB122 again with every rule that was listed, unread."""
    folder = bench.data / "benchmarks/fb122"

    def mrr(model: kgcomplete.Model) -> float:
        filters = [folder / "valid.tsv.gz"]
        return float(model.evaluate(folder / "test.tsv.gz", filters, embedding_only=True)["mrr"])

    bench.report("MRR with no rules", mrr(bench.fitted_set("fb122")))
    bench.report("MRR with the given rules", given := mrr(_with_given_rules(bench)))
    model = bench.fitted("fb122-mined", folder / "train.tsv.gz", "--rules", _mined_rules(bench))
    bench.report("MRR with the mined rules", mrr(model), round(given - 0.02, 3))


def _with_given_rules(bench: Bench) -> kgcomplete.Model:
    folder = bench.data / "benchmarks/fb122"
    return bench.fitted("fb122-given", folder / "train.tsv.gz", "--rules", folder / "rules.txt")


def _mined_rules(bench: Bench) -> Path:
    bench.fitted_set("fb122")
    path = bench.work / "mined.ttl"
    bench.run("mine-rules", "--model", bench.work / "fb122", "--assert", "--out", path)
    return path


def main() -> int:
    """Run the parts asked for."""
    parts = {p.__name__: p for p in (fb122, thin, wn18, rico, chains, noise, speed, feedback)}
    parser = argparse.ArgumentParser(description="Measure mine-rules against exact counting.")
    parser.add_argument("data", nargs="?", type=Path, default=DATA)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--backend", choices=["transint", "simple+"])
    parser.add_argument("--work", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        bench = Bench(arguments.data, arguments.work or Path(temporary), arguments.backend)
        bench.work.mkdir(parents=True, exist_ok=True)
        for name in arguments.only:
            print(f"== {name}")
            parts[name](bench)
    return int(bench.missed > 0)


if __name__ == "__main__":
    sys.exit(main())
