"""A real Perl project to measure on, fetched from Debian's sources into the ignored .tools/."""

import re
import subprocess
import tarfile
import tempfile
from pathlib import Path

from corpus import TOOLS

NAME = "Path-Tiny"
VERSION = "0.144"
PACKAGE = f"libpath-tiny-perl={VERSION}-1"
COMMAND = ["prove", "-l", "t"]


def download(scratch: Path) -> Path:
    """Asks the machine's own archives for sources, and leaves apt's settings as they are."""
    for name in ("parts", "lists/partial"):
        (scratch / name).mkdir(parents=True)
    for settings in Path("/etc/apt/sources.list.d").glob("debian*.sources"):
        text = re.sub(r"(?m)^Types:.*$", "Types: deb-src", settings.read_text())
        (scratch / "parts" / settings.name).write_text(text)
    apt = [
        "apt-get",
        "--quiet=2",
        "-oDir::Etc::SourceList=/dev/null",
        f"-oDir::Etc::SourceParts={scratch}/parts",
        f"-oDir::State::Lists={scratch}/lists",
        f"-oDir::Cache={scratch}",
    ]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "source", "--download-only", PACKAGE], cwd=scratch, check=True)
    return next(scratch.glob("*.orig.tar.gz"))


def fetch() -> Path:
    folder = TOOLS / "perl-corpus" / f"{NAME}-{VERSION}"
    if not folder.exists():
        with tempfile.TemporaryDirectory() as scratch, tarfile.open(download(Path(scratch))) as tar:
            tar.extractall(folder.parent, filter="data")
    return folder


def under_devel_cover(database: Path) -> list[str]:
    """It needs Debian's libdevel-cover-perl."""
    switches = f"-MDevel::Cover=-db,{database},-silent,1,-ignore,.,-select,^lib/"
    return ["env", f"HARNESS_PERL_SWITCHES={switches}", *COMMAND]
