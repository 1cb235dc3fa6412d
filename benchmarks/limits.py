"""Gives `kgcomplete fit` an input just past each documented limit, with 2 GiB of memory.

    python benchmarks/limits.py [CASE...]

Each must be refused in one line, within ten seconds of processor time. Needs Linux.
"""

import gzip
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

MEMORY, SECONDS, MIB = 2 << 30, 10, 1 << 20
PREFIXES = """@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""


def xml(body: str, doctype: str = "") -> str:
    namespaces = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:x:"'
    return f"{doctype}<rdf:RDF {namespaces}><rdf:Description>{body}</rdf:Description></rdf:RDF>"


def entities(levels: int) -> str:
    """A text of 10 ** (levels + 1) characters."""
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(levels))
    return xml(f"<p>&e{levels};x</p>", f'<!DOCTYPE r [<!ENTITY e0 "xxxxxxxxxx">{nested}]>')


def turtle(start: str, line: str, count: int) -> Callable[[], str]:
    return lambda: PREFIXES + start + "".join(line.format(n, n + 1) + "\n" for n in range(count))


def long_rule(atoms: int) -> str:
    variables = ["X", *"ABCDEFGHIJKLMNOPQRSTUVW"[: atoms - 1], "Y"]
    return "q(X,Y) <= " + ", ".join(f"p({variables[n]},{variables[n + 1]})" for n in range(atoms))


# 4,473 × 4,472 / 2, 3,163² and 10,001 × 10,000 / 2 are the first such numbers past their limits.
PATH, HUB = ":n{0} :p :n{1} .", ":a{0} :p :hub . :hub :q :b{0} ."
CASES: dict[str, Callable[[], str | bytes]] = {
    "line.tsv": lambda: "a\tb\t" + "x" * (16 * MIB - 3),
    "line.rules": lambda: "#" * (16 * MIB + 1),
    "term.ttl": lambda: f'<x:a> <x:p> "{"x" * (16 * MIB + 1)}" .',
    "term.jsonld": lambda: f'{{"urn:x:p": "{"x" * (16 * MIB + 1)}"}}',
    "text.rdf": lambda: xml(f"<p>{'x' * 10_000_001}</p>"),
    "cells.csv": lambda: ",".join("x" * 16_385),
    "nesting.rdf": lambda: xml('<p rdf:parseType="Resource">' * 255 + "</p>" * 255),
    "nesting.jsonld": lambda: '{"urn:x:p":' * 257 + "1" + "}" * 257,
    "entities.rdf": lambda: entities(5),
    "billion-entities.rdf": lambda: entities(8),
    "unpacked.nt.gz": lambda: gzip.compress(b"\n" * (256 * MIB + 1), 6),
    "atoms.rules": lambda: long_rule(17),
    "transitive.ttl": turtle(":p a owl:TransitiveProperty .", PATH, 4473),
    "recursive-chain.ttl": turtle(":p owl:propertyChainAxiom (:p :p) .", PATH, 4473),
    "growing-chain.ttl": turtle(
        ":p rdfs:subPropertyOf :q . :q owl:propertyChainAxiom (:q :p) .", PATH, 4472
    ),
    "chain.ttl": turtle(":r owl:propertyChainAxiom (:p :q) .", HUB, 3163),
    "inside-a-chain.ttl": turtle(":r owl:propertyChainAxiom (:p :q :s) .", HUB, 3163),
    "same-as.ttl": turtle("", ":n{0} owl:sameAs :n{1} .", 3163),
    "classes.ttl": turtle(":a a :n0 .", ":n{0} rdfs:subClassOf :n{1} .", 10_000),
    "properties.ttl": turtle(":a :n0 :b .", ":n{0} rdfs:subPropertyOf :n{1} .", 7_071),
    "model.ttl": turtle("", PATH, 16_384),
}


def arguments(name: str) -> list[str]:
    if name.endswith(".rules"):
        return ["facts.tsv", "--rules", name]
    return [name, "--dim", "4096"] if name == "model.ttl" else [name]


def confine() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (6 * SECONDS, 6 * SECONDS))


def is_refused(name: str, folder: Path) -> bool:
    if not os.fork():  # A child's peak memory starts from its parent's, so the parent stays small.
        content = CASES[name]()
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        os._exit(0)
    os.wait()
    command = [sys.executable, "-m", "kgcomplete", "fit", *arguments(name)]
    with tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(command, cwd=folder, stderr=errors, preexec_fn=confine)
        _, status, usage = os.wait4(process.pid, 0)
        errors.seek(0)
        message = "".join(errors.readlines()[-1:]).strip()
    seconds = usage.ru_utime + usage.ru_stime
    passed = (
        os.waitstatus_to_exitcode(status) == 1
        and message.startswith("error: ")
        and not message.startswith(("error: out of memory", "error: a fault"))
        and seconds <= SECONDS
    )
    cost = f"{seconds:5.1f} s {usage.ru_maxrss >> 10:5} MiB"
    print(f"{'ok' if passed else 'FAILED':7}{name:22}{cost}  {message[:120]}", flush=True)
    return passed


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "facts.tsv").write_text("a\tp\tb\n")
        results = [is_refused(name, Path(folder)) for name in sys.argv[1:] or CASES]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
