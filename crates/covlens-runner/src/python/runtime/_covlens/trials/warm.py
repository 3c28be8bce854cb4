"""A warm stage: the tests are loaded once, and each order is carried out in a fork."""

from __future__ import annotations

from .. import pytest_plugin
from ..protocol import NO_TEST, SHARED
from ..reads import listen
from . import unittest_host
from .exchange import Exchange
from .inheritance import Inheritance
from .pytest_host import Host
from .pytest_settings import Isolation
from .reporter import Reporter
from .server import Server
from .switchboard import ChildCompiler, Switchboard
from .steps import Steps
from .watches import Infections

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..environment import Environment
    from ..manifest import Manifest
    from . import Attach


def start(environment: Environment, manifest: Manifest, attach: Attach) -> None:
    exchange = Exchange(manifest.run_folder)
    steps, infections = Steps(), Infections()
    order = exchange.current_order()
    reporter = Reporter(manifest, SHARED if order else NO_TEST, exchange, steps, infections)
    if order and order != ["survey"]:
        attach(environment, reporter, ChildCompiler(manifest, reporter, order[1:]))
        return

    board = Switchboard(manifest, reporter, exchange, steps, infections)
    hooks = attach(environment, reporter, board)
    handlers: dict[str, Callable[..., None]] = {
        "object.__getattr__": board.defaults.hear_of_read,
        "object.__setattr__": board.defaults.hear_of_write,
    }
    if order:
        infections.listen = exchange.note_infection_in_child
        listen(handlers)
        return

    inheritance = Inheritance(manifest)
    listen({**handlers, **inheritance.handlers})
    server = Server(exchange, board, reporter, inheritance)
    pytest_plugin.register(Isolation, "covlens-isolation", reporter, hooks)
    pytest_plugin.register(lambda: Host(server), "covlens-host", reporter, hooks)
    hooks.after_import("unittest", lambda unittest: unittest_host.attach(unittest, server))
