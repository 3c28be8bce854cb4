"""The objects that instrumented code holds among its constants."""

from __future__ import annotations

from _frozen_importlib_external import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, ClassVar

# Compiled code names a probe by this prefix and its index, until it is linked.
PLACEHOLDER = b"\0covlens probe "

_UNPICKLE = (
    "getattr(__import__('_frozen_importlib_external').SourceFileLoader,"
    " '_covlens_probe', lambda *_: b'')(*place)"
)


class Probe(bytearray):
    """A gate in front of one byte of shared memory.

    While `hex` is None the gate is open: the code stores into `hits`, and closes it. For the
    rest of the test, passing the probe costs one attribute load.

    The odd base class and name keep `marshal` working. It writes a probe as plain bytes, whose
    `hex` is a method, so the copy runs with every gate closed.
    """

    __slots__ = ("hex", "slot")
    hex: Any
    slot: int

    hits: ClassVar[Any]
    counts: ClassVar[Any]
    store_hit: ClassVar[Callable[[int, int], None]]
    store_count: ClassVar[Callable[[int, int], None]]
    thread: ClassVar[Any]
    place_of: ClassVar[Callable[[int], tuple[str, int, int]]]

    # Code objects hash and compare their constants.
    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        """A function pickled by value is measured in another process, if that has the runtime."""
        return eval, (_UNPICKLE, {"place": Probe.place_of(self.slot)})


def new_probes(first_slot: int, count: int) -> list[Probe]:
    probes = []
    for slot in range(first_slot, first_slot + count):
        probe = Probe()
        probe.hex = None
        probe.slot = slot
        probes.append(probe)
    return probes


def resolve_pickles_with(find: Callable[[str, int, int], object]) -> None:
    SourceFileLoader._covlens_probe = find  # type: ignore[attr-defined]
