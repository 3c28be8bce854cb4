"""Makes unittest leave out the tests that a selective run does not need."""

from __future__ import annotations

from sys import modules

from .imports import Intercept

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .imports import ImportHooks
    from .manifest import Manifest
    from .recorder import Recorder


def install(recorder: Recorder, manifest: Manifest, hooks: ImportHooks) -> None:
    def attach(unittest: Any) -> None:
        def is_kept(test: Any, skipped: set[str]) -> bool:
            if isinstance(test, unittest.BaseTestSuite):
                test._tests = [it for it in test._tests if is_kept(it, skipped)]
            return not isinstance(test, unittest.TestCase) or test.id() not in skipped

        def thinning(_runner: object, run: Callable[..., Any]) -> Callable[..., Any]:
            def thin_then_run(test: Any, *arguments: Any, **keywords: Any) -> Any:
                skipped = manifest.skipped("test")
                is_kept(test, skipped)
                if skipped:
                    # From Python 3.12 on, a run without tests would count as failed.
                    vars(modules["unittest.main"])["_NO_TESTS_EXITCODE"] = 0
                return run(test, *arguments, **keywords)

            return thin_then_run if recorder.may_report_tests() else run

        Intercept(unittest.TextTestRunner, "run", thinning)

    hooks.after_import("unittest", attach)
