"""Takes the binary's orders in a process that has loaded the tests, and forks for each."""

from __future__ import annotations

from gc import freeze
from mmap import mmap
from os import _exit, fork, getpid, waitpid, waitstatus_to_exitcode
from sys import modules

from . import UnfitError
from .patterns import PatternCache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

    from .exchange import Exchange, Order
    from .functions import Change
    from .inheritance import Inheritance
    from .plan import Mutant
    from .reporter import Reporter
    from .switchboard import Switchboard
    from .watches import Infections, Steps

# Few, since a step may be slow. `Steps` grants some time beyond them.
_SPARE_STEPS = 1000


class Server:
    def __init__(
        self,
        exchange: Exchange,
        board: Switchboard,
        reporter: Reporter,
        inheritance: Inheritance,
        steps: Steps,
        infections: Infections,
    ) -> None:
        self.reporter = reporter
        self._exchange = exchange
        self._board = board
        self._inheritance = inheritance
        self._infections = infections
        self._mutants: dict[int, Mutant] = {}
        self._order: Order | None = None
        self._fork = 0
        # The last mutant's, since a killer is tried again at once.
        self._changes: dict[int, list[Change]] = {}
        steps.on_excess = self._end_as_endless

    def fork_for_each_order(self, obstacle: str, prepare: Callable[[Order], object]) -> Order:
        """Returns in each fork, which must run the order's tests and then call `finish`.

        `obstacle` says why the runner cannot serve, if so. `prepare` is called before each fork.
        """
        if not self._exchange.claim():
            _exit(1)
        try:
            obstacle = obstacle or self._settle()
        except Exception as error:
            obstacle = f"the runtime failed: {error!r}"
        self._exchange.answer("ready")
        while True:
            order = self._order = self._exchange.next_order()
            try:
                if obstacle:
                    raise UnfitError(obstacle)
                prepare(order)
                if self._fork_for(order):
                    return order
            except Exception as error:
                self._give_up(error)
            self._exchange.answer("done")

    def _settle(self) -> str:
        obstacle = self._inheritance.settle()
        self._board.settle()
        for source in self._board.manifest.by_path.values():
            self._mutants.update({it.number: it for it in self._board.mutants_of(source)})
        self._fix_unswitched()
        # The fork sets this byte once it has said all.
        self._is_finished = mmap(-1, 1)
        self._patterns = PatternCache()
        # Otherwise the collector would touch, and so copy, most of each fork's memory.
        freeze()
        return obstacle

    def _fork_for(self, order: Order) -> bool:
        """True in the fork. False in this process, once the fork has ended."""
        mutant = None if order.number is None else self._mutants[order.number]
        self._refuse_if_fixed(mutant)
        if mutant and mutant.number not in self._changes:
            self._changes = {mutant.number: self._board.changes_for(mutant)}
        self._exchange.announce(order, mutant)
        self._patterns.take_over()
        self._is_finished[0] = 0
        process = fork()
        if process == 0:
            self._begin(order, mutant)
            return True

        status = waitstatus_to_exitcode(waitpid(process, 0)[1])
        if not self._inheritance.is_intact():
            self._exchange.answer("retire")
        self._fix_unswitched()
        if order.is_survey:
            self._exchange.answer_numbers("fixed", self._board.fixed)
            self._exchange.answer("sees-shared-work")
            self._exchange.answer("spare-steps", _SPARE_STEPS)
        self._refuse_if_fixed(mutant)
        if not self._is_finished[0]:
            if status == 0:
                raise UnfitError("a test ended the process")
            self._exchange.answer("crashed", f"the process ended with status {status}")
        return False

    def _fix_unswitched(self) -> None:
        for path in self._exchange.unswitched_paths():
            mutants = self._board.mutants_of(self._board.manifest.by_path[path])
            self._board.fixed.update([mutant.number for mutant in mutants])

    def _refuse_if_fixed(self, mutant: Mutant | None) -> None:
        if mutant and mutant.number in self._board.fixed:
            raise UnfitError("the mutant's code has run already, or runs out of reach")

    def _begin(self, order: Order, mutant: Mutant | None) -> None:
        self._fork = getpid()
        self._inheritance.restore_in_fork()
        self.reporter.begin_order(order)
        if order.is_survey:
            self._board.begin_survey()
        elif mutant:
            self._board.begin_trial(mutant, self._changes[mutant.number])
            self._infections.listen = lambda seen: seen is mutant and self._end_as_unswitched()

    def finish(self, error: BaseException | None = None) -> NoReturn:
        """Ends the fork. `error` is what came out of the runner."""
        if error is not None:
            self._give_up(error)
        if self._order and self._order.is_survey:
            self._board.note_unobserved_modules()
        elif "threading" in modules and not self.reporter.is_decided:
            # Python waits for threads at its exit, and a mutant may keep one from ending.
            modules["threading"]._shutdown()
        self._patterns.hand_up()
        self._end()

    def _give_up(self, error: BaseException) -> None:
        self._exchange.answer("unfit", error if isinstance(error, UnfitError) else repr(error))
        if self._fork:
            self._end()

    def _end_as_unswitched(self) -> None:
        self._give_up(UnfitError("the mutant's code is held where it cannot be switched"))

    def _end_as_endless(self) -> NoReturn:
        self._exchange.answer("endless")
        self._end()

    def _end(self) -> NoReturn:
        if self._fork == getpid():
            self._is_finished[0] = 1
        _exit(0)
