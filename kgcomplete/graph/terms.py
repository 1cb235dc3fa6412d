"""The RDF terms that have a meaning of their own, in N-Triples spelling.

They are spelled out here because importing rdflib would slow every command's start.
"""

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"


def rdf(name: str) -> str:
    """A term of the RDF vocabulary."""
    return f"<{RDF}{name}>"


def rdfs(name: str) -> str:
    """A term of the RDF Schema vocabulary."""
    return f"<{RDFS}{name}>"


def owl(name: str) -> str:
    """A term of the OWL vocabulary."""
    return f"<{OWL}{name}>"


TYPE = rdf("type")
