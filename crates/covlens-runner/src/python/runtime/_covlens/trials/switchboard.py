"""Serves the sources of a warm stage, and switches the code of their functions.

A source has three kinds of code. *Watched* code notes which mutants would make a difference. It
runs until the first fork, and in a survey. *Counted* code only counts the passes of loops, and
runs in trials. *Mutated* code is compiled from the edited text.
"""

from __future__ import annotations

from gc import get_objects, unfreeze

from ..compiler import Compiler, link
from . import functions, splicer
from .defaults import Defaults
from .functions import LiveFunctions, codes_within
from .plan import read_mutants
from .steps import Counter
from .watches import Watch, value_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType

    from ..compiler import Loading
    from ..manifest import Manifest, Source
    from ..recorder import Recorder
    from .exchange import Exchange
    from .functions import Change
    from .plan import FunctionKey, Mutant
    from .steps import Steps
    from .watches import Infections

_FUNCTION = type(lambda: None)


class ChildCompiler(Compiler):
    """For a process that a trial has started. `mutant` is a number and a path, or empty."""

    def __init__(self, manifest: Manifest, recorder: Recorder, mutant: list[str]) -> None:
        super().__init__(manifest, recorder)
        self._number, self._path = mutant or ("", "")

    def _code_of(self, loading: Loading, compile_plainly: Callable[[], object]) -> CodeType | None:
        self._explained.add(loading.source)
        if loading.source.path != self._path:
            return None
        mutants = read_mutants(self.manifest, loading.source)
        (mutant,) = [it for it in mutants if it.number == int(self._number)]
        return loading.compile_instead(mutant.whole_text(loading.text))


class Switchboard(Compiler):
    def __init__(
        self,
        manifest: Manifest,
        recorder: Recorder,
        exchange: Exchange,
        steps: Steps,
        infections: Infections,
    ) -> None:
        super().__init__(manifest, recorder)
        self._exchange = exchange
        self.steps = steps
        self.infections = infections
        self._mutants: dict[Source, list[Mutant]] = {}
        self._loaded: list[tuple[Loading, CodeType]] = []
        self._live: list[tuple[Loading, LiveFunctions]] = []
        self._default_watches: dict[Loading, list[Watch]] = {}
        self.defaults = Defaults()
        self._is_watching = True
        self._mutant: Mutant | None = None
        # The numbers of the mutants that made a difference while the tests were being loaded.
        self.early: set[int] = set()
        # Those that only a cold trial can put in.
        self.fixed: set[int] = set()

    def has_loaded_any(self) -> bool:
        return bool(self._loaded)

    def mutants_of(self, source: Source) -> list[Mutant]:
        if source not in self._mutants:
            self._mutants[source] = read_mutants(self.manifest, source)
        return self._mutants[source]

    def _code_of(self, loading: Loading, compile_plainly: Callable[[], object]) -> CodeType:
        self._explained.add(loading.source)
        if self._mutant and self._mutant.source is loading.source:
            return self._mutated(loading, self._mutant.whole_text(loading.text), {})
        if not self._is_watching:
            return self._counted(loading, compile_plainly)
        self._exchange.note_loading(loading.source)
        code = self._watched(loading, compile_plainly)
        self._loaded.append((loading, code))
        return code

    def _watched(self, loading: Loading, compile_plainly: Callable[[], object]) -> CodeType:
        mutants = self.mutants_of(loading.source)
        watches = [Watch(mutant, self.infections) for mutant in mutants]
        self._default_watches[loading] = [it for it in watches if it.mutant.site_kind == "default"]
        for watch in self._default_watches[loading]:
            self.defaults.add(loading.filename, watch)
        code, warns, unplaced = self._cached(
            loading, "watched", lambda tree: splicer.watch(tree, mutants)
        )
        if warns:
            compile_plainly()
        for watch in watches:
            # With no eye on its site, it may make a difference from the start.
            if watch.mutant.number in unplaced:
                watch.infect()
        return self._linked(code, loading, watches)

    def _counted(self, loading: Loading, compile_plainly: Callable[[], object]) -> CodeType:
        code, warns, _ = self._cached(loading, "counted", splicer.count_loops)
        if warns:
            compile_plainly()
        return self._linked(code, loading, [])

    def _mutated(
        self, loading: Loading, text: bytes, closures: dict[FunctionKey, tuple[str, ...]]
    ) -> CodeType:
        code, _, _ = loading.compile(text, lambda tree: splicer.prepare_mutated(tree, closures))
        return self._linked(code, loading, [])

    def _linked(self, code: CodeType, loading: Loading, watches: list[Watch]) -> CodeType:
        return link(
            code, loading.filename, lambda it: watches[it - 1] if it else Counter(self.steps)
        )

    def settle(self) -> None:
        """Before the first fork: finds the live functions, and gives them their counted code."""
        self._is_watching = self.defaults.is_listening = False
        self.early = self.infections.take()
        self.note_unobserved_modules()
        owners: dict[int, LiveFunctions] = {}
        for loading, watched in self._loaded:
            live = LiveFunctions(watched, self._counted(loading, int))
            self._live.append((loading, live))
            owners.update({id(code): live for code in codes_within(watched)})

        sources = {loading.filename: loading.source for loading, _ in self._loaded}
        unfreeze()
        for function in [it for it in get_objects() if type(it) is _FUNCTION]:
            code = function.__code__
            if code.co_filename not in sources:
                continue
            if id(code) in owners:
                owners[id(code)].add(function)
            else:
                self._fix_remade(sources[code.co_filename], code.co_name)
        for _, live in self._live:
            functions.apply(live.to_counted())

    def _fix_remade(self, source: Source, name: str) -> None:
        """A decorator has made code of its own for this function, perhaps from its text."""
        for mutant in self.mutants_of(source):
            if any([name == its_name for _, its_name in mutant.functions]):
                self.fixed.add(mutant.number)

    def changes_for(self, mutant: Mutant) -> list[Change]:
        changes = []
        for loading, live in self._live:
            if loading.source is not mutant.source or not live.closures_around(mutant):
                continue
            if mutant.site_kind == "default":
                changes += live.to_default(mutant, value_of(mutant.site_details[2]))
            else:
                code = self._definition_with(mutant, loading, live.closures_around(mutant))
                changes += live.to_mutated(mutant, code)
        return changes

    def _definition_with(
        self, mutant: Mutant, loading: Loading, closures: dict[FunctionKey, tuple[str, ...]]
    ) -> CodeType:
        # How pytest rewrites asserts depends on the whole module.
        if loading.rewriter is None:
            try:
                return self._mutated(loading, mutant.excerpt(loading.text), closures)
            except SyntaxError:
                # The definition shares a line with other code.
                pass
        return self._mutated(loading, mutant.whole_text(loading.text), closures)

    def begin_survey(self) -> None:
        for loading, live in self._live:
            functions.apply(live.to_watched())
            self.defaults.mark(live, self._default_watches[loading])
        self._is_watching = self.defaults.is_listening = True

    def begin_trial(self, mutant: Mutant, changes: list[Change]) -> None:
        self._is_watching = self.defaults.is_listening = False
        functions.apply(changes)
        self._mutant = mutant
