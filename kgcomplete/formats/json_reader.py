"""JSON, checked for depth before a recursive parser sees it."""

import json
import re
from typing import Any

import numpy as np

from kgcomplete.formats import limits
from kgcomplete.formats.files import File

_NOT_STRUCTURE = re.compile(rb'(?:[^"[\]{}\n]++|"(?:[^"\\\n]++|\\.)*+"?)++')


def shallow_json(file: File) -> bytes:
    """The file as UTF-8, if it is nested no deeper than the limit."""
    data = file.text().encode()
    codes = np.frombuffer(_NOT_STRUCTURE.sub(b"", data), dtype=np.uint8)
    steps = np.isin(codes, list(b"[{")).astype(np.int8) - np.isin(codes, list(b"]}"))
    for place in np.flatnonzero(np.cumsum(steps, dtype=np.int32) > limits.NESTING)[:1]:
        line = np.count_nonzero(codes[:place] == ord("\n")) + 1
        raise file.error(f"JSON is nested deeper than the limit of {limits.NESTING}", int(line))
    return data


def read_json(file: File) -> Any:
    """The value that a JSON file holds."""
    try:
        return json.loads(shallow_json(file), parse_int=str)
    except json.JSONDecodeError as error:
        raise file.error(f"not valid JSON: {error.msg}", error.lineno) from error
