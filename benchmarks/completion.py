"""Hide true facts, complete the rest with default settings, and count how many guesses are right.

    python benchmarks/completion.py DATA [--graphs umls aifb] [--seed N]

DATA holds `benchmarks/<set>/` and `rdf/<graph>/`. A set's valid and test files are hidden. An RDF
graph hides a random tenth of its facts, and so does the train file of FB15k-237, whose valid and
test files were filtered. A guess is right if it is hidden or follows from the whole graph.
`--seed` picks the random tenth.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

import kgcomplete
from kgcomplete.formats.reading import read_facts, read_graph
from kgcomplete.graph.arrays import Bools, Floats, Ints
from kgcomplete.graph.results import Findings, Origin
from kgcomplete.graph.source import Graph
from kgcomplete.graph.triples import TripleSet, unique_triples
from kgcomplete.inference.classification import ratings, thresholds
from kgcomplete.logic.ontology import Ontology
from kgcomplete.settings import DEFAULT_MIN_CONFIDENCE

SPLIT_SETS = ("fb122", "codex-s", "umls")
GRAPHS = (*SPLIT_SETS, "fb15k-237", "aifb", "dbpedia15k")
TOP = 1000
SMALLEST_BAND = 100


def hide(data: Path, name: str, seed: int, stated_file: Path) -> Graph:
    """Write what the model may see, and return the whole graph."""
    folder = data / "benchmarks" / name
    if name in SPLIT_SETS:
        whole = read_graph([folder / f"{part}.tsv.gz" for part in ("train", "valid", "test")]).graph
        stated = read_facts(folder / "train.tsv.gz", whole).triples
    else:
        whole = read_graph(
            [folder / "train.tsv.gz" if folder.is_dir() else data / "rdf" / name]
        ).graph
        facts = np.flatnonzero(Ontology(whole).is_fact(whole.triples))
        hidden = np.random.default_rng(seed).permutation(facts)[: len(facts) // 10]
        stated = np.delete(whole.triples, hidden, axis=0)
    kgcomplete.Facts(whole, Findings.of(stated, Origin.STATED)).write(stated_file)
    return whole


def in_terms_of(model: kgcomplete.Model, whole: Graph, triples: Ints) -> TripleSet:
    """Those of the whole graph's triples that the model has names for."""
    ids = model.graph.vocabulary.ids(whole.vocabulary.terms)
    return TripleSet(unique_triples(ids[triples][(ids[triples] >= 0).all(axis=1)]))


def accuracy(model: kgcomplete.Model, folder: Path) -> float:
    """On test triples and their verified negatives, with thresholds from the validation ones."""

    def labelled(part: str) -> tuple[Floats, Ints, Bools]:
        files = (folder / f"{part}.tsv.gz", folder / f"{part}_negatives.tsv.gz")
        true, false = (read_facts(file, model.graph).triples for file in files)
        triples = np.concatenate([true, false])
        return ratings(model.predictor, triples), triples[:, 1], np.arange(len(triples)) < len(true)

    values, relations, is_true = labelled("test")
    return float(np.mean((values > thresholds(*labelled("valid"), relations)) == is_true))


def measure(data: Path, name: str, seed: int) -> None:
    """Print one graph's figures."""
    with tempfile.TemporaryDirectory() as folder:
        whole = hide(data, name, seed, Path(folder, "stated.nt"))
        model = kgcomplete.fit(Path(folder, "stated.nt"))
    hidden = in_terms_of(model, whole, whole.triples)
    true = in_terms_of(model, whole, Ontology(whole).close(whole.triples).triples)

    def predict(**options: float) -> Findings:
        found = model.complete(new_only=True, with_rules=False, **options).findings
        return found[found.origin == Origin.PREDICTED]

    started = time.monotonic()
    default = predict(min_confidence=DEFAULT_MIN_CONFIDENCE)
    seconds = time.monotonic() - started
    completed = unique_triples(model.closed, default.triples)
    before, after = (len(model.ontology.violations(g)) for g in (model.closed, completed))
    print(f"{name}: fit {model.summary.seconds:.0f} s, complete {seconds:.1f} s")
    print(f"  violations: {before:,} before, {after:,} after")
    print(f"  default: {len(default):,} predicted, {true.contains(default.triples).sum():,} right,")
    print(f"           {hidden.contains(default.triples).sum():,} hidden facts recovered")
    print(f"  best {TOP:,}: {true.contains(predict(top=TOP).triples[:TOP]).mean():.3f} right")
    if (data / "benchmarks" / name / "test_negatives.tsv.gz").exists():
        print(f"  accuracy: {accuracy(model, data / 'benchmarks' / name):.3f}")
    found = predict(min_confidence=0.5)
    for band in range(5, 10):
        rows = found[(found.confidence * 10).astype(int) == band]
        if len(rows) >= SMALLEST_BAND:
            sure, right = rows.confidence.mean(), true.contains(rows.triples).mean()
            print(f"  band 0.{band}: {len(rows):,} at confidence {sure:.2f}, right {right:.2f}")


def main() -> None:
    """Measure each graph in turn."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--graphs", nargs="+", default=GRAPHS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for name in arguments.graphs:
        measure(arguments.data, name, arguments.seed)


if __name__ == "__main__":
    main()
