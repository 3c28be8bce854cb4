"""The order in which a fork runs its tests."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable
    from typing import Any

# Most mutants that are killed at all are killed by one of the first few tests.
_TESTS_IN_GIVEN_ORDER = 3


def grouped(tests: list[Any], group_of: Callable[[Any], Hashable | None]) -> list[Any]:
    """Brings together the tests that share a set-up, which runs again after any other test."""
    groups: dict[Hashable, list[Any]] = {}
    for index, test in enumerate(tests[_TESTS_IN_GIVEN_ORDER:]):
        groups.setdefault(group_of(test) or index, []).append(test)
    return tests[:_TESTS_IN_GIVEN_ORDER] + [test for group in groups.values() for test in group]
