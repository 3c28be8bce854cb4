"""Takes the binary's orders in a process that has loaded the tests, and forks for each."""

from __future__ import annotations

from gc import freeze
from os import _exit, fork
from sys import modules

from . import UnfitError
from .ending import Ending
from .exchange import Order
from .origin import Origin, status_of
from .patterns import PatternCache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

    from .exchange import Exchange
    from .functions import Change
    from .inheritance import Inheritance
    from .plan import Mutant
    from .reporter import Reporter
    from .switchboard import Switchboard

# Few, since a step may be slow. `Steps` grants some time beyond them.
_SPARE_STEPS = 1000


class Server:
    def __init__(
        self, exchange: Exchange, board: Switchboard, reporter: Reporter, inheritance: Inheritance
    ) -> None:
        self.reporter = reporter
        self._exchange = exchange
        self._board = board
        self._inheritance = inheritance
        self._ending = Ending(exchange)
        self._origin: Origin | None = None
        self._patterns: PatternCache | None = None
        self._order: Order | None = None
        self._mutants: dict[int, Mutant] = {}
        # The ids of the tests that were found with no mutant on, and the errors in loading them.
        self._usual_tests: tuple[list[str], list[str]] = ([], [])
        # The last mutant's, since a killer is tried again at once.
        self._changes: dict[int, list[Change]] = {}
        board.steps.on_endless = lambda: self._ending.end("endless")
        inheritance.take_as_given()

    def leave_origin(self) -> None:
        """To be called before the project is loaded. May return in a fork that has a mutant on."""
        if self._origin or self._board.has_loaded_any() or self._inheritance.obstacle():
            return
        self._origin = Origin()
        self._inheritance.take_as_given()
        request = self._origin.stay_behind()
        if request:
            rows, path, self._usual_tests = request
            self._order = Order(rows)
            self._ending.enter_fork()
            mutants = self._board.mutants_of(self._board.manifest.by_path[path])
            (mutant,) = [it for it in mutants if it.number == self._order.number]
            self._board.begin_trial(mutant, [])

    def fork_for_each_order(
        self, test_ids: list[str], obstacle: str, prepare: Callable[[Order], object]
    ) -> Order:
        """Returns in each fork, which must run the order's tests and then call `finish`.

        `obstacle` says why the runner cannot serve, if so. `prepare` is called before each fork.
        """
        if self._order:
            return self._go_on_from_origin(self._order, test_ids)
        if not self._exchange.claim():
            _exit(1)
        self._usual_tests = (sorted(test_ids), list(self.reporter.load_errors))
        try:
            obstacle = obstacle or self._settle()
        except Exception as error:
            obstacle = f"the runtime failed: {error!r}"
        self._exchange.answer("ready")
        while True:
            order = self._order = self._exchange.next_order()
            try:
                if obstacle:
                    # It may hold a port or a lock that cold trials need.
                    self._exchange.answer("retire")
                    raise UnfitError(obstacle)
                prepare(order)
                if self._fork_for(order):
                    return order
            except Exception as error:
                self._give_up(error)
            self._exchange.answer("done")

    def _go_on_from_origin(self, order: Order, test_ids: list[str]) -> Order:
        usual_ids, usual_errors = self._usual_tests
        for place, message in self.reporter.load_errors.items():
            if place not in usual_errors:
                self._ending.end("crashed", f"{place}: {message}")
        if sorted(test_ids) != usual_ids:
            self._ending.end("unfit", "the mutant changes which tests there are")
        self.reporter.begin_order(order)
        return order

    def _settle(self) -> str:
        self._inheritance.settle()
        obstacle = self._inheritance.obstacle()
        self._board.settle()
        if self._origin is None:
            self._board.fixed |= self._board.early
        for source in self._board.manifest.by_path.values():
            self._mutants.update({it.number: it for it in self._board.mutants_of(source)})
        self._fix_unswitched()
        self._patterns = PatternCache()
        # Otherwise the collector would touch, and so copy, most of each fork's memory.
        freeze()
        return obstacle

    def _fork_for(self, order: Order) -> bool:
        """True in the fork. False in this process, once the fork has ended."""
        mutant = None if order.number is None else self._mutants[order.number]
        self._refuse_if_fixed(mutant)
        self._exchange.announce(order, mutant)
        if self._origin and mutant and mutant.number in self._board.early:
            status = self._origin.fork_with((order.rows, mutant.source.path, self._usual_tests))
        else:
            if mutant and mutant.number not in self._changes:
                self._changes = {mutant.number: self._board.changes_for(mutant)}
            if self._patterns:
                self._patterns.take_over()
            process = fork()
            if process == 0:
                self._begin(order, mutant)
                return True
            status = status_of(process)
        self._review(order, mutant, status)
        return False

    def _review(self, order: Order, mutant: Mutant | None, status: int) -> None:
        if not self._inheritance.is_intact():
            self._exchange.answer("retire")
        self._fix_unswitched()
        if order.is_survey:
            self._exchange.answer_numbers("fixed", self._board.fixed)
            self._exchange.answer("sees-shared-work")
            self._exchange.answer("spare-steps", _SPARE_STEPS)
        self._ending.review(status)
        self._refuse_if_fixed(mutant)

    def _fix_unswitched(self) -> None:
        for path in self._exchange.unswitched_paths():
            mutants = self._board.mutants_of(self._board.manifest.by_path[path])
            self._board.fixed.update([mutant.number for mutant in mutants])

    def _refuse_if_fixed(self, mutant: Mutant | None) -> None:
        if mutant and mutant.number in self._board.fixed:
            raise UnfitError("the mutant's code has run already, or runs out of reach")

    def _begin(self, order: Order, mutant: Mutant | None) -> None:
        self._ending.enter_fork()
        if self._origin:
            self._origin.close()
        self._inheritance.restore_in_fork()
        self.reporter.begin_order(order, infected=self._board.early)
        if order.is_survey:
            self._board.begin_survey()
        elif mutant:
            self._board.begin_trial(mutant, self._changes[mutant.number])
            reason = "the mutant's code is held where it cannot be switched"
            self._board.infections.listen = lambda it: (
                it is mutant and self._ending.end("unfit", reason)
            )

    def finish(self, error: BaseException | None = None) -> NoReturn:
        """Ends the fork. `error` is what came out of the runner."""
        if error is not None:
            self._give_up(error)
        if self._order and self._order.is_survey:
            self._board.note_unobserved_modules()
        elif "threading" in modules and not self.reporter.is_decided:
            # Python waits for threads at its exit, and a mutant may keep one from ending.
            modules["threading"]._shutdown()
        if self._patterns:
            self._patterns.hand_up()
        self._ending.end()

    def _give_up(self, error: BaseException) -> None:
        self._exchange.answer("unfit", error if isinstance(error, UnfitError) else repr(error))
        if self._ending.fork:
            self._ending.end()
