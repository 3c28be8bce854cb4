"""Which mutants could have made each test go another way."""

from __future__ import annotations

from _frozen_importlib import _ModuleLockManager  # type: ignore[attr-defined]
from resource import RUSAGE_CHILDREN, getrusage

from ..survivors import may_have_children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .watches import Infections


class Survey:
    """Sorts infections into a test's own, and those that last: of imports and wider fixtures."""

    def __init__(self, infections: Infections) -> None:
        self._infections = infections
        self._own: set[int] = set()
        self._lasting: set[int] = set()
        self._own_used_children = False
        self._shared_used_children = False
        self._childrens_usage = getrusage(RUSAGE_CHILDREN)
        self._is_own_work = False
        self._follow_imports()

    def _follow_imports(self) -> None:
        """An import holds this lock, so this leaves no frame of ours on its stack."""
        acquire, release = _ModuleLockManager.__enter__, _ModuleLockManager.__exit__
        depth = 0

        def begin_import(manager: object) -> None:
            nonlocal depth
            acquire(manager)
            is_own = self._is_own_work and not depth
            (self._own if is_own else self._lasting).update(self._infections.take())
            depth += 1

        def end_import(manager: object, *_: object) -> None:
            nonlocal depth
            depth -= 1
            self._lasting |= self._infections.take()
            release(manager)

        _ModuleLockManager.__enter__, _ModuleLockManager.__exit__ = begin_import, end_import

    def end_own_work(self) -> None:
        self._is_own_work = False
        self._own |= self._infections.take()
        self._own_used_children |= self._has_used_children()

    def end_shared_work(self) -> None:
        self._is_own_work = True
        self._lasting |= self._infections.take()
        self._shared_used_children |= self._has_used_children()

    def take_infected(self) -> set[int] | None:
        """None if a child process, which is not watched, may have had a part in the test."""
        own, self._own = self._own, set()
        used_children, self._own_used_children = self._own_used_children, False
        return None if used_children or self._shared_used_children else own | self._lasting

    def _has_used_children(self) -> bool:
        """Since it was last asked. This sees a child however it was started."""
        usage = getrusage(RUSAGE_CHILDREN)
        has_waited, self._childrens_usage = usage != self._childrens_usage, usage
        return has_waited or may_have_children()
