"""Small models that every later release must open, a folder for each format version.

    python -m tests.store.stored_models

writes those of the current version. Once a version is released, its folder never changes.
"""

import json
import shutil
from pathlib import Path

import kgcomplete
from kgcomplete.backends import BACKENDS
from kgcomplete.store.archive import FORMAT_VERSION

FOLDER = Path(__file__).parent / "stored"
CREWS = 12


def fleet():
    """The stated triples, the entailed ones, and the facts that are left out."""
    stated = [("sails_on", "inverseOf", "carries"), ("ship0", "rdfs:label", '"Tern"@en')]
    entailed, left_out = [], []
    for crew in range(CREWS):
        ship, port = f"ship{crew}", f"port{crew % 4}"
        stated.append((ship, "moors_at", port))
        for sailor in (f"sailor{crew}{letter}" for letter in "abcd"):
            stated.append((sailor, "sails_on", ship))
            entailed.append((ship, "carries", sailor))
            is_left_out = sailor.endswith("d") and crew < 4
            (left_out if is_left_out else stated).append((sailor, "lives_in", port))
    return stated, entailed, left_out


def answers(model):
    """What depends on the stored weights."""
    left_out = fleet()[2]
    return {
        "embedding_mrr": model.evaluate(left_out, embedding_only=True)["mrr"],
        "confidences": [fact.confidence for fact in model.score(left_out)],
    }


def main():
    for backend in BACKENDS:
        folder = FOLDER / f"format-{FORMAT_VERSION}" / backend.replace("+", "-plus")
        shutil.rmtree(folder, ignore_errors=True)
        model = kgcomplete.fit(fleet()[0], model=folder, settings=kgcomplete.Settings(backend, 8))
        (folder / "answers.json").write_text(json.dumps(answers(model), indent=2) + "\n")
        for lock in folder.glob(".*"):
            lock.unlink()


if __name__ == "__main__":
    main()
