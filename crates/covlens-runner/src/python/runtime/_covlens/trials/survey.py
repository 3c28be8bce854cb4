"""Which mutants could have made each test go another way, and which tests must run alone."""

from __future__ import annotations

from _frozen_importlib import _ModuleLockManager  # type: ignore[attr-defined]
from resource import RUSAGE_CHILDREN, getrusage

from ..survivors import may_have_children
from .footprints import Footprints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..manifest import Manifest
    from .exchange import Exchange
    from .watches import Infections


class _Findings:
    def __init__(self) -> None:
        self.infected: set[int] = set()
        self.used_children = False
        self.is_solitary = False


class Survey:
    """What imports and wider fixtures do counts for all later tests too."""

    def __init__(self, manifest: Manifest, infections: Infections) -> None:
        self._infections = infections
        self._own, self._lasting = _Findings(), _Findings()
        self._current = self._lasting
        self._childrens_usage = getrusage(RUSAGE_CHILDREN)
        self._follow_imports()
        Footprints(manifest, self._note_solitary)

    def _note_solitary(self) -> None:
        self._current.is_solitary = True

    def _follow_imports(self) -> None:
        """An import holds this lock, so this leaves no frame of ours on its stack."""
        acquire, release = _ModuleLockManager.__enter__, _ModuleLockManager.__exit__
        depth = 0

        def begin_import(manager: object) -> None:
            nonlocal depth
            acquire(manager)
            (self._lasting if depth else self._current).infected |= self._infections.take()
            depth += 1

        def end_import(manager: object, *_: object) -> None:
            nonlocal depth
            depth -= 1
            self._lasting.infected |= self._infections.take()
            release(manager)

        _ModuleLockManager.__enter__, _ModuleLockManager.__exit__ = begin_import, end_import

    def begin_own_work(self) -> None:
        self._turn_to(self._own)

    def begin_shared_work(self) -> None:
        self._turn_to(self._lasting)

    def _turn_to(self, findings: _Findings) -> None:
        # This sees a child however it was started.
        usage = getrusage(RUSAGE_CHILDREN)
        has_waited, self._childrens_usage = usage != self._childrens_usage, usage
        self._current.used_children |= has_waited
        # One that lives on, such as a server, may serve the test that ends or begins here.
        self._own.used_children |= may_have_children()
        self._current.infected |= self._infections.take()
        self._current = findings

    def answer_for_test(self, exchange: Exchange) -> None:
        own, self._own = self._own, _Findings()
        # A child process is not watched, so any mutant may make a difference there.
        if not own.used_children and not self._lasting.used_children:
            exchange.answer_numbers("infected", own.infected | self._lasting.infected)
        if own.is_solitary or self._lasting.is_solitary:
            exchange.answer("solitary")
