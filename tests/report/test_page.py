"""The report in a real browser."""

import json

import pytest
import rdflib
from rdflib import RDFS, Literal
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By

import kgcomplete
from tests.graphs import firms, hide
from tests.store.stored_models import FOLDER

EX = rdflib.Namespace("http://example.org/")
SCRIPT = "<script>window.ran = 1</script>"
IMAGE = '"><img src=x onerror="window.ran = 1"> &amp; $x$ \\N'
QUICK = kgcomplete.Settings(backend="simple+", dim=16, epochs=5)


@pytest.fixture(scope="module")
def model():
    graph = rdflib.Graph()
    for triple in hide(firms(count=25))[0]:
        graph.add(tuple(EX[name] for name in triple))
    graph.add((EX.lives_in, RDFS.subPropertyOf, EX.based_in))
    labels = {f"town{number}": f"Cité {number}" for number in range(8)}
    for term, label in (labels | {"works_for": SCRIPT, "lives_in": IMAGE}).items():
        graph.add((EX[term], RDFS.label, Literal(label)))
    return kgcomplete.fit(graph, settings=QUICK)


@pytest.fixture(scope="module")
def file(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    model.report(path)
    return path


@pytest.fixture
def visit(browser):
    """Opens a page. By the end of the test, it must have logged and requested nothing."""
    opened = set()
    browser.get("about:blank")
    browser.get_log("performance")

    def visit(path):
        opened.add(path.as_uri())
        browser.get(path.as_uri())
        return browser

    yield visit
    assert browser.get_log("browser") == []
    events = (json.loads(entry["message"])["message"] for entry in browser.get_log("performance"))
    requests = (event for event in events if event["method"] == "Network.requestWillBeSent")
    assert {request["params"]["request"]["url"] for request in requests} - {"data:,"} == opened


def texts(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.trim())"
    return page.execute_script(script, selector)


def column(page, number):
    return texts(page, f"#predictions tbody td:nth-child({number})")


def find(page, selector):
    return page.find_element(By.CSS_SELECTOR, selector)


def test_markup_in_a_label_shows_as_text(visit, file):
    page = visit(file)
    find(page, "#predictions input").send_keys("script")
    assert SCRIPT in find(page, "#predictions tbody").text
    assert {SCRIPT, IMAGE} <= set(texts(page, "#quality td:first-child"))
    assert f"leads ⇒ {SCRIPT}" in find(page, "#rules tbody").text
    assert f"leads ⇒ {SCRIPT}" in texts(page, "#angles title")
    assert SCRIPT.replace(" ", "") in "".join(texts(page, "#dag .box text")).replace(" ", "")
    assert len(texts(page, "script, img")) == 1
    assert page.execute_script("return window.ran") is None


def test_search(visit, file):
    page = visit(file)
    search = find(page, "#predictions input")
    assert not all(name.startswith("Cité") for name in column(page, 3))
    search.send_keys("person CITE")
    towns = column(page, 3)
    assert len(set(towns)) > 1 and all(name.startswith("Cité") for name in towns)
    search.clear()
    search.send_keys(str(EX[towns[0].replace("Cité ", "town")]))
    assert set(column(page, 3)) == {towns[0]}
    search.send_keys("zzz")
    assert (column(page, 1), texts(page, "#predictions output")) == ([], ["Nothing matches"])


def test_sorting_and_paging_cover_all_rows(visit, file):
    page = visit(file)
    first = column(page, 4)
    while (more := find(page, "#predictions .more")).is_displayed():
        more.click()
    every = column(page, 4)
    assert len(first) < len(every) and every == sorted(every, reverse=True)

    page = visit(file)
    find(page, "#predictions th:nth-child(4)").click()
    assert column(page, 4) == sorted(every)[: len(first)] != first
    find(page, "#predictions th:nth-child(2)").click()
    ascending = column(page, 2)
    find(page, "#predictions th:nth-child(2)").click()
    assert column(page, 2)[0] > ascending[0]


def test_best_guess_comes_with_its_evidence(visit, file, model):
    page = visit(file)
    names = page.find_elements(By.CSS_SELECTOR, "#predictions tbody tr:first-child .name span")
    triple = [name.get_attribute("title") for name in names]
    report = model.explain(*triple)
    best = max(fact.confidence for fact in model.complete(top=1) if fact.origin == "predicted")
    assert report["confidence"] == pytest.approx(best, abs=1e-3)
    assert float(column(page, 4)[0]) == pytest.approx(best, abs=0.011)
    assert not find(page, "#predictions li").is_displayed()
    (summary := find(page, "#predictions summary")).click()
    assert find(page, "#predictions li").is_displayed()
    told = {f"in {each['confirmed']:,} of {each['pairs']:,} cases" for each in report["evidence"]}
    assert summary.text.removeprefix("A pattern that holds ") in told


def test_diagram_and_charts(visit, file, model):
    page = visit(file)
    assert texts(page, ".diagrams .declared title") == [f"{IMAGE} ⇒ based_in"]
    assert len(texts(page, ".diagrams .candidate")) == len(model.mine_rules())
    ActionChains(page).move_to_element(find(page, "#dag .box")).perform()
    assert texts(page, ".arrow.picked")
    test = model.summary.validation
    assert len(texts(page, "#calibration use title")) == len(test.reliability) > 0
    assert len(texts(page, "#training use title")) == len(test.curves["simple+"]) > 0
    assert len(texts(page, "#quality tbody tr")) == len(test.by_relation) > 0


def test_model_of_the_first_format(visit, tmp_path):
    kgcomplete.load(FOLDER / "format-1" / "transint").report(tmp_path / "old.html")
    page = visit(tmp_path / "old.html")
    assert column(page, 1) and texts(page, "#training use title")
    assert "A new kgcomplete fit gives them" in find(page, "#quality").text


def test_graph_without_facts(visit, tmp_path):
    axioms = [("p", "subPropertyOf", "q"), ("r", "inverseOf", "q")]
    kgcomplete.fit(axioms).report(tmp_path / "empty.html")
    page = visit(tmp_path / "empty.html")
    assert "nothing is predicted" in find(page, "#predictions").text
    assert sorted(texts(page, "#dag .box text")) == ["inverse: r", "p", "q"]


def test_unsure_guesses_are_listed_as_such(visit, tmp_path, model, monkeypatch):
    monkeypatch.setattr("kgcomplete.report.page.DEFAULT_MIN_CONFIDENCE", 1)
    model.report(tmp_path / "unsure.html", top=5)
    page = visit(tmp_path / "unsure.html")
    assert "No guess reaches" in find(page, "#predictions").text
    assert 0 < len(column(page, 1)) <= 5
