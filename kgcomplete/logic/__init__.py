"""Axioms, the rule DAG, exact closure, constraints and proofs. `Ontology` is the way in."""
