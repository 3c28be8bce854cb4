"""Test boundaries and outcomes under unittest, and the runners built on it."""

from __future__ import annotations

from _functools import partial
from sys import _getframe, modules

from .imports import Intercept
from .recorder import stack_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

    from .imports import ImportHooks
    from .recorder import Recorder

_FUNCTION = type(lambda: None)


def install(recorder: Recorder, hooks: ImportHooks) -> None:
    hooks.after_import("unittest", Listener(recorder).attach)


class Listener:
    """Hears what any `TestResult` is told. Its methods take what the result's own take."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._running: tuple[object, object] = (None, None)
        self._session_result: Any = None
        self._last_unrun: object = None
        self._listeners: dict[str, Callable[..., None]] = {
            "startTestRun": self._start_run,
            "stopTestRun": self._stop_run,
            "startTest": self._start_test,
            "stopTest": self._stop_test,
            "addSuccess": partial(self._add, "passed"),
            "addError": partial(self._add, "error"),
            "addFailure": partial(self._add, "failed"),
            "addExpectedFailure": partial(self._add, "expected-failure"),
            "addUnexpectedSuccess": self._unexpected_success,
            "addSubTest": self._subtest,
            "addSkip": self._skip,
        }

    def attach(self, unittest: Any) -> None:
        base = unittest.TestResult

        def listen_to_subclass(subclass: Any, /, **options: Any) -> None:
            super(base, subclass).__init_subclass__(**options)
            self._listen_to(subclass)

        # Many runners override a method without calling the one that they inherit.
        base.__init_subclass__ = classmethod(listen_to_subclass)
        self._listen_to(base)

    def _listen_to(self, result_class: Any) -> None:
        for name, listen in self._listeners.items():
            if type(vars(result_class).get(name)) is _FUNCTION:
                Intercept(result_class, name, partial(_announcing, listen))
        for subclass in result_class.__subclasses__():
            self._listen_to(subclass)

    def _start_run(self, result: Any, *_: object, **__: object) -> None:
        if self._session_result is None and self._recorder.may_report_tests():
            self._session_result = result
            self._recorder.send("session")

    def _stop_run(self, result: Any, *_: object, **__: object) -> None:
        if result is self._session_result:
            self._session_result = None
            stopped = getattr(result, "shouldStop", False)
            self._recorder.send("session-end", "unittest stopped early" if stopped else "")

    def _start_test(self, result: Any, test: Any = None, *_: object, **__: object) -> None:
        if self._recorder.may_report_tests() and _is_being_run(test):
            self._running = (result, test)
            self._recorder.begin_test(test.id(), _home_of(test))

    def _stop_test(self, result: Any, test: Any = None, *_: object, **__: object) -> None:
        if self._is_running(result, test):
            self._running = (None, None)
            self._recorder.end_test()

    def _is_running(self, result: Any, case: Any) -> bool:
        return result is self._running[0] and case is self._running[1]

    def _conclude(
        self, result: Any, case: Any, outcome: str, message: str = "", traceback: Any = None
    ) -> None:
        test = self._recorder.test
        if test and self._is_running(result, case):
            test.note_stack(traceback)
            if test.outcome not in ("failed", "error"):
                test.outcome, test.message = outcome, message
        elif self._recorder.may_report_tests() and case is not self._last_unrun:
            # A class or module whose set-up failed, or a test skipped without being started.
            is_set_up = type(case).__name__ == "_ErrorHolder"
            if is_set_up or (outcome == "skipped" and _is_being_run(case)):
                self._last_unrun = case
                frames = stack_of(traceback)
                self._recorder.report_unrun_test(
                    case.id(), _home_of(case), outcome, message, frames
                )

    def _add(
        self, outcome: str, result: Any, test: Any = None, err: Any = None, *_: object, **__: object
    ) -> None:
        if type(err) is tuple:
            self._conclude(result, test, outcome, _describe(err[1]), err[2])
        else:
            self._conclude(result, test, outcome)

    def _unexpected_success(self, result: Any, test: Any = None, *_: object, **__: object) -> None:
        self._conclude(result, test, "failed", "unexpected success")

    def _subtest(
        self, result: Any, test: Any = None, subtest: Any = None, err: Any = None, **__: object
    ) -> None:
        if type(err) is tuple:
            is_failure = issubclass(err[0], test.failureException)
            self._add("failed" if is_failure else "error", result, test, err)

    def _skip(
        self, result: Any, test: Any = None, reason: object = "", *_: object, **__: object
    ) -> None:
        owner = getattr(test, "test_case", None)
        if owner is not None and self._is_running(result, owner):
            # After a skipped subtest, unittest reports nothing more unless another one fails.
            self._conclude(result, owner, "passed")
        else:
            self._conclude(result, test, "skipped", str(reason or ""))


def _announcing(listen: Callable[..., None], result: object, method: Callable[..., Any]) -> Any:
    def announce_then_call(*arguments: Any, **keywords: Any) -> Any:
        listen(result, *arguments, **keywords)
        return method(*arguments, **keywords)

    return announce_then_call


def _is_being_run(case: object) -> bool:
    """Parallel runners replay their workers' results, which are no tests of this process."""
    frame: FrameType | None = _getframe()
    while frame is not None:
        if frame.f_code.co_name in ("run", "__call__") and frame.f_locals.get("self") is case:
            return case is not None
        frame = frame.f_back
    return False


def _home_of(case: Any) -> str:
    doctest = vars(case).get("_dt_test")
    if doctest is not None:
        return str(doctest.filename)
    return str(getattr(modules.get(type(case).__module__), "__file__", ""))


def _describe(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}"
    except Exception:
        return type(error).__name__
