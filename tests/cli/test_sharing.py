"""`export`, and how `report` is called."""

import gzip
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from pygraphviz import AGraph

import kgcomplete
from tests.cli.running import contents, ok, refused

NAMES = ["plain", "New Harbour", "tab\there", "two\nlines", "100%", 'say "x"\\', "東京", "<b>&lt;"]


@pytest.fixture(scope="module", params=["transint", "simple+"])
def awkward(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward") / "model"
    facts = [(name, "is near", other) for name in NAMES for other in NAMES[:2]]
    facts += [(f"{name} r", "subPropertyOf", "is near") for name in NAMES]
    facts += [("is near", "subPropertyOf", "ends\\")]
    kgcomplete.fit(facts, model=folder, settings=kgcomplete.Settings(request.param, 8, 1))
    return folder


def exported(model, out, *more):
    ok("export", "--model", model, "--out", out, *more)
    return Path(out)


def test_npz_holds_the_models_vectors(awkward):
    arrays, model = np.load(exported(awkward, "v.npz")), kgcomplete.load(awkward)
    numbering, backend = model.learned.numbering, model.learned.backend
    assert [model.names.resolve(name) for name in arrays["entities"]] == list(numbering.entities)
    assert len(arrays["entities"]) == len(NAMES)
    assert arrays["relations"].tolist() == ["ends\\", "is near"]
    assert (arrays["entity_vectors"] == backend.entities[:-1].numpy()).all()
    assert (arrays["relation_vectors"] == backend.relation_vectors().detach().numpy()).all()
    assert gzip.decompress(exported(awkward, "v.npz.gz").read_bytes()) == Path("v.npz").read_bytes()


@pytest.mark.parametrize("which", ["entity", "relation"])
def test_text_formats_agree_with_npz(awkward, which):
    arrays, model = np.load(exported(awkward, "v.npz")), kgcomplete.load(awkward)
    vectors = arrays[f"{which}_vectors"]
    names = arrays["entities" if which == "entity" else "relations"].tolist()
    flags = ["--relations"] * (which == "relation")

    counts, *rows = map(str.split, exported(awkward, "v.vec", *flags).read_text().splitlines())
    assert tuple(map(int, counts)) == vectors.shape
    assert [model.names.full(model.names.resolve(row[0])) for row in rows] == names
    assert (np.array([row[1:] for row in rows], np.float32) == vectors).all()

    assert (np.loadtxt(exported(awkward, "v.tsv", *flags), np.float32) == vectors).all()
    metadata = [line.split("\t") for line in Path("v-metadata.tsv").read_text().splitlines()]
    assert [name for _, name in metadata] == ["name", *names]


def test_dag_reads_back(awkward):
    dag = kgcomplete.load(awkward).dag()
    assert len(dag.edges) >= len(NAMES)
    assert set(nx.read_graphml(exported(awkward, "dag.graphml")).edges) == set(dag.edges)
    dot = AGraph(string=ok("export", "--model", awkward, "--format", "dot").out)
    edges = {tuple(end.replace("\\\\", "\\") for end in edge) for edge in dot.edges()}
    assert edges == set(dag.edges)


def test_no_input_is_replaced():
    Path("g-metadata.tsv").write_text("a\tknows\tb\n")
    Path("axioms.html").write_text("knows\tsubPropertyOf\tmet\n")
    ok("fit", "g-metadata.tsv", "axioms.html", "--dim", "8", "--epochs", "1")
    before = contents(Path())
    for call in ("export g-metadata.tsv", "export g.tsv", "report axioms.html"):
        command, out = call.split()
        assert "is an input" in refused(command, "--out", out)
    assert contents(Path()) == before


def test_graph_without_facts_exports_only_its_dag():
    Path("g.tsv").write_text("knows\tsubPropertyOf\tmet\n")
    ok("fit", "g.tsv")
    assert "no vectors" in refused("export", "--out", "v.tsv")
    assert not list(Path().glob("*v-*")) and not Path("v.tsv").exists()
    assert "knows -> met" in ok("export", "--format", "dot").out


@pytest.mark.parametrize(
    "call",
    [
        "export",
        "export --out v.bin",
        "export --format projector",
        "export --format npz",
        "export --relations --out dag.dot",
        "report",
        "report --out completed.ttl",
    ],
)
def test_wrong_calls(fitted, call):
    refused(*call.split(), status=2, terminal=True)


def test_report_is_the_same_on_a_pipe_and_names_no_folder(fitted):
    ok("report", "--out", "report.html", "--top", "20")
    page = Path("report.html").read_text(encoding="utf-8")
    assert ok("report", "--top", "20").out == page
    assert "firms.ttl" in page and str(fitted) not in page
