"""Instruments every non-test file of Go's standard library, and checks that the result is Go.

All files are parsed, and those for the given systems (by default this one) are compiled. The probes
call a package that imports nothing, since the real runtime is built on the code under test.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from corpus import COVLENS, ENVIRONMENT
from go_corpus import go

PROBES_PACKAGE = "covlensprobes"
PROBES = """package covlensprobes
const CovlensStores = true
var CovlensMemory struct{ Hits [1 << 24]byte }
type CovlensSlot int
func CovlensHit(slot int) { CovlensMemory.Hits[slot] = 1 }
func CovlensPass(slot int) int { CovlensHit(slot); return 0 }
func (slot CovlensSlot) Pass(value any) any { CovlensHit(int(slot)); return value }
func CovlensLoad(path, code string, firstSlot, probeCount int) int { return 0 }
"""

# The overlay lasts only as long as the command.
KEEP_OVERLAY = """
overlay=${GOFLAGS#*-overlay=}
overlay=${overlay%%/overlay.json*}
cp -R "${overlay%/*}" ../overlay && cp "$overlay/overlay.json" ../overlay
"""


def instrument(library: Path, scratch: Path, flags: list[str]) -> dict[Path, Path]:
    """Returns the instrumented copy of each file that has probes."""
    project = scratch / "project"
    names = [path.relative_to(library) for path in library.rglob("*.go") if path.is_file()]
    names = [
        name
        for name in names
        if name.parts[0] != "cmd" and "testdata" not in name.parts and name.stem[-5:] != "_test"
    ]
    for name in names:
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(library / name, project / name)
    (project / "covlens.toml").write_text(f"sources = {json.dumps(list(map(str, names)))}")
    run = [COVLENS, "run", *flags, "--", "sh", "-c", KEEP_OVERLAY]
    subprocess.run(run, cwd=project, check=True, capture_output=True)

    report = subprocess.run([COVLENS, "report", "--format=json"], cwd=project, capture_output=True)
    skipped = json.loads(report.stdout)["skipped"]
    print(f"{len(names)} files, {len(skipped)} places skipped", *skipped, sep="\n  ", flush=True)
    replaced = json.loads((scratch / "overlay/overlay.json").read_text())["Replace"]
    return {
        library / Path(original).relative_to(project): scratch / "overlay" / Path(copy).name
        for original, copy in replaced.items()
        if Path(original).is_relative_to(project)
    }


def check(scratch: Path, systems: list[str], flags: list[str]) -> None:
    library = Path(go(["env", "GOROOT"], scratch).strip()) / "src"
    copies = instrument(library, scratch, flags)
    for original, copy in copies.items():
        text = copy.read_bytes()
        if text.count(b"\n") != original.read_bytes().count(b"\n"):
            raise SystemExit(f"{original} has gained or lost a line")
        probes_import = f'_covlens "{PROBES_PACKAGE}"'.encode()
        copy.write_bytes(text.replace(b'_covlens "container/ring"', probes_import, 1))
    subprocess.run(["gofmt", "-l", "-e", *copies.values()], check=True, stdout=subprocess.DEVNULL)
    print(f"{len(copies)} files have probes, and parse", flush=True)

    (scratch / "probes.go").write_text(PROBES)
    copies[library / PROBES_PACKAGE / "probes.go"] = scratch / "probes.go"
    overlay = {"Replace": {str(original): str(copy) for original, copy in copies.items()}}
    (scratch / "overlay.json").write_text(json.dumps(overlay))
    for system in systems or [go(["env", "GOOS"], scratch).strip()]:
        build = ["go", "build", "-overlay=overlay.json", "std"]
        subprocess.run(build, cwd=scratch, env={**ENVIRONMENT, "GOOS": system}, check=True)
        print(f"the library compiles for {system}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*")
    parser.add_argument("--paths", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        check(Path(folder).resolve(), arguments.systems, ["--paths"] * arguments.paths)
