"""Trying mutants. A recording imports none of this."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..compiler import Compiler
    from ..environment import Environment
    from ..imports import ImportHooks
    from ..recorder import Recorder

    # Hooks into imports, child processes and test runners, as for a recording.
    Attach = Callable[[Environment, Recorder, Compiler], ImportHooks]


class UnfitError(Exception):
    """Only a cold trial can tell, for the reason given."""
