import os
import random
import subprocess
import sys
from pathlib import Path

from tests.cli.conftest import AXIOMS
from tests.graphs import firms, hide

SCRIPT = """
import sys, kgcomplete
settings = kgcomplete.Settings(dim=8, epochs=3, device="cpu")
kgcomplete.fit(*sys.argv[1:], model="model", settings=settings)
kgcomplete.load("model").complete(top=20).write(format="ttl")
"""


def test_same_output_whatever_the_order_and_the_hash_seed():
    lines = [f":{s} :{p} :{o} .\n" for s, p, o in hide(firms(count=12))[0]]
    outputs = []
    for seed, files in enumerate([["axioms.ttl", "facts.ttl"], ["facts.ttl", "axioms.ttl"]]):
        random.Random(seed).shuffle(lines)
        Path("axioms.ttl").write_text(AXIOMS)
        Path("facts.ttl").write_text("@prefix : <http://example.org/> .\n" + "".join(lines))
        environment = os.environ | {"PYTHONHASHSEED": str(seed)}
        outputs += [
            subprocess.check_output([sys.executable, "-c", SCRIPT, *files], env=environment)
        ]
    assert b"kgc:confidence" in outputs[0]
    assert outputs[0] == outputs[1]
