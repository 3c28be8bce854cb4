"""Test boundaries and outcomes under pytest, also in xdist's workers and with reruns."""

from __future__ import annotations

from .compiler import AssertRewriter
from .imports import Intercept
from .protocol import SHARED
from .pytest_skipping import Skipper, path_of
from .recorder import stack_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any, TypeVar

    from .compiler import Compiler
    from .imports import ImportHooks
    from .recorder import Recorder, Stack, Test

    Hook = TypeVar("Hook", bound=Callable[..., Any])
    Wrapper = Generator[None, Any, None]

_INTERNAL_ERROR = 3
_EXIT_REASONS = {
    2: "pytest was interrupted, or could not collect all tests",
    _INTERNAL_ERROR: "pytest had an internal error",
    4: "pytest was used wrongly",
}


def install(recorder: Recorder, compiler: Compiler, hooks: ImportHooks) -> None:
    register(lambda: Plugin(recorder), "covlens", recorder, hooks)
    if compiler.manifest.is_selective:
        register(lambda: Skipper(compiler.manifest), "covlens-skipper", recorder, hooks)
    hooks.after_import("_pytest.assertion.rewrite", lambda it: _serve_rewritten(it, compiler))


def register(
    make_plugin: Callable[[], object], name: str, recorder: Recorder, hooks: ImportHooks
) -> None:
    """Adds a plugin to each session that does not run inside a test."""

    def register_with_each_session(config: Any) -> None:
        manager_class = config.PytestPluginManager
        initialise = manager_class.__init__

        def initialise_and_register(manager: Any) -> None:
            initialise(manager)
            if recorder.may_report_tests():
                manager.register(make_plugin(), name)

        manager_class.__init__ = initialise_and_register

    hooks.after_import("_pytest.config", register_with_each_session)


def _serve_rewritten(rewrite: Any, compiler: Compiler) -> None:
    """pytest loads plugins and the files on its command line itself, and sources may be among them.

    Their code is handed over as if read from pytest's cache, so none of it is written there.
    """
    read_cache = rewrite._read_pyc
    config: Any = None

    def note_config(loader: Any, exec_module: Any) -> Any:
        nonlocal config
        config = loader.config
        return exec_module

    def read_ours_or_cache(path: Any, *arguments: Any) -> Any:
        rewriter = AssertRewriter(
            f"{rewrite.PYTEST_TAG} {config.getini('enable_assertion_pass_hook')}",
            lambda tree, text: rewrite.rewrite_asserts(tree, text, str(path), config),
        )
        code = compiler.code_for(str(path), lambda: rewrite._rewrite_test(path, config), rewriter)
        return code or read_cache(path, *arguments)

    Intercept(rewrite.AssertionRewritingHook, "exec_module", note_config)
    rewrite._read_pyc = read_ours_or_cache


def outermost_wrapper(hook: Hook) -> Hook:
    """What `pytest.hookimpl` would do, which cannot be imported this early."""
    hook.pytest_impl = {"hookwrapper": True, "tryfirst": True}  # type: ignore[attr-defined]
    return hook


class Plugin:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._is_worker = False
        self._root_folder = ""
        self._finished_tests = 0
        self._stopped_early = ""
        self._an_attempt_failed = False
        self._collection_errors: dict[str, Stack] = {}

    @outermost_wrapper
    def pytest_load_initial_conftests(self) -> Wrapper:
        """The first hook that runs the project's code, which may end pytest before any session."""
        self._recorder.send("session")
        yield

    def pytest_sessionstart(self, session: Any) -> None:
        self._is_worker = hasattr(session.config, "workerinput")
        self._root_folder = path_of(session)

    def pytest_runtest_logfinish(self) -> None:
        self._finished_tests += 1

    def pytest_sessionfinish(self, session: Any) -> None:
        stopped = session.shouldfail or session.shouldstop
        if stopped and self._finished_tests < session.testscollected:
            self._stopped_early = f"pytest did not run all tests: {stopped}"

    @outermost_wrapper
    def pytest_cmdline_main(self) -> Wrapper:
        result = yield
        status = _INTERNAL_ERROR if result.excinfo else result.get_result()
        reason = _EXIT_REASONS.get(status, self._stopped_early)
        # Under xdist, the controller speaks for the whole session.
        self._recorder.send("session-end", "" if self._is_worker else reason)

    def pytest_exception_interact(self, call: Any, report: Any) -> None:
        if report.when == "collect" and call.excinfo:
            # pytest wraps an ImportError in an error of its own.
            error = call.excinfo.value
            cause = error.__cause__ if type(error).__name__ == "CollectError" else None
            self._collection_errors[report.nodeid] = stack_of((cause or error).__traceback__)

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed and not self._is_worker and self._recorder.may_report_tests():
            outcome = "error" if report.failed else "skipped"
            home = f"{self._root_folder}/{report.fspath}"
            frames = self._collection_errors.pop(report.nodeid, [])
            test_id = report.nodeid or "."
            self._recorder.report_unrun_test(test_id, home, outcome, _message(report), frames)

    @outermost_wrapper
    def pytest_runtest_protocol(self, item: Any) -> Wrapper:
        if not self._recorder.may_report_tests():
            yield
            return
        test = self._recorder.begin_test(item.nodeid, path_of(item))
        self._an_attempt_failed = False
        result = yield
        if result.excinfo is not None:
            test.outcome = "interrupted"
        elif test.outcome == "passed" and self._an_attempt_failed:
            test.outcome = "flaky"
        self._recorder.end_test()

    @outermost_wrapper
    def pytest_runtest_makereport(self, call: Any) -> Wrapper:
        """Sees also the failed attempts that a rerun plugin goes on to hide."""
        result = yield
        test = self._recorder.test
        if test and result.excinfo is None and result.get_result().failed:
            self._note_failure(test, result.get_result())
            test.note_stack(call.excinfo and call.excinfo.tb)

    def pytest_runtest_logreport(self, report: Any) -> None:
        test = self._recorder.test
        if test is None or test.outcome in ("failed", "error"):
            return
        if report.failed:
            test.outcome = "failed" if report.when == "call" else "error"
            test.message = _message(report)
        elif hasattr(report, "context"):
            # A subtest that did not fail says nothing about its test.
            return
        elif report.skipped:
            test.outcome = "expected-failure" if hasattr(report, "wasxfail") else "skipped"
            test.message = getattr(report, "wasxfail", None) or _message(report)
        elif not report.passed:
            self._note_failure(test, report)
        elif report.when == "call" or test.outcome == "interrupted":
            test.outcome = "passed"

    def _note_failure(self, test: Test, report: Any) -> None:
        self._an_attempt_failed = True
        test.message = test.message or _message(report)

    @outermost_wrapper
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        """A fixture wider than one test belongs to none of them, not to whichever comes first."""
        if fixturedef.scope == "function":
            yield
            return
        set_up, tear_down = _SharedWork(self._recorder), _SharedWork(self._recorder)
        # Finalizers run last in, first out, so these two enclose the fixture's own.
        fixturedef.addfinalizer(tear_down.end)
        set_up.begin()
        yield
        set_up.end()
        fixturedef.addfinalizer(tear_down.begin)


class _SharedWork:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._interrupted_context = recorder.context

    def begin(self) -> None:
        self._interrupted_context = self._recorder.context
        self._recorder.enter(SHARED)

    def end(self) -> None:
        self._recorder.enter(self._interrupted_context)


def _message(report: Any) -> str:
    details = report.longrepr
    if isinstance(details, (tuple, list)):
        return str(details[2])
    crash = getattr(details, "reprcrash", None)
    return str(crash.message if crash else details or "")
