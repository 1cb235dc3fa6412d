"""What a model found, as one HTML page."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from kgcomplete.api.results import PathLike, check_output
from kgcomplete.errors import UsageError
from kgcomplete.formats.atomic import open_output
from kgcomplete.formats.syntaxes import format_of_name
from kgcomplete.graph.results import Origin, RuleKind
from kgcomplete.progress import Progress

if TYPE_CHECKING:
    from kgcomplete.api.model import Model

# A guess that is wrong 19 times in 20 is not worth anybody's look.
LEAST_CONFIDENCE = 0.05


def check_report(out: PathLike, top: int) -> None:
    """Refuse options that no model could answer."""
    if top < 0:
        raise UsageError("--top must be at least 0")
    if format_of_name(Path(out).name) not in ("html", "htm", ""):
        raise UsageError(f"a report is HTML; give --out a name that ends in .html, not {out}")


def report(model: Model, out: PathLike, top: int, progress: Progress) -> None:
    """See `Model.report`."""
    check_report(out, top)
    path = check_output(out, model.inputs)
    from kgcomplete.report.guesses import explained
    from kgcomplete.report.page import Contents, render

    progress("Mining rules", None)
    mined, declared = model.mine_rules(kinds=list(RuleKind)), model.mine_rules(declared=True)
    # One more than is shown tells whether there are more.
    found = model.complete(LEAST_CONFIDENCE, top + 1, True, False, progress).findings
    found = found[found.origin == Origin.PREDICTED]
    guesses = explained(model.predictor, found[:top], progress) if model.predictor else []
    contents = Contents(
        summary=asdict(model.summary),
        names=model.names,
        relations=model.vectors.numbering.relations.tolist() if model.vectors else [],
        dag=model.ontology.dag,
        guesses=guesses,
        confidences=found.confidence[:top],
        has_more_guesses=len(found) > top,
        mined=mined.rules,
        declared=declared.rules,
    )
    progress("Drawing", None)
    page = render(contents)
    with open_output(path) as stream:
        stream.write(page.encode())
