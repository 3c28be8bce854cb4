"""Makes pytest leave out the tests that a selective run does not need."""

from __future__ import annotations

from sys import modules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .manifest import Manifest

_NO_TESTS_COLLECTED = 5


def path_of(node: Any) -> str:
    return str(getattr(node, "path", None) or node.fspath)


class Skipper:
    def __init__(self, manifest: Manifest) -> None:
        self._tests = manifest.skipped("test")
        self._files = {manifest.root + path for path in manifest.skipped("file")}

    def pytest_sessionstart(self, session: Any) -> None:
        # pytest refuses to run if it cannot find a test that its command line names.
        if any(["::" in str(argument) for argument in session.config.args]):
            self._files.clear()

    def pytest_make_collect_report(self, collector: Any) -> Any:
        path = path_of(collector)
        # Before pytest 8, a package goes by the path of its __init__.py.
        if path not in self._files or path.endswith("/__init__.py"):
            return None
        return modules["_pytest.reports"].CollectReport(collector.nodeid, "passed", None, [])

    def pytest_collection_modifyitems(self, config: Any, items: list[Any]) -> None:
        left_out = [item for item in items if item.nodeid in self._tests]
        if left_out:
            items[:] = [item for item in items if item.nodeid not in self._tests]
            config.hook.pytest_deselected(items=left_out)

    def pytest_sessionfinish(self, session: Any) -> None:
        if session.exitstatus == _NO_TESTS_COLLECTED and self._tests:
            session.exitstatus = 0


# Other plugins may change ids, or count on seeing all tests.
Skipper.pytest_collection_modifyitems.pytest_impl = {"trylast": True}  # type: ignore[attr-defined]
