"""Test boundaries and outcomes under unittest, and the runners built on it."""

from __future__ import annotations

from .imports import Intercept

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .imports import ImportHooks
    from .recorder import Recorder


def install(recorder: Recorder, hooks: ImportHooks) -> None:
    hooks.after_import("unittest", Listener(recorder).attach)


class Listener:
    """Hears what any `TestResult` is told. Its methods are named after the result's own."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._about_to_run: int | None = None
        self._running: tuple[object, object] = (None, None)
        self._session_result: Any = None

    def attach(self, unittest: Any) -> None:
        Intercept(unittest.TestCase, "run", self._note_run)
        listeners: dict[str, Callable[..., None]] = {
            "startTestRun": self._start_run,
            "stopTestRun": self._stop_run,
            "startTest": self._start_test,
            "stopTest": self._stop_test,
            "addSuccess": self._success,
            "addError": self._error,
            "addFailure": self._failure,
            "addSubTest": self._subtest,
            "addSkip": self._skip,
            "addExpectedFailure": self._expected_failure,
            "addUnexpectedSuccess": self._unexpected_success,
        }
        for name, listen in listeners.items():
            method = getattr(unittest.TestResult, name)
            setattr(unittest.TestResult, name, _announcing(method, listen))

    def _note_run(self, case: object, run: Any) -> Any:
        """Parallel runners replay their workers' results, which are no tests of this process."""
        self._about_to_run = id(case)
        return run

    def _start_run(self, result: Any) -> None:
        if self._session_result is None and self._recorder.may_report_tests():
            self._session_result = result
            self._recorder.send("session")

    def _stop_run(self, result: Any) -> None:
        if result is self._session_result:
            self._session_result = None
            self._recorder.send(
                "session-end", "unittest stopped early" if result.shouldStop else ""
            )

    def _start_test(self, result: Any, test: Any) -> None:
        if id(test) == self._about_to_run and self._recorder.may_report_tests():
            self._about_to_run = None
            self._running = (result, test)
            self._recorder.begin_test(test.id())

    def _stop_test(self, result: Any, test: Any) -> None:
        if self._is_running(result, test):
            self._running = (None, None)
            self._recorder.end_test()

    def _is_running(self, result: Any, case: Any) -> bool:
        return result is self._running[0] and case is self._running[1]

    def _conclude(self, result: Any, case: Any, outcome: str, message: str = "") -> None:
        test = self._recorder.test
        if test and self._is_running(result, case):
            if test.outcome not in ("failed", "error"):
                test.outcome, test.message = outcome, message
        elif self._recorder.may_report_tests() and (
            # A class or module whose set-up failed, or a test skipped without being started.
            type(case).__name__ == "_ErrorHolder" or id(case) == self._about_to_run
        ):
            self._recorder.report_unrun_test(case.id(), outcome, message)

    def _raised(self, result: Any, case: Any, outcome: str, err: Any) -> None:
        if self._recorder.test and self._is_running(result, case):
            self._recorder.test.note_stack(err[2])
        self._conclude(result, case, outcome, _describe(err[1]))

    def _success(self, result: Any, test: Any) -> None:
        self._conclude(result, test, "passed")

    def _error(self, result: Any, test: Any, err: Any) -> None:
        self._raised(result, test, "error", err)

    def _failure(self, result: Any, test: Any, err: Any) -> None:
        self._raised(result, test, "failed", err)

    def _subtest(self, result: Any, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            is_failure = issubclass(err[0], test.failureException)
            self._raised(result, test, "failed" if is_failure else "error", err)

    def _skip(self, result: Any, test: Any, reason: str) -> None:
        owner = getattr(test, "test_case", None)
        if owner is not None and self._is_running(result, owner):
            # After a skipped subtest, unittest reports nothing more unless another one fails.
            self._conclude(result, owner, "passed")
        else:
            self._conclude(result, test, "skipped", str(reason))

    def _expected_failure(self, result: Any, test: Any, err: Any) -> None:
        self._conclude(result, test, "expected-failure", _describe(err[1]))

    def _unexpected_success(self, result: Any, test: Any) -> None:
        self._conclude(result, test, "failed", "unexpected success")


def _announcing(method: Callable[..., Any], listen: Callable[..., None]) -> Callable[..., Any]:
    def announce_then_call(*arguments: Any, **keywords: Any) -> Any:
        listen(*arguments, **keywords)
        return method(*arguments, **keywords)

    return announce_then_call


def _describe(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}"
    except Exception:
        return type(error).__name__
