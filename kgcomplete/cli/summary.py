"""What `fit` and `update` tell a user who is no specialist."""

from collections.abc import Iterator

from kgcomplete.api.results import Changes
from kgcomplete.api.summary import Summary, Validation
from kgcomplete.cli.console import count
from kgcomplete.settings import DEFAULT_MIN_CONFIDENCE


def summary_lines(summary: Summary) -> Iterator[str]:
    """What was read, and how well the model did on facts that it had not seen."""
    yield (
        f"Read {count(summary.triples, 'triple')}: {count(summary.facts, 'fact')} about "
        f"{count(summary.entities, 'entity', 'entities')} in "
        f"{count(summary.relations, 'relation')}, and {count(summary.axioms, 'axiom')}."
    )
    if summary.first_fact:
        yield "The first fact is: " + " | ".join(summary.first_fact)
    if summary.axioms:
        yield f"The axioms entail {count(summary.entailed, 'more triple')}."
    if summary.withheld:
        yield (
            f"For {count(summary.withheld, 'entity', 'entities')}, a domain or range gives a type "
            "that contradicts another. Those types are withheld; `kgcomplete inspect` lists them."
        )
    if summary.facts:
        yield from _validation_lines(summary.validation)
    else:
        yield (
            "There is nothing to learn from: no triple links two things or gives one a class. "
            "Only what the axioms entail will be added."
        )


def change_lines(changes: Changes, summary: Summary) -> Iterator[str]:
    """What an update did, and what the graph holds now."""
    if changes.added or changes.removed:
        yield f"Added {count(changes.added, 'triple')} and removed {changes.removed:,}."
    if summary.first_fact:
        yield "The first fact is: " + " | ".join(summary.first_fact)
    if changes.accepted or changes.rejected:
        yield (
            f"Noted {changes.accepted:,} accepted and {changes.rejected:,} rejected. "
            "What is rejected will not be offered again."
        )
    yield (
        f"The graph now has {count(summary.facts, 'fact')} about "
        f"{count(summary.entities, 'entity', 'entities')} in "
        f"{count(summary.relations, 'relation')}, and its axioms entail "
        f"{count(summary.entailed, 'more triple')}."
    )
    if changes.was_tested:
        yield "So much has changed since the confidences were tested that they were tested anew."
        yield from _validation_lines(summary.validation)


def _validation_lines(validation: Validation | None) -> Iterator[str]:
    if validation is None or validation.hits_at_1 is None:
        yield (
            "There is too little to learn from: too few facts that bear on one another. "
            "Only what the axioms entail will be added."
        )
        return
    others = [name for name in validation.curves if name != validation.backend]
    why = f", which validated better than {' and '.join(others)}" if others else ""
    yield f"Trained {validation.backend}{why}."
    yield (
        f"Tested on {count(validation.held_out, 'fact')} that it had not seen, it put the right "
        f"answer first {validation.hits_at_1:.0%} of the time, and among the first ten "
        f"{validation.hits_at_10:.0%}."
    )
    if validation.best_confidence < DEFAULT_MIN_CONFIDENCE:
        yield "No guess in that test was sure enough to add, so expect few predictions or none."
