"""Spares each fork from compiling the regular expressions that an earlier one has compiled.

For a lexer that is built on first use, that takes longer than the rest of a trial.
"""

from __future__ import annotations

from marshal import dumps, loads
from mmap import mmap
from sys import modules

from ..compiler import MuffledWarnings

_MAX_BYTES = 1 << 18
# Beyond 512, `re` forgets the oldest.
_MAX_PATTERNS = 400
# re.LOCALE depends on when the pattern is compiled.
_LOCALE_FLAG = 4


class PatternCache:
    def __init__(self) -> None:
        self._re = modules.get("re")
        self._cache = getattr(self._re, "_cache", {})
        self._message = mmap(-1, _MAX_BYTES)
        self._size_at_fork = len(self._cache)
        self._is_open = self._size_at_fork < _MAX_PATTERNS

    def hand_up(self) -> None:
        """At the end of a fork."""
        if self._is_open and len(self._cache) != self._size_at_fork:
            keys = [key for key in list(self._cache) if key[0] in (str, bytes)]
            message = dumps([(text, int(flags)) for _, text, flags in keys])
            if len(message) < _MAX_BYTES:
                self._message[1 : len(message) + 1] = message
                self._message[0] = 1

    def take_over(self) -> None:
        """Before the next fork."""
        if self._re is None or not self._message[0]:
            return
        self._message[0] = 0
        with MuffledWarnings() as muffled:
            for text, flags in loads(self._message[1:]):
                if not flags & _LOCALE_FLAG and len(self._cache) < _MAX_PATTERNS:
                    self._re.compile(text, flags)
        self._size_at_fork = len(self._cache)
        self._is_open = self._size_at_fork < _MAX_PATTERNS and not muffled.heard_any
        if muffled.heard_any:
            # A test must get that warning itself.
            self._re.purge()
