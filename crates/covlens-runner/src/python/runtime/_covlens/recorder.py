"""Takes the hits at each boundary between tests, and tells the binary whose they are."""

from __future__ import annotations

from _thread import RLock
from os import putenv
from time import monotonic_ns

from .channel import FIRST_SLOT, Channel, report_idle
from .probes import Probe, new_probes, resolve_pickles_with
from .protocol import NO_TEST, line
from .survivors import Survivors
from .threads import PLAIN_MARK, Starters, ThreadMark, Unmarked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType

    from .manifest import Manifest, Source

    Stack = list[tuple[str, int]]

MAX_MESSAGE_LENGTH = 4000
_MAX_FRAMES = 100


class Test:
    """A test that this process is running. Its runner's hooks fill in the result."""

    def __init__(self, context: str) -> None:
        self.context = context
        self.started = monotonic_ns()
        self.outcome = "interrupted"
        self.message = ""
        self.frames: Stack = []

    def note_stack(self, traceback: TracebackType | None) -> None:
        """Keeps the stack of the first failure."""
        self.frames = self.frames or stack_of(traceback)


def stack_of(traceback: TracebackType | None) -> Stack:
    frames = []
    while traceback is not None:
        frames.append((traceback.tb_frame.f_code.co_filename, traceback.tb_lineno or 0))
        traceback = traceback.tb_next
    return frames


class Recorder:
    def __init__(self, manifest: Manifest, context: str) -> None:
        self.context = context
        self.test: Test | None = None
        self.loaded: dict[Source, list[Probe]] = {}
        self._manifest = manifest
        self._channel: Channel | None = None
        self._probes: list[Probe] = new_probes(0, FIRST_SLOT)
        self._load_lines: list[str] = []
        self._lock = RLock()
        self._starters = Starters()
        self._survivors = Survivors(manifest.run_folder)
        self._tests_begun = 0
        self._has_parents_gates = False
        # Freeing the parent's memory would close descriptors that may be someone else's by then.
        self._parents_channels: list[Channel] = []
        Probe.thread = Unmarked()
        Probe.place_of = self._place_of
        resolve_pickles_with(self._probe_at)

    def _open(self) -> Channel:
        """A process that runs neither sources nor tests needs no channel."""
        with self._lock:
            if self._channel is None:
                manifest = self._manifest
                channel = Channel(manifest.run_folder, manifest.probe_count, manifest.counts)
                channel.send(line("enter", self.context) + "".join(self._load_lines))
                Probe.hits = channel.hits
                Probe.store_hit = channel.hits.__setitem__
                if channel.counts is not None:
                    Probe.counts = channel.counts
                    Probe.store_count = channel.counts.__setitem__
                self._channel = channel
            return self._channel

    def send(self, *fields: object) -> None:
        self._open().send(line(*fields))

    def after_fork(self) -> None:
        """The child goes on in the context of its parent, but ends none of its tests."""
        self._lock = RLock()
        self.test = None
        if self._channel is not None:
            self._parents_channels.append(self._channel)
            self._channel = None
            self._has_parents_gates = True
            self._open()

    def probes_of(self, source: Source) -> list[Probe]:
        with self._lock:
            if source not in self.loaded:
                channel = self._open()
                first_slot = len(self._probes)
                self.loaded[source] = new_probes(first_slot, source.probe_count)
                self._probes += self.loaded[source]
                self._load_lines.append(line("load", source.path, source.plan, source.probe_count))
                channel.send(self._load_lines[-1])
            return self.loaded[source]

    def _place_of(self, slot: int) -> tuple[str, int, int]:
        for source, probes in list(self.loaded.items()):
            if probes[0].slot <= slot <= probes[-1].slot:
                return source.path, source.checksum, slot - probes[0].slot
        raise LookupError(slot)

    def _probe_at(self, path: str, checksum: int, index: int) -> object:
        source = self._manifest.by_path.get(path)
        if source is None or source.checksum != checksum:
            return b""
        return self.probes_of(source)[index]

    def at_exit(self) -> None:
        if self._channel is None:
            report_idle(self._manifest.run_folder)
        else:
            self._flush(self._channel)

    def _flush(self, channel: Channel) -> None:
        """Moves the hits from shared memory to the log, and opens their gates again."""
        hits = channel.hits
        probes = self._probes
        snapshot = hits[: len(probes)]
        for mark in range(PLAIN_MARK, self._starters.highest_mark + 1):
            slots = _offsets_of(mark, snapshot)
            if not slots:
                continue
            numbers = " ".join(map(str, slots))
            contexts = {self.context, self._starters.test_by_mark.get(mark, self.context)}
            channel.send("".join([f"hits\t{context}\t{numbers}\n" for context in contexts]))
            # In this order, another thread can never leave a gate closed with no hit behind it.
            for slot in slots:
                hits[slot] = 0
                probes[slot].hex = None

    def enter(self, context: str, announcement: str = "") -> None:
        """Hits from now on, and those of processes started from now on, go to `context`."""
        channel = self._open()
        self._flush(channel)
        if self._has_parents_gates:
            self._has_parents_gates = False
            for probe in self._probes:
                probe.hex = None
        self.context = context
        self._starters.switch(context)
        putenv("COVLENS_CONTEXT", context)
        channel.send(announcement + line("enter", context))

    def may_report_tests(self) -> bool:
        """Tests that run inside a test, in this process or a child, are part of the outer one."""
        return self.context == NO_TEST

    def begin_test(self, test_id: str, home: str) -> Test:
        """`home` is the file that declares the test, or empty if that is not known."""
        if isinstance(Probe.thread, Unmarked):
            Probe.thread = ThreadMark(self._starters.mark_for_this_thread)
        self._tests_begun += 1
        context = f"{self._open().name}/{self._tests_begun}"
        announcement = line("test", context, monotonic_ns(), test_id) + line("home", context, home)
        self.enter(context, announcement)
        self.test = Test(context)
        return self.test

    def end_test(self) -> None:
        test, self.test = self.test, None
        if test is None:
            return
        microseconds = (monotonic_ns() - test.started) // 1000
        message = test.message[:MAX_MESSAGE_LENGTH]
        result = line("result", test.context, test.outcome, microseconds, message)
        frames = [line("frame", test.context, *frame) for frame in test.frames[-_MAX_FRAMES:]]
        if self._survivors.has_any_of(test.context):
            result += line("lasting", test.context)
        self.enter(NO_TEST, result + "".join(frames))

    def report_unrun_test(
        self, test_id: str, home: str, outcome: str, message: str, frames: Stack
    ) -> None:
        """For what a runner counts like a test, such as a module that could not be imported."""
        test = self.begin_test(test_id, home)
        test.outcome = outcome
        test.message = message
        test.frames = frames
        self.end_test()


def _offsets_of(mark: int, snapshot: bytes | bytearray) -> list[int]:
    find = snapshot.find
    offsets = []
    offset = find(mark, FIRST_SLOT)
    while offset >= 0:
        offsets.append(offset)
        offset = find(mark, offset + 1)
    return offsets
