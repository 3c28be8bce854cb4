"""Real Rust crates to measure on, and the peers, fetched into the ignored .tools/ folder."""

import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from corpus import TOOLS

REPOSITORY = Path(__file__).resolve().parent.parent
MUTANTS_VERSION = "27.1.0"
LLVM_PACKAGES = ["cargo-llvm-cov=0.8.5", "llvm-tools=22"]


@dataclass(frozen=True)
class Crate:
    name: str
    version: str
    mutated_files: tuple[str, ...]
    # cargo-mutants tries one of so many, so that it ends within minutes.
    peer_shards: int = 1

    def fetch(self) -> Path:
        folder = TOOLS / "rust-corpus" / f"{self.name}-{self.version}"
        if not folder.exists():
            shutil.copytree(self.downloaded(), folder)
            # Otherwise Cargo takes it for a part of our own workspace.
            with (folder / "Cargo.toml").open("a") as manifest:
                manifest.write("\n[workspace]\n")
            subprocess.run(["cargo", "fetch", "--quiet"], cwd=folder, check=True)
        return folder

    def downloaded(self) -> Path:
        with tempfile.TemporaryDirectory() as folder:
            for words in (["init", "--name=user"], ["add", f"{self.name}@={self.version}"]):
                subprocess.run(["cargo", "--quiet", *words], cwd=folder, check=True)
            metadata = subprocess.check_output(
                ["cargo", "-q", "metadata", "--format-version=1"], cwd=folder
            )
        packages = json.loads(metadata)["packages"]
        return next(Path(it["manifest_path"]).parent for it in packages if it["name"] == self.name)


CRATES = [
    Crate("semver", "1.0.28", ("src/eval.rs",)),
    Crate("regex-syntax", "0.8.8", ("src/utf8.rs",), peer_shards=10),
]


def chosen(names: list[str]) -> list[Crate]:
    return [crate for crate in CRATES if not names or crate.name in names]


def llvm_cov() -> list[str]:
    """The start of a command line for cargo-llvm-cov."""
    subprocess.run([REPOSITORY / "scripts/install-conda", "llvm-cov", *LLVM_PACKAGES], check=True)
    programs = TOOLS / "llvm-cov" / "bin"
    tools = [f"LLVM_COV={programs}/llvm-cov", f"LLVM_PROFDATA={programs}/llvm-profdata"]
    return ["env", *tools, f"{programs}/cargo-llvm-cov", "llvm-cov"]


def cargo_mutants() -> list[str]:
    """The start of a command line for cargo-mutants."""
    folder = TOOLS / "cargo-mutants"
    if not folder.exists():
        pinned = ["cargo-mutants", f"--version={MUTANTS_VERSION}", "--locked", "--debug"]
        subprocess.run(["cargo", "install", "--quiet", *pinned, f"--root={folder}"], check=True)
    return [f"{folder}/bin/cargo-mutants", "mutants"]
