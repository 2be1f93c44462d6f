"""Kill builds and their server at seeded random moments: python -m benchmarks.crashes PAGES [--kills N]"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import astuple, dataclass, fields
from itertools import cycle
from pathlib import Path

import click
import psutil

from graphsvc.cli.printing import print_table
from graphsvc.graph.server.local import LocalServer
from graphsvc.system.workspace import Workspace


@dataclass(frozen=True)
class Trial:
    victim: str
    first_build: bool
    seconds: float
    reader_saw_a_whole_glossary: bool
    same_export: bool


class _Site:
    """A workspace on a local server of its own."""

    def __init__(self, folder: Path) -> None:
        self.workspace = Workspace.at(folder / "workspace")
        self.server = LocalServer(self.workspace)
        self.release = folder / "out"

    def start(self, *arguments: object) -> subprocess.Popen[bytes]:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
        command = [sys.executable, "-m", "graphsvc", "-w", self.workspace.root, *arguments]
        return subprocess.Popen(
            list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment
        )

    def start_build(self, pages: Path) -> subprocess.Popen[bytes]:
        shutil.rmtree(self.workspace.root / "cache", ignore_errors=True)
        return self.start("build", pages, "-o", self.release, "--allow-removals")

    def finish(self, build: subprocess.Popen[bytes]) -> bytes:
        _, messages = build.communicate()
        if build.returncode:
            raise RuntimeError(messages.decode())
        return (self.release / "glossary.ttl").read_bytes()

    def timed_build(self, pages: Path) -> tuple[bytes, float]:
        started = time.monotonic()
        return self.finish(self.start_build(pages)), time.monotonic() - started

    def kill_server(self) -> bool:
        home = str(self.server.home)
        found = [p for p in psutil.process_iter(["cmdline"]) if f"--home-dir={home}" in (p.info["cmdline"] or ())]
        for process in found:
            process.kill()
        return bool(found)

    def wipe(self) -> None:
        self.server.stop()
        for folder in (self.workspace.root, self.release):  # A new workspace refuses another's release.
            shutil.rmtree(folder, ignore_errors=True)


def trials(pages: Path, scratch: Path, kills: int, first_builds: int, seed: int = 0) -> Iterator[Trial]:
    """Builds go back and forth between all pages and half of them. Only a kill that meets a running build counts."""
    half = Path(
        shutil.copytree(
            pages, scratch / "half", ignore=shutil.ignore_patterns("manifest.csv"), copy_function=shutil.copyfile
        )
    )
    for page in sorted(half.rglob("*.html"))[::2]:
        page.parent.chmod(0o700)
        page.unlink()
    site, chance = _Site(scratch), random.Random(seed)
    try:
        first, first_seconds = site.timed_build(pages)
        # After one round every concept of both has been released, and so the exports repeat.
        unbroken = {source: site.timed_build(source) for source in (half, pages)}
        sources = cycle((half, pages))
        for number in range(kills):
            victim = ("client", "server")[number % 2]
            first_build = number >= kills - first_builds
            hit = False
            while not hit:
                source = pages if first_build else next(sources)
                expected, seconds = (first, first_seconds) if first_build else unbroken[source]
                if first_build:
                    site.wipe()
                moment = chance.uniform(0.1, 1) * seconds
                hit = _kill(site, site.start_build(source), victim, moment)
                whole = {b"", first} if first_build else {export for export, _ in unbroken.values()}
                seen = site.start("export", "skos").communicate()[0]
                export = site.finish(site.start("build", source, "-o", site.release, "--allow-removals"))
            yield Trial(victim, first_build, round(moment, 2), seen in whole, export == expected)
    finally:
        site.wipe()


def _kill(site: _Site, build: subprocess.Popen[bytes], victim: str, moment: float) -> bool:
    time.sleep(moment)
    hit = build.poll() is None
    if victim == "client":
        build.kill()
    else:
        hit = hit and site.kill_server()
    if b"Traceback" in (messages := build.communicate()[1]) and victim == "server":
        raise RuntimeError(messages.decode())
    return hit


@click.command(help=__doc__)
@click.argument("pages", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--kills", default=50, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(pages: Path, kills: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        results = list(trials(pages, Path(scratch), kills, kills // 5, seed))
    print_table([field.name for field in fields(Trial)], map(astuple, results))
    sys.exit(not all(trial.reader_saw_a_whole_glossary and trial.same_export for trial in results))


if __name__ == "__main__":
    main()
