"""Makes unittest's runner serve orders, in the place of running the suite that it is given."""

from __future__ import annotations

from sys import modules

from ..imports import Intercept
from .ordering import grouped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from .server import Server


def attach(unittest: Any, server: Server) -> None:
    def serving(runner: Any, run: Callable[..., Any]) -> Callable[..., Any]:
        def serve(suite: Any) -> None:
            cases: dict[str, list[Any]] = {}
            obstacle = ""
            for test in _tests_in(suite, unittest):
                if isinstance(test, unittest.TestCase):
                    cases.setdefault(test.id(), []).append(test)
                else:
                    obstacle = f"{type(test).__name__} runs its tests in a way of its own"

            order = server.fork_for_each_order(list(cases), obstacle, prepare=lambda _: None)
            try:
                chosen = [case for test_id in order.test_ids for case in cases.get(test_id, ())]
                runner.failfast = not order.is_survey
                run(unittest.TestSuite(grouped(chosen, lambda it: _group_of(it, unittest))))
            except BaseException as error:
                server.finish(error)
            server.finish()

        return serve if server.reporter.may_report_tests() else run

    Intercept(unittest.TextTestRunner, "run", serving)


def _tests_in(suite: Any, unittest: Any) -> Iterator[Any]:
    if type(suite) is unittest.TestSuite:
        for test in suite:
            yield from _tests_in(test, unittest)
    else:
        yield suite


def _group_of(case: Any, unittest: Any) -> object:
    kind = type(case)
    if hasattr(modules.get(kind.__module__), "setUpModule"):
        return kind.__module__
    set_up = getattr(kind.setUpClass, "__func__", None)
    return None if set_up is unittest.TestCase.setUpClass.__func__ else kind
