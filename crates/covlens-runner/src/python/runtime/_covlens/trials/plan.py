"""The mutants of a source, as the binary describes them."""

from __future__ import annotations

from .. import protocol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..manifest import Manifest, Source

    # The first line and the name of a function's code.
    FunctionKey = tuple[int, str]

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Mutant:
    def __init__(self, source: Source, encoding: str, row: str) -> None:
        fields = [protocol.unescape(field) for field in row.split("\t")]
        number, self._span, self._replacement, self._excerpt, functions, *site = fields
        self.source = source
        self.number = int(number)
        self._encoding = encoding
        pairs = [function.partition(":") for function in functions.split()]
        # Those around the edit, outermost first.
        self.functions: list[FunctionKey] = [(int(line), name) for line, _, name in pairs]
        # Until the site runs, the mutant does just what the source does.
        self.site_kind, site_span, *self.site_details = site
        self.site_span = tuple(map(int, site_span.split()))

    def whole_text(self, original: bytes) -> bytes:
        return self._edited(self._lines_of(original)).decode().encode(self._encoding)

    def excerpt(self, original: bytes) -> bytes:
        """The edited definition at its own lines, in a module that holds little else."""
        lines = self._lines_of(original)
        kept = [b"\n"] * len(lines)
        for stretch in self._excerpt.split():
            first, last = map(int, stretch.split(":"))
            kept[first - 1 : last] = lines[first - 1 : last]
        return self._edited(kept)

    def _lines_of(self, original: bytes) -> list[bytes]:
        """In UTF-8, which columns count in."""
        text = original.removeprefix(_BYTE_ORDER_MARK).decode(self._encoding).encode()
        return [line + b"\n" for line in text.splitlines()]

    def _edited(self, lines: list[bytes]) -> bytes:
        line, column, end_line, end_column = map(int, self._span.split())
        before = [*lines[: line - 1], lines[line - 1][:column]]
        after = [lines[end_line - 1][end_column:], *lines[end_line:]]
        replacement = self._replacement.encode()
        # What follows keeps its lines, at which `inspect` looks for it in the file.
        lost_lines = end_line - line + 1 - len(replacement.splitlines())
        return b"".join([*before, replacement, b" \\\n" * lost_lines, *after])


def read_mutants(manifest: Manifest, source: Source) -> list[Mutant]:
    encoding, *rows = protocol.read_file(manifest.cache + source.plan).decode().split("\n")
    return [Mutant(source, encoding, row) for row in rows if row]
