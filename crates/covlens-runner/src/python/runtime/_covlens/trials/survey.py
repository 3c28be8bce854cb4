"""Which mutants could have made each test go another way, and which tests must run alone."""

from __future__ import annotations

from _frozen_importlib import _ModuleLockManager  # type: ignore[attr-defined]
from os import register_at_fork

from .footprints import Footprints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..manifest import Manifest
    from .exchange import Exchange
    from .watches import Infections


class _Findings:
    def __init__(self) -> None:
        self.infected: set[int] = set()
        self.is_solitary = False


class Survey:
    """What imports, wider fixtures and child processes do counts for all later tests too."""

    def __init__(self, manifest: Manifest, exchange: Exchange, infections: Infections, infected: Iterable[int]) -> None:
        self._infections = infections
        self._own, self._lasting = _Findings(), _Findings()
        self._lasting.infected.update(infected)
        self._current = self._lasting
        self._exchange = exchange
        register_at_fork(after_in_child=self._report_as_child)
        self._follow_imports()
        Footprints(manifest, self._note_solitary)

    def _report_as_child(self) -> None:
        self._infections.take()
        self._infections.listen = self._exchange.note_infection_in_child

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
        self._current.infected |= self._infections.take()
        self._current = findings

    def answer_for_test(self) -> None:
        own, self._own = self._own, _Findings()
        lasting = self._lasting.infected | self._exchange.infections_in_children()
        self._exchange.answer_numbers("infected", own.infected | lasting)
        if own.is_solitary or self._lasting.is_solitary:
            self._exchange.answer("solitary")
