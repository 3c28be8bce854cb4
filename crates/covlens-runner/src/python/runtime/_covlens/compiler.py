"""Turns a source file into code with probes, through a cache of its own under .covlens."""

from __future__ import annotations

import _warnings
import sys
from _ast import PyCF_ONLY_AST
from _frozen_importlib_external import MAGIC_NUMBER
from _thread import _count, get_ident
from binascii import crc32
from gc import disable, enable, isenabled
from marshal import dumps, loads
from os import getpid, replace

from . import protocol, python39, splicer
from .probes import PLACEHOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

    from .manifest import Manifest, Source
    from .recorder import Recorder

    # Changes a module's tree, and returns what it left out, such as the lines of asserts.
    Splice = Callable[[Any], list[int]]
    # The code, whether compiling it warned, and what splicing left out.
    Compiled = tuple[CodeType, bool, list[int]]

_CODE = type((lambda: None).__code__)
_MODULE = type(sys)
# Its folder is named by a hash of its text, or else belongs to one mirror.
_RUNTIME_VERSION = __file__


class AssertRewriter:
    """pytest's own change to a module, which must come after ours."""

    def __init__(self, name: str, rewrite: Callable[[Any, bytes], None]) -> None:
        self.name = name
        self.rewrite = rewrite


class Loading:
    """A source that is being loaded, and how."""

    def __init__(
        self, source: Source, filename: str, text: bytes, rewriter: AssertRewriter | None
    ) -> None:
        self.source = source
        self.filename = filename
        self.text = text
        self.rewriter = rewriter

    def compile(self, text: bytes, splice: Splice) -> Compiled:
        with _PausedCollector(), MuffledWarnings() as muffled:
            code, left_out = self._through_tree(text, splice)
        return code, muffled.heard_any, left_out

    def _through_tree(self, text: bytes, splice: Splice) -> tuple[CodeType, list[int]]:
        tree: Any = compile(text, self.filename, "exec", PyCF_ONLY_AST, dont_inherit=True)
        left_out = splice(tree)
        if self.rewriter:
            self.rewriter.rewrite(tree, text)
        code = compile(tree, self.filename, "exec", dont_inherit=True)
        if sys.hexversion < 0x030A0000:
            plain = compile(text, self.filename, "exec", dont_inherit=True)
            code = python39.thread_jumps_like(plain, code)
        return code, left_out

    def compile_instead(self, text: bytes) -> CodeType:
        """As if the file held `text`, warnings and all."""
        if self.rewriter is None:
            return compile(text, self.filename, "exec", dont_inherit=True)
        tree: Any = compile(text, self.filename, "exec", PyCF_ONLY_AST, dont_inherit=True)
        self.rewriter.rewrite(tree, text)
        code: CodeType = compile(tree, self.filename, "exec", dont_inherit=True)
        return code


