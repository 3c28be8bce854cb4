"""Live coverage on loopback: a click's way to the page, many agents, and a Go service's throughput.

The agents' peer is a Go server that only reads their reports. The service's are its plain build and
`go build -cover`. The agents run on SQLite, and under scripts/with-postgres on PostgreSQL too.
"""

import argparse
import json
import os
import re
import select
import shutil
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import go_corpus
from corpus import COVLENS, ENVIRONMENT, TOOLS
from go_corpus import go
from server import TOKEN, fetch

BENCH = Path(__file__).resolve().parent
EXAMPLE = BENCH.parent / "examples/staging"
AGENTS = 500
SECONDS = 30
USUAL_SLOTS = 200
FILES = 100
LINES_PER_FILE = 200
ROUNDS = 31


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


@contextmanager
def running(command: list[str], address: str, folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    """Waits until it listens, and kills it afterwards."""
    environment = ENVIRONMENT | {"COVLENS_TOKEN": TOKEN}
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=quiet, stderr=quiet) as it:
        try:
            host, port = address.split(":")
            while it.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex((host, int(port))) == 0:
                        break
                time.sleep(0.02)
            yield it
        finally:
            it.kill()


def serve(address: str, database: str) -> list[str]:
    return [COVLENS, "serve", f"--listen={address}", f"--database={database}"]


def covlens(folder: Path, address: str, *words: str) -> str:
    command = [COVLENS, *words, f"--server=http://{address}", f"--project={folder.name}"]
    environment = ENVIRONMENT | {"COVLENS_TOKEN": TOKEN}
    ended = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if ended.returncode != 0:
        raise SystemExit(ended.stderr)
    return ended.stdout


def click() -> None:
    ports = {f"{it}_PORT": free_address().split(":")[1] for it in ("SERVER", "SHOP", "COUNTERS")}
    environment = {**os.environ, **ports, "COVLENS_BINARY": COVLENS}
    pipe = subprocess.PIPE
    with subprocess.Popen(
        EXAMPLE / "start", env=environment, stdin=pipe, stdout=pipe, text=True
    ) as example:
        assert example.stdout
        shop, lane, token, _ = [example.stdout.readline().split()[-1] for _ in range(4)]
        playwright = str(TOOLS / "javascript/browser/node_modules/playwright-core")
        chromium = shutil.which("chromium") or "chromium"
        print("From a click to its line turning green:", flush=True)
        script = str(BENCH / "live_click.cjs")
        subprocess.run(["node", script, playwright, chromium, shop, lane, token], check=True)


def play_agents(scratch: Path, address: str) -> subprocess.Popen[bytes]:
    counts = [f"-agents={AGENTS}", f"-seconds={SECONDS}", f"-slots={FILES * LINES_PER_FILE}"]
    command = [str(scratch / "agents"), f"-address={address}", f"-first={USUAL_SLOTS}", *counts]
    return subprocess.Popen(command, stdout=subprocess.PIPE)


def tally_of(agents: subprocess.Popen[bytes]) -> Any:
    tally = json.loads(agents.communicate()[0])
    return tally | {"p99": statistics.quantiles(tally["Milliseconds"], n=100)[-1]}


def peak_megabytes(process: subprocess.Popen[bytes]) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def many_agents(scratch: Path, name: str, database: str, peer_p99: float) -> None:
    """Each line of the project has a slot of its own, and each report a line that no other has."""
    folder, address = scratch / f"agents-{name}", free_address()
    folder.mkdir()
    for number in range(FILES):
        (folder / f"part{number:03}.py").write_text("print()\n" * LINES_PER_FILE)
    command = serve(address, database)

    def start_agents(lane: str) -> subprocess.Popen[bytes]:
        token = json.loads(covlens(folder, address, "instrument", "--for-plugin", f"--lane={lane}"))
        return play_agents(scratch, f"http://{address}/api/v1/hits?token={token['token']}")

    def describe(lane: str, tally: Any) -> str:
        report = json.loads(covlens(folder, address, "report", "--format=json", f"--lane={lane}"))
        lost = USUAL_SLOTS + len(tally["Slots"]) - report["totals"]["lines"]["covered"]
        return (
            f"p99 {tally['p99']:.1f} ms ({tally['p99'] / peer_p99:.1f} times the peer), "
            f"{tally['Failures']} reports repeated, {lost} of {len(tally['Slots'])} hits lost"
        )

    with running(command, address, folder) as server:
        agents = start_agents("steady")
        lane = f"projects/{folder.name}/lanes/steady"
        fetch(f"http://{address}/api/v1/{lane}/start", {"name": "a case"})
        assert agents.stdout
        while not select.select([agents.stdout], [], [], 0.4)[0]:
            fetch(f"http://{address}/{lane}")
        outcome = describe("steady", tally_of(agents))
        print(f"  {name}: {outcome}; peak {peak_megabytes(server):.0f} MB", flush=True)
        agents = start_agents("killed")
        time.sleep(SECONDS / 3)
    time.sleep(3)
    with running(command, address, folder) as server:
        outcome = describe("killed", tally_of(agents))
        print(f"  {name}, killed for 3 s: {outcome}; peak {peak_megabytes(server):.0f} MB")


