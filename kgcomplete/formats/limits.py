"""The sizes past which a file is refused. The XML parser adds its own; see docs/formats.md."""

MIB = 1 << 20

LINE_LENGTH = 16 * MIB
"""Characters in a line of a table or a rules file."""

COLUMNS = 16_384
"""Cells in a row: as many as a spreadsheet has."""

UNPACKED_SIZE = 256 * MIB
UNPACKED_RATIO = 200
"""A compressed file may unpack to the larger of that size and this multiple of its own."""

NESTING = 256
"""Levels of JSON objects and arrays. The XML parser has the same limit for elements."""

CHAIN_LENGTH = 16
"""Atoms in the body of a rule."""
