"""Sees who could notice a parameter's default: a call that leaves it out, or code that reads it."""

from __future__ import annotations

from . import functions
from .functions import key_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .functions import LiveFunctions
    from .plan import FunctionKey
    from .watches import Watch

_FUNCTION = type(lambda: None)
_ATTRIBUTES = ("__defaults__", "__kwdefaults__")


class Defaults:
    def __init__(self) -> None:
        self.is_listening = True
        self._watches: dict[tuple[str, FunctionKey], list[Watch]] = {}
        self._marked: dict[Watch, LiveFunctions] = {}

    def add(self, filename: str, watch: Watch) -> None:
        self._watches.setdefault((filename, watch.mutant.functions[-1]), []).append(watch)

    def mark(self, live: LiveFunctions, watches: list[Watch]) -> None:
        """Puts each watch's marker in the place of its default."""
        for watch in watches:
            changes = live.to_default(watch.mutant, watch.marker)
            functions.apply(changes)
            if changes:
                watch.sees_equals = False
                self._marked[watch] = live

    def hear_of_read(self, owner: Any, name: str) -> None:
        """`inspect.signature` reads them, and a decorator may keep what it finds."""
        if name in _ATTRIBUTES:
            self.hear_of_write(owner)

    def hear_of_write(self, owner: Any, *_: object) -> None:
        if not self.is_listening or type(owner) is not _FUNCTION:
            return
        code = owner.__code__
        for watch in self._watches.get((code.co_filename, key_of(code)), ()):
            watch.infect()
            live = self._marked.pop(watch, None)
            if live:
                # The event comes before the access, which so finds the true default.
                watch.sees_equals = True
                functions.apply(live.to_default(watch.mutant, watch.default))