def agents(scratch: Path) -> None:
    go(["build", "-o", str(scratch / "agents"), "./agents"], BENCH / "live")
    go(["build", "-o", str(scratch / "peer"), "."], EXAMPLE / "shop/api")
    address = free_address()
    with running([str(scratch / "peer"), "-listen", address], address, scratch):
        peer_p99 = tally_of(play_agents(scratch, f"http://{address}/api/quote"))["p99"]
    print(f"{AGENTS} agents for {SECONDS} s, with a lane's page open; the peer {peer_p99:.1f} ms:")
    many_agents(scratch, "SQLite", str(scratch / "agents.db"), peer_p99)
    if postgres := os.environ.get("COVLENS_TEST_POSTGRES"):
        many_agents(scratch, "PostgreSQL", postgres, peer_p99)


def compare_builds(folder: Path, package: str, route: str, body: bytes, server: str) -> None:
    scratch = folder.parent
    covlens(folder, server, "instrument", f"--out={scratch / 'mirror'}")
    builds = {
        "plain": (folder, []),
        "covlens": (scratch / "mirror", []),
        "go build -cover": (folder, ["-cover", "-coverpkg=./..."]),
    }
    rates: dict[str, list[float]] = {name: [] for name in builds}
    with ExitStack() as services:
        addresses = {}
        for number, (name, (source, flags)) in enumerate(builds.items()):
            program = str(scratch / f"{folder.name}-{number}")
            go(["build", *flags, "-o", program, package], source)
            address = addresses[name] = free_address()
            services.enter_context(running([program, "-listen", address], address, scratch))
        for _ in range(ROUNDS):
            for name, address in addresses.items():
                load = [str(scratch / "load"), f"-address=http://{address}{route}"]
                rates[name].append(float(subprocess.check_output(load, input=body)))
    lines = json.loads(covlens(folder, server, "report", "--format=json"))["totals"]["lines"]
    plain = rates.pop("plain")
    shares = [
        f"{name} {statistics.median(a / b for a, b in zip(own, plain, strict=True)):.1%}"
        for name, own in rates.items()
    ]
    print(
        f"  {folder.name}: plain {statistics.median(plain):.0f} requests/s | {' | '.join(shares)}"
        f" | {lines['covered']} lines reported",
        flush=True,
    )


def throughput(scratch: Path) -> None:
    go(["build", "-o", str(scratch / "load"), "./load"], BENCH / "live")
    shop = shutil.copytree(EXAMPLE / "shop/api", scratch / "shop")
    goldmark = shutil.copytree(go_corpus.chosen(["goldmark"])[0].fetch(), scratch / "goldmark")
    (goldmark / "render").mkdir()
    shutil.copy(BENCH / "live/render.go.txt", goldmark / "render/main.go")
    markdown = (goldmark / "README.md").read_bytes()[:4096]

    print("Throughput of a service that pushes:")
    address = free_address()
    with running(serve(address, str(scratch / "throughput.db")), address, scratch):
        compare_builds(shop, ".", "/api/quote", b'{"books": 2}', address)
        compare_builds(goldmark, "./render", "/", markdown, address)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="click, agents or throughput; by default all")
    parts = parser.parse_args().parts or ["click", "agents", "throughput"]
    with tempfile.TemporaryDirectory() as scratch:
        if "click" in parts:
            click()
        if "agents" in parts:
            agents(Path(scratch))
        if "throughput" in parts:
            throughput(Path(scratch))


if __name__ == "__main__":
    main()
