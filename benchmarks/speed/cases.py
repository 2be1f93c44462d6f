"""Each case runs us and a peer one after the other, and gives rows of results."""

import json
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.speed.browsing import timed_in_browser
from benchmarks.speed.generating import write_departments, write_sites
from benchmarks.speed.measuring import Row, Usage, graphsvc, measured, speedup
from benchmarks.speed.servers import running
from benchmarks.speed.using import lookups, tag
from graphsvc.system.tables import format_table, read_table

_PROGRAMS = "benchmarks.speed.programs"
_REPEATS = 5


@dataclass
class Bench:
    data: Path
    scratch: Path
    share: float

    def size(self, full: int) -> int:
        return max(round(full * self.share), 1)

    @cached_property
    def sites(self) -> dict[Path, Usage]:
        """Each folder of real pages, with trafilatura's time on it."""
        folders = map(self._unpacked, ("crawl.tar.xz", "campuses/berkeley.tar.xz"))
        return {folder: measured(_PROGRAMS, "trafilatura", folder) for folder in folders}

    def _unpacked(self, archive: str) -> Path:
        shutil.unpack_archive(self.data / archive, self.scratch)
        folder = self.scratch / Path(archive).name.partition(".")[0]
        rows = read_table(folder / "manifest.csv", ["file"])
        Random(0).shuffle(rows)
        kept = self.size(len(rows))
        for row in rows[kept:]:
            (folder / row["file"]).unlink()
        columns = ("file", "institution", "url")
        manifest = format_table(columns, ([row[column] for column in columns] for row in rows[:kept]))
        (folder / "manifest.csv").write_text(manifest, encoding="utf-8", newline="")
        return folder

    def labels(self, count: int) -> list[str]:
        every = (self.data / "labels-100k.txt").read_text(encoding="utf-8").splitlines()
        return Random(0).sample(every, min(count, len(every)))

    def label_file(self, count: int) -> Path:
        file = self.scratch / f"labels-{count}.txt"
        file.write_text("\n".join(self.labels(count)), encoding="utf-8")
        return file

    @property
    def workspace(self) -> Path:
        return self.scratch / "workspace"

    def build(self, source: Path, server: int) -> Usage:
        return graphsvc("build", source, "-w", self.workspace, "-o", self.workspace / "out", "--json", server=server)


def extract(bench: Bench) -> Iterator[Row]:
    for folder, peer in bench.sites.items():
        yield speedup(f"extract, {folder.name}", graphsvc("extract", folder, "--json"), "trafilatura", peer)


def build(bench: Bench) -> Iterator[Row]:
    """The first build, rebuilds, and the commands that read the glossary."""
    for folder, peer in bench.sites.items():
        pages = shutil.copytree(folder, bench.scratch / f"changing-{folder.name}")
        with running(bench.workspace) as server:
            first = bench.build(pages, server)
            yield speedup(f"first build, {folder.name}", first, "trafilatura", peer)
            yield from _stages(first)
            yield from _readers(bench)
            same = bench.build(pages, server)
            _change_pages(pages, bench.labels)
            changed = bench.build(pages, server)
        for what, usage in (("no page", same), ("1% of pages", changed)):
            yield Row(f"rebuild, {what} changed", usage, "first build", first, f"{usage.seconds / first.seconds:.1%}")
        yield from _stages(changed)


def _change_pages(folder: Path, labels: Callable[[int], list[str]]) -> None:
    """One page in a hundred gains a sentence that names a new topic."""
    pages = sorted(folder.rglob("*.html"))[::100]
    for page, label in zip(pages, labels(len(pages)), strict=True):
        page.write_bytes(page.read_bytes() + f"<p>Our research interests include {label}.</p>".encode())


def _readers(bench: Bench) -> Iterator[Row]:
    for command in ("--help", "why chemistry", "search engineering", "tree", "experts chemistry", "export skos"):
        runs = [graphsvc("-w", bench.workspace, *command.split()) for _ in range(_REPEATS)]
        usage = replace(runs[-1], seconds=median(run.seconds for run in runs))
        yield Row(f"{command} (median)", usage)


def dedupe(bench: Bench) -> Iterator[Row]:
    file = bench.label_file(count := bench.size(100_000))
    theirs = measured(_PROGRAMS, "semhash", file)
    yield speedup(f"dedupe, {count:,} labels", graphsvc("dedupe", file), "SemHash", theirs)


