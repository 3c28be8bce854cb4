"""Mutants tried per second on Rust crates, beside cargo-mutants, with one worker each.

Both start with the dependencies built. covlens's time includes its recording, and cargo-mutants's
its baseline. Mutants that do not compile count for neither.
"""

import argparse
import json
import tempfile
from pathlib import Path

import rust_corpus
from corpus import COVLENS
from measure import attempt, measure
from pace import WITH_MEMORY_LIMIT, Pace, beside, tried_in


def outdate_build(folder: Path) -> None:
    (folder / "src/lib.rs").touch()


def covlens_pace(crate: rust_corpus.Crate) -> tuple[Pace, float]:
    folder = crate.fetch()
    record = [COVLENS, "run", "--", "cargo", "test"]
    measure(record, folder)
    # The record holds earlier verdicts.
    for path in (folder / ".covlens").iterdir():
        if path.is_file() and path.name != ".gitignore":
            path.unlink()
    outdate_build(folder)
    recording = measure(record, folder).wall_seconds
    with tempfile.NamedTemporaryFile() as report:
        mutate = [COVLENS, "mutate", "--jobs=1", "--format=json", *crate.mutated_files]
        mutating = measure(["sh", "-c", '"$@" >"$0"', report.name, *mutate], folder).wall_seconds
        return Pace(tried_in(Path(report.name)), recording + mutating), recording


def peer_pace(crate: rust_corpus.Crate) -> Pace:
    folder = crate.fetch()
    program = [*WITH_MEMORY_LIMIT, *rust_corpus.cargo_mutants()]
    measure(["cargo", "test", "--no-run"], folder)
    outdate_build(folder)
    with tempfile.TemporaryDirectory() as output:
        files = [f"--file={name}" for name in crate.mutated_files]
        flags = ["--in-place", f"--output={output}", f"--shard=0/{crate.peer_shards}"]
        cost = attempt([*program, *flags, "--sharding=round-robin", *files], folder).cost
        outcomes = json.loads((Path(output) / "mutants.out/outcomes.json").read_text())
    return Pace(sum(outcomes[it] for it in ("caught", "missed", "timeout")), cost.wall_seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*")
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    for crate in rust_corpus.chosen(arguments.projects):
        own, recording = covlens_pace(crate)
        text = f"{crate.name}: covlens {own}, of which {recording:.1f} s for recording"
        if not arguments.no_peers:
            text += " | " + beside(own, "cargo-mutants", peer_pace(crate))
        print(text, flush=True)


if __name__ == "__main__":
    main()
