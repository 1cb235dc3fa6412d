"""Find the facts a knowledge graph lacks and the rules it follows."""

__version__ = "0.1.0"
