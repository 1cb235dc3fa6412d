"""Prefixed names."""

import re
from collections.abc import Mapping

from kgcomplete.formats.rdf_terms import STANDARD_PREFIXES

# Turtle's PN_CHARS_U, within the basic plane.
_LETTERS = "A-Za-z_\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0370-\u037d\u037f-\u1fff\u3001-\ud7ff"
_LOCAL_NAME = re.compile(rf"(?![-.])[{_LETTERS}0-9%.-]*(?<!\.)")


def with_defaults(
    prefixes: Mapping[str, str], defaults: Mapping[str, str] = STANDARD_PREFIXES
) -> dict[str, str]:
    """The prefixes, and each default whose name and namespace are both still free."""
    taken = set(prefixes.values())
    return {name: iri for name, iri in defaults.items() if iri not in taken} | dict(prefixes)


class Prefixes:
    """Shortens IRIs to names that are valid in Turtle."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self._names = {iri: name for name, iri in sorted(prefixes.items(), reverse=True)}
        longest_first = sorted(self._names, key=len, reverse=True)
        self._namespace = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def shorten(self, iri: str) -> str | None:
        """The prefixed name, if there is one."""
        namespace = self._namespace.match(iri)
        if namespace and _LOCAL_NAME.fullmatch(local := iri[namespace.end() :]):
            return f"{self._names[namespace[0]]}:{local}"
        return None
