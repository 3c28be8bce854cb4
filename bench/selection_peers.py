"""What pytest-testmon and `jest --findRelatedTests` select for an edit."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from checkout import Checkout
from edits import Edit
from measure import attempt
from selection_corpus import Subject


@dataclass(frozen=True)
class Choice:
    tests: set[str]
    seconds: float


@dataclass(frozen=True)
class Peer:
    name: str
    choose: Callable[[Edit], Choice]


def peer_for(subject: Subject, own: Checkout, ids: set[str], scratch: Path) -> Peer | None:
    if "pytest" in subject.command:
        return testmon(subject, ids, scratch)
    if subject.command[0].endswith("jest"):
        return jest(subject, own, ids)
    return None


def testmon(subject: Subject, ids: set[str], scratch: Path) -> Peer:
    command = [*subject.command, "-p", "testmon.pytest_testmon", "--testmon"]
    checkout = Checkout(subject.folder, scratch / "testmon", command, ".testmondata*")

    def choose(edit: Edit) -> Choice:
        with checkout.edited(edit):
            result = attempt([*command, "--collect-only"], checkout.folder)
        return Choice(ids.intersection(result.output.splitlines()), result.cost.wall_seconds)

    return Peer("testmon", choose)


def jest(subject: Subject, own: Checkout, ids: set[str]) -> Peer:
    def choose(edit: Edit) -> Choice:
        command = [subject.command[0], "--listTests", "--findRelatedTests", edit.path]
        with own.edited(edit):
            result = attempt(command, own.folder)
        files = result.output.splitlines()
        tests = {it for it in ids if str(own.folder / it.partition("::")[0]) in files}
        return Choice(tests, result.cost.wall_seconds)

    return Peer("jest", choose)
