"""Embedding models that obey the rule DAG by construction."""

from kgcomplete.backends.base import Backend
from kgcomplete.backends.simple_plus import SimplePlus
from kgcomplete.backends.transint import TransInt

BACKENDS: dict[str, type[Backend]] = {SimplePlus.name: SimplePlus, TransInt.name: TransInt}
