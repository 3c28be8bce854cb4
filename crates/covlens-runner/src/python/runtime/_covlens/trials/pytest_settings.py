"""Keeps pytest from leaving traces of a mutant, and from sharing files with other trials."""

from __future__ import annotations

from sys import modules

from ..pytest_plugin import outermost_wrapper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..pytest_plugin import Wrapper

# What pytest and its plugins remember about a run, for `--last-failed` and the like.
_RESULT_KEYS = ("cache/lastfailed", "cache/nodeids", "cache/stepwise")


def override(options: Any, **values: object) -> None:
    """Passes over the options of plugins that are not installed."""
    for name, value in values.items():
        if hasattr(options, name):
            setattr(options, name, value)


class Isolation:
    @outermost_wrapper
    def pytest_load_initial_conftests(self, early_config: Any) -> Wrapper:
        # With some of the tests only, a coverage threshold would fail the run.
        override(early_config.known_args_namespace, no_cov=True)
        yield

    @outermost_wrapper
    def pytest_cmdline_main(self, config: Any) -> Wrapper:
        override(config.option, no_cov=True, xmlpath=None, usepdb=False)
        # xdist gives each of its workers a folder of its own.
        if not hasattr(config, "workerinput"):
            override(config.option, basetemp=None)
        if "_pytest.cacheprovider" in modules:
            _forget_results(modules["_pytest.cacheprovider"].Cache)
        yield


def _forget_results(cache_class: Any) -> None:
    store = cache_class.set

    def store_unless_result(cache: Any, key: str, value: object) -> None:
        if key not in _RESULT_KEYS:
            store(cache, key, value)

    cache_class.set = store_unless_result
