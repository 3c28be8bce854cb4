"""Makes a pytest session serve orders, in the place of running the tests that it has collected."""

from __future__ import annotations

from os import environ
from sys import modules

from ..pytest_plugin import outermost_wrapper
from ..pytest_skipping import path_of
from .ordering import grouped
from .pytest_settings import override

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..pytest_plugin import Wrapper
    from .exchange import Order
    from .server import Server

_PROGRESS_HOOKS = ("pytest_runtest_logstart", "pytest_runtest_logreport", "pytest_runtest_logfinish")
_SCOPES_WITHIN_A_SESSION = ("class", "module", "package")


class Host:
    def __init__(self, server: Server) -> None:
        self._server = server

    @outermost_wrapper
    def pytest_load_initial_conftests(self) -> Wrapper:
        self._server.leave_origin()
        yield

    @outermost_wrapper
    def pytest_cmdline_main(self, config: Any) -> Wrapper:
        override(config.option, numprocesses=0, distload=False, maxfail=0)
        # With xdist installed, this plugin would start a thread for the workers to talk to.
        override(modules.get("pytest_rerunfailures"), HAS_PYTEST_HANDLECRASHITEM=False)
        yield

    def pytest_runtestloop(self, session: Any) -> None:
        config = session.config
        items: dict[str, list[Any]] = {}
        for item in session.items:
            items.setdefault(item.nodeid, []).append(item)
        _stop_reporting(config)
        _reuse_one_temporary_folder(config)

        def items_of(order: Order) -> list[Any]:
            return [item for test_id in order.test_ids for item in items.get(test_id, ())]

        def locate(order: Order) -> object:
            """An item works out its location once, which each fork would otherwise repeat."""
            return [item.location for item in items_of(order)]

        order = self._server.fork_for_each_order(list(items), _other_loop(config), locate)
        try:
            chosen = grouped(items_of(order), _group_of)
            for item, next_item in zip(chosen, [*chosen[1:], None]):
                config.hook.pytest_runtest_protocol(item=item, nextitem=next_item)
                if self._server.reporter.is_decided:
                    session._setupstate.teardown_exact(None)
                    break
        except BaseException as error:
            self._server.finish(error)
        self._server.finish()


Host.pytest_runtestloop.pytest_impl = {"tryfirst": True}  # type: ignore[attr-defined]


def _other_loop(config: Any) -> str:
    for hook in config.hook.pytest_runtestloop.get_hookimpls():
        is_wrapper = hook.hookwrapper or getattr(hook, "wrapper", False)
        if not is_wrapper and hook.plugin_name != "main" and not isinstance(hook.plugin, Host):
            return f"the plugin {hook.plugin_name} runs the tests in a way of its own"
    return ""


def _group_of(item: Any) -> str | None:
    fixtures = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
    scopes = [definitions[-1].scope for definitions in fixtures.values()]
    return path_of(item) if any([it in _SCOPES_WITHIN_A_SESSION for it in scopes]) else None


def _stop_reporting(config: Any) -> None:
    """Nobody reads the terminal, and a traceback takes longer to format than most tests to run."""
    terminal = config.pluginmanager.get_plugin("terminalreporter")
    for name in _PROGRESS_HOOKS:
        hook = getattr(config.hook, name)
        if any([it.plugin is terminal for it in hook.get_hookimpls()]):
            hook._remove_plugin(terminal)

    def describe_briefly(_node: object, excinfo: Any, *_: object, **__: object) -> str:
        return str(excinfo.exconly(tryshort=True))

    modules["_pytest.nodes"].Node._repr_failure_py = describe_briefly


def _reuse_one_temporary_folder(config: Any) -> None:
    """Each fork empties it when it first needs it, where it would have made one more."""
    root = environ.get("PYTEST_DEBUG_TEMPROOT")
    if root:
        folder = type(config.rootpath)(root, "pytest-0")
        override(getattr(config, "_tmp_path_factory", None), _given_basetemp=folder)
