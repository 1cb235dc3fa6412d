"""The terms with which output marks guesses. docs/output.md describes them."""

KGC = "urn:kgcomplete:vocabulary#"
NODES = "urn:kgcomplete:node:"
PROV = "http://www.w3.org/ns/prov#"

GENERATED_BY = f"<{PROV}wasGeneratedBy>"
ACTIVITY = f"<{PROV}Activity>"


def kgc(name: str) -> str:
    """A term of our vocabulary."""
    return f"<{KGC}{name}>"