def resolve(bench: Bench) -> Iterator[Row]:
    """Our whole command against the resolver's own run, with its nodes already in the graph."""
    file = bench.label_file(count := bench.size(10_000))
    with running(bench.workspace, apoc=True):
        theirs = _work_alone("fuzzy_resolver", bench.workspace, file)
    yield speedup(f"dedupe, {count:,} labels", graphsvc("dedupe", file), "neo4j-graphrag's resolver", theirs)


def write(bench: Bench) -> Iterator[Row]:
    """Each writer has a new server. The peer runs with our Java flags and with Java's own, and its best time counts."""
    arguments = (bench.workspace, count := bench.size(200_000))
    with running(bench.workspace) as server:
        ours, again = (_work_alone("our_writer", *arguments, server=server) for _ in range(2))
    peers = {}
    for flags, tuned in (("our", True), ("Java's", False)):
        with running(bench.workspace, apoc=True, tuned=tuned) as server:
            peers[f"neo4j-graphrag, {flags} flags"] = _work_alone("graphrag_writer", *arguments, server=server)
    best, other = sorted(peers.items(), key=lambda peer: peer[1].seconds)
    yield speedup(f"write {count:,} nodes", ours, *best)
    yield Row("- the peer's slower run", ours, *other)
    yield Row("- the same again", again)


def export(bench: Bench) -> Iterator[Row]:
    arguments = (bench.scratch / "export.ttl", count := bench.size(100_000))
    ours, theirs = (_work_alone(program, *arguments) for program in ("our_export", "rdflib_export"))
    yield speedup(f"export {count:,} concepts", ours, "rdflib", theirs)


def workbench(bench: Bench) -> Iterator[Row]:
    """In Chromium, from the key to the frame that shows the answer."""
    write_departments(sites := bench.scratch / "departments", bench.labels(bench.size(33_500)))
    with running(bench.workspace) as server:
        bench.build(sites, server)
        yield from timed_in_browser(bench.workspace)


def growth(bench: Bench) -> Iterator[Row]:
    """Ten times the pages, from ten times the institutions."""
    count = bench.size(2_000)
    small, large = (_generated_build(bench, pages)[0].ours for pages in (count, 10 * count))
    sizes = (f"build {10 * count:,} pages", large, f"{count:,} pages", small)
    yield Row(
        *sizes, f"{large.seconds / small.seconds:.1f}x the time, {large.client_mb / small.client_mb:.2f}x the memory"
    )


def memory(bench: Bench) -> Iterator[Row]:
    """Ten times the pages and institutions, with the same terms."""
    count = bench.size(10_000)
    small, large = (_generated_build(bench, pages, count)[0].ours for pages in (count, 10 * count))
    sizes = (f"build {10 * count:,} pages", large, f"{count:,} pages", small)
    yield Row(*sizes, f"{large.client_mb / small.client_mb:.2f}x the memory")


def scale(bench: Bench) -> Iterator[Row]:
    yield from _generated_build(bench, bench.size(100_000))


def _generated_build(bench: Bench, pages: int, with_new_terms: int | None = None) -> list[Row]:
    write_sites(sites := bench.scratch / "sites", pages, with_new_terms)
    with running(bench.workspace) as server:
        usage = bench.build(sites, server)
        rows = [Row(f"build {pages:,} pages", usage, result=f"{_megabytes(sites):,} MB of HTML")]
        rows += _stages(usage)
        query = "MATCH (n) RETURN count(n) AS nodes, COUNT { ()-->() } AS relationships"
        counts = json.loads(graphsvc("query", query, "-w", bench.workspace, "--json").output)
        rows += [_part(name, 0, f"{count:,}") for name, count in counts.items()]
        folders = [bench.workspace / name for name in ("server", "snapshots", "cache", "out")]
        rows += [_part(f"disk: {folder.name}", 0, f"{_megabytes(folder):,} MB") for folder in folders]
    shutil.rmtree(sites)
    return rows


def _stages(build: Usage) -> Iterator[Row]:
    stages = [json.loads(line) for line in build.output.splitlines()]
    yield from (_part(stage["stage"], stage["seconds"], f"{stage['kept']:,} kept") for stage in stages)
    yield _part("start, last writes, release", build.seconds - sum(stage["seconds"] for stage in stages))


def _part(name: str, seconds: float, result: str = "") -> Row:
    return Row(f"- {name}", Usage(seconds), result=result)


def _work_alone(program: str, *arguments: object, server: int | None = None) -> Usage:
    usage = measured(_PROGRAMS, program, *arguments, server=server)
    return replace(usage, seconds=float(usage.output))


def _megabytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) // 1024**2


_CASES = (extract, build, dedupe, resolve, write, export, tag, lookups, workbench, growth, memory, scale)
CASES = {case.__name__: case for case in _CASES}
