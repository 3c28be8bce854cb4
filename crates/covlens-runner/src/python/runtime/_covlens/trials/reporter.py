"""Takes the recorder's place on a warm stage, and answers for each test of an order."""

from __future__ import annotations

from os import _exit, getpid
from sys import maxsize
from time import monotonic_ns

from ..protocol import NO_TEST
from ..recorder import MAX_MESSAGE_LENGTH, Recorder, Test
from .survey import Survey

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..manifest import Manifest
    from ..recorder import Stack
    from .exchange import Exchange, Order
    from .steps import Steps
    from .watches import Infections

_IN_TEST = "test"
_FAILURES = ("failed", "error")


class Reporter(Recorder):
    def __init__(
        self,
        manifest: Manifest,
        context: str,
        exchange: Exchange,
        steps: Steps,
        infections: Infections,
    ) -> None:
        super().__init__(manifest, context)
        self._exchange = exchange
        self._steps = steps
        self._infections = infections
        self._order: Order | None = None
        self._indexes: dict[str, int] = {}
        self._survey: Survey | None = None
        self._process = 0
        self._index = 0
        # Of the running test, without the work that it shares with others.
        self._steps_taken = 0
        self._nanoseconds = 0
        self._resumed = 0
        self.is_decided = False
        # The message for each file that the runner could not load.
        self.load_errors: dict[str, str] = {}

    def begin_order(self, order: Order, infected: Iterable[int] = ()) -> None:
        """`infected` are the mutants that have made a difference before any test."""
        self._order = order
        self._indexes = {test_id: index for index, test_id in enumerate(order.test_ids)}
        self._process = getpid()
        if order.is_survey:
            self._survey = Survey(self._manifest, self._exchange, self._infections, infected)

    def send(self, *fields: object) -> None:
        if fields[0] == "unobserved":
            self._exchange.note_unswitched(str(fields[1]))

    def after_fork(self) -> None:
        self.test = None
        self._steps.allow(maxsize)

    def at_exit(self) -> None:
        pass

    def enter(self, context: str, announcement: str = "") -> None:
        if self.test is not None and context != self.context:
            if context == _IN_TEST:
                self._resume()
            else:
                self._pause()
                self._exchange.answer("set-up")
        self.context = context

    def begin_test(self, test_id: str, home: str) -> Test:
        if self._order is None or self._process != getpid():
            # This runner takes no orders, or a test's fork has gone on to the next test.
            _exit(1)
        self._index = self._indexes[test_id]
        self._steps_taken = self._nanoseconds = 0
        self.test = Test(_IN_TEST)
        self.enter(_IN_TEST)
        return self.test

    def _resume(self) -> None:
        assert self._order is not None
        if self._survey:
            self._survey.begin_own_work()
        self._exchange.answer("begin", self._index)
        self._steps.allow(maxsize if self._survey else self._order.step_limits[self._index])
        self._resumed = monotonic_ns()

    def _pause(self) -> None:
        self._nanoseconds += monotonic_ns() - self._resumed
        self._steps_taken += self._steps.taken()
        self._steps.allow(maxsize)
        if self._survey:
            self._survey.begin_shared_work()

    def end_test(self) -> None:
        test, self.test = self.test, None
        self.context = NO_TEST
        if test is None:
            return
        self._pause()
        if test.outcome == "interrupted":
            self._exchange.answer("unfit", "a test ended the session")
        if self._survey:
            self._survey.answer_for_test()
        message = test.message[:MAX_MESSAGE_LENGTH] if test.outcome in _FAILURES else ""
        microseconds = self._nanoseconds // 1000
        self._exchange.answer("result", test.outcome, microseconds, self._steps_taken, message)
        self.is_decided |= test.outcome in _FAILURES and not self._survey

    def report_unrun_test(
        self, test_id: str, home: str, outcome: str, message: str, frames: Stack
    ) -> None:
        if test_id in self._indexes:
            super().report_unrun_test(test_id, home, outcome, message, frames)
        elif outcome in _FAILURES and self._order is None:
            self.load_errors[test_id] = message[-MAX_MESSAGE_LENGTH:]
        elif outcome in _FAILURES:
            self._exchange.answer("crashed", f"{test_id}: {message}"[:MAX_MESSAGE_LENGTH])
            self.is_decided |= not self._survey
