"""Lines of tab-separated fields, in both directions."""

from __future__ import annotations

from _io import FileIO

VERSION = "1"

# Contexts other than a test's own. A process that starts in NO_TEST may report tests.
NO_TEST = ""
SHARED = "-"


def line(*fields: object) -> str:
    return "\t".join([_escape(str(field)) for field in fields]) + "\n"


def _escape(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n")


def unescape(field: str) -> str:
    if "\\" not in field:
        return field
    pieces = field.split("\\\\")
    return "\\".join([piece.replace("\\t", "\t").replace("\\n", "\n") for piece in pieces])


def read_file(path: str) -> bytes:
    with FileIO(path) as file:
        return file.readall()


def write_file(path: str, mode: str, data: bytes) -> None:
    with FileIO(path, mode) as file:
        if file.write(data) != len(data):
            raise OSError(f"could not write all of {path}")