class Compiler:
    def __init__(self, manifest: Manifest, recorder: Recorder) -> None:
        self.manifest = manifest
        self._recorder = recorder
        self._explained: set[Source] = set()

    def code_for(
        self,
        filename: str,
        compile_plainly: Callable[[], object],
        rewriter: AssertRewriter | None = None,
    ) -> CodeType | None:
        """None if the file is to run as it is.

        Where compiling warns, `compile_plainly` is called too, so that the program gets exactly
        the warnings that it would have got.
        """
        source = self.manifest.find(filename)
        if source is None:
            return None
        try:
            text = protocol.read_file(filename)
            if (len(text), crc32(text)) != (source.size, source.checksum):
                self._explain_difference(source, filename)
                return None
            return self._code_of(Loading(source, filename, text, rewriter), compile_plainly)
        except SyntaxError as error:
            version = sys.version.split()[0]
            self.explain(source, f"Python {version} rejects it: {error.msg}", error.lineno or 1)
            return None
        except Exception as error:
            self.explain(source, f"ran as it is, since adding probes failed: {error!r}")
            return None

    def _code_of(self, loading: Loading, compile_plainly: Callable[[], object]) -> CodeType | None:
        source, counts = loading.source, self.manifest.counts

        def add_probes(tree: Any) -> list[int]:
            plan = protocol.read_file(self.manifest.cache + source.plan)
            return splicer.splice(tree, plan, counts, loading.rewriter is not None)

        code, warns, spared = self._cached(loading, counts, add_probes)
        if warns:
            compile_plainly()
        linked = link(code, loading.filename, self._recorder.probes_of(source).__getitem__)
        for line in spared:
            self.explain(source, "pytest rewrites this assert, so its parts are not measured", line)
        return linked

    def explain(self, source: Source, reason: str, line: int = 1) -> None:
        self._explained.add(source)
        self._recorder.send("unobserved", source.path, line, reason)

    def _explain_difference(self, source: Source, filename: str) -> None:
        if "/site-packages/" in filename:
            self.explain(source, "an installed copy that differs ran instead; `pip install -e .`")
        else:
            self.explain(source, "changed during the run, and ran as it is")

    def note_unobserved_modules(self) -> None:
        """Names the sources that some other machinery has loaded."""
        for module in list(sys.modules.values()):
            filename = vars(module).get("__file__") if type(module) is _MODULE else None
            source = self.manifest.at(filename) if isinstance(filename, str) else None
            if source and source not in self._recorder.loaded and source not in self._explained:
                self.explain(source, "was loaded by an import hook of its own, and ran as it is")

    def _cached(self, loading: Loading, kind: object, splice: Splice) -> Compiled:
        """`kind` tells apart the ways of splicing one plan."""
        plan_path = self.manifest.cache + loading.source.plan
        variant = (
            _RUNTIME_VERSION,
            MAGIC_NUMBER,
            sys.hexversion,
            sys.flags.optimize,
            kind,
            loading.rewriter and loading.rewriter.name,
        )
        cache_path = f"{plan_path}.{crc32(repr(variant).encode()):08x}"
        try:
            cached: Compiled = loads(protocol.read_file(cache_path))
            return cached
        except (OSError, EOFError, ValueError):
            pass

        compiled = loading.compile(loading.text, splice)
        draft_path = f"{cache_path}.{getpid()}-{get_ident()}"
        try:
            protocol.write_file(draft_path, "w", dumps(compiled))
            replace(draft_path, cache_path)
        except OSError:
            # The next process compiles it again.
            pass
        return compiled


class _PausedCollector:
    """The nodes of each file's tree would have it walk through the whole program again.

    It is left alone if another thread could notice.
    """

    def __enter__(self) -> None:
        self._is_paused = isenabled() and _count() == 0
        if self._is_paused:
            disable()

    def __exit__(self, *_: object) -> None:
        if self._is_paused:
            enable()


class MuffledWarnings:
    """Ignores this thread's warnings, and notes whether there were any.

    `warnings.catch_warnings` would affect other threads, and make shown warnings show again.
    """

    def __init__(self) -> None:
        self.heard_any = False
        self._thread = get_ident()
        self._filters: Any = getattr(sys.modules.get("warnings"), "filters", _warnings.filters)
        self._filter = ("ignore", self, Warning, None, 0)

    def match(self, message: str) -> bool:
        is_ours = get_ident() == self._thread
        self.heard_any |= is_ours
        return is_ours

    def __enter__(self) -> MuffledWarnings:
        self._filters.insert(0, self._filter)
        return self

    def __exit__(self, *_: object) -> None:
        self._filters.remove(self._filter)


def _is_placeholder(constant: object) -> bool:
    return type(constant) is bytes and constant.startswith(PLACEHOLDER)


def link(code: CodeType, filename: str, constant_for: Callable[[int], object]) -> CodeType:
    """Fills in the placeholders, by their indexes."""

    def linked(constant: Any) -> object:
        if _is_placeholder(constant):
            return constant_for(int(constant[len(PLACEHOLDER) :]))
        if type(constant) is _CODE:
            return link(constant, filename, constant_for)
        if type(constant) is tuple and constant and _is_placeholder(constant[0]):
            return tuple(map(linked, constant))
        return constant

    constants = map(linked, code.co_consts)
    return code.replace(co_consts=tuple(constants), co_filename=filename)
