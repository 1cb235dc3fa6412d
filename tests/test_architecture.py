import ast
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "kgcomplete"
STAGES = [
    "graph",
    "formats",
    "logic",
    "backends",
    "training",
    "inference",
    "mining",
    "store",
    "report",
    "api",
    "cli",
]


def imports(stage):
    """The dotted names that a stage's files import, anywhere in the file."""
    for path in (PACKAGE / stage).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ([*node.module.split("."), alias.name] for alias in node.names)


def users_of(*libraries):
    return {stage for stage in STAGES if any(name[0] in libraries for name in imports(stage))}


def test_a_stage_imports_only_from_earlier_ones():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(STAGES)
    for place, stage in enumerate(STAGES):
        used = {name[1] for name in imports(stage) if name[0] == "kgcomplete" and name[1:]}
        assert not used & set(STAGES[place + 1 :]), stage


def test_syntaxes_and_terminals_each_stay_in_one_stage():
    assert users_of("pyoxigraph", "pyhornedowl", "lxml") == {"formats"}
    assert users_of("rich", "typer") == {"cli"}
    assert users_of("jinja2", "matplotlib") == {"report"}
    assert not users_of("pickle")
