"""Names as a page shows them. The full name is always at hand, as a tooltip."""

import re
from collections import Counter
from collections.abc import Iterable
from urllib.parse import unquote

from kgcomplete.formats.files import excerpt, visible
from kgcomplete.formats.names import Names
from kgcomplete.graph.terms import TYPE

MAX_LENGTH = 200
_WEB_IRI = re.compile(r"https?://(?:www\.)?(.*?)[/#]?")
_SAYS_LITTLE = re.compile(r"[\d\W_]*|about|this|me|id?|it")


class Labels:
    """A term's label, or else the telling end of its name. No two relations look the same."""

    def __init__(self, names: Names, relations: Iterable[int]) -> None:
        self._names = names
        plain = {relation: self._plain(relation) for relation in relations}
        uses = Counter(plain.values())
        self._ambiguous = {relation for relation, text in plain.items() if uses[text] > 1}

    def text(self, term: int, length: int = MAX_LENGTH) -> str:
        """What is shown."""
        text = self._names.short(term) if term in self._ambiguous else self._plain(term)
        return excerpt(text, length)

    def full(self, term: int) -> str:
        """What a command would take."""
        return visible(self._names.full(term))

    def _plain(self, term: int) -> str:
        if label := " ".join((self._names.label(term) or "").split()):
            return label
        if self._names.term(term) == TYPE:
            return "is a"
        name = self._names.short(term)
        if self._names.term(term).startswith("_:"):
            return f"unnamed {name[-4:]}"
        if address := _WEB_IRI.fullmatch(name):
            parts = re.split("[/#]", address[1])
            return unquote(
                "/".join(parts[-2:] if _SAYS_LITTLE.fullmatch(parts[-1]) else parts[-1:])
            )
        return name if name == self._names.full(term) else name.removeprefix(":")
