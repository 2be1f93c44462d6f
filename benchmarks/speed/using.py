"""The glossary at work: tagging beside Annif, and lookups over HTTP."""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import quantiles
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urlencode, urlsplit

import psutil

from benchmarks.scoring import scored
from benchmarks.speed.generating import write_sites
from benchmarks.speed.measuring import Row, Usage, graphsvc, measured_command, speedup
from benchmarks.speed.servers import running
from graphsvc.glossary.access import reading
from graphsvc.glossary.known import add_entry
from graphsvc.glossary.model import Concept
from graphsvc.glossary.settings import DEFAULT_BASE_IRI
from graphsvc.glossary.store.concepts import read_hierarchy, write_hierarchy
from graphsvc.language.analyser import sentences
from graphsvc.language.vocabulary import backbone
from graphsvc.sources.vocabularies.reading import read_vocabulary
from graphsvc.system.files import read_jsonl

if TYPE_CHECKING:
    from benchmarks.speed.cases import Bench

_CLIENTS = 20
_ANNIF_PROJECT = "[yake]\nname=yake\nlanguage=en\nbackend=yake\nvocab=topics\nanalyzer=snowball(english)\n"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_LOOKUPS: dict[str, Callable[[Concept], str]] = {
    "Skosmos lookup": lambda c: "/rest/v1/glossary/lookup?" + urlencode({"label": c.label}),
    "Skosmos search": lambda c: "/rest/v1/search?" + urlencode({"query": f"{c.label[:5]}*", "maxhits": 20}),
    "Skosmos narrower": lambda c: "/rest/v1/glossary/narrower?" + urlencode({"uri": DEFAULT_BASE_IRI + c.id}),
    "reconcile": lambda c: _reconciling(c.label),
    "reconcile, misspelt": lambda c: _reconciling(c.label[:3] + c.label[4:]),
    "reconcile, by meaning": lambda c: _reconciling(f"recent work on {c.label}"),
    "reconcile, suggest": lambda c: "/reconcile/suggest/entity?" + urlencode({"prefix": c.label[:8]}),
    "a concept's page": lambda c: f"/concepts/{c.id}",
}


def tag(bench: "Bench") -> Iterator[Row]:
    """Each has read the vocabulary once before. `annif`, with its extra `yake`, must be on the PATH."""
    papers, vocabulary = bench.data / "tagging" / "papers.jsonl", bench.data / "tagging" / "cso.csv"
    abstracts = _abstracts(bench, count := bench.size(10_000))
    f1 = _f1(bench, graphsvc("tag", papers, "--under", vocabulary, "--json").output)
    ours = graphsvc("tag", abstracts, "--under", vocabulary, "--json")
    if not (program := shutil.which("annif")):
        yield Row(f"tag {count:,} abstracts", ours, result=f"F1 {f1}; no annif on the PATH")
        return
    (home := bench.scratch / "annif").mkdir()
    (home / "projects.cfg").write_text(_ANNIF_PROJECT)
    (home / "topics.ttl").write_text("".join(_as_turtle(vocabulary)), encoding="utf-8")

    def annif(*arguments: object) -> Usage:
        return measured_command([program, *map(str, arguments)], folder=home)

    def suggestions(texts: Path, limit: int) -> Usage:
        rows = [json.dumps({"text": row["text"]}) + "\n" for _, row in read_jsonl(texts)]
        (home / "texts.jsonl").write_text("".join(rows))
        usage = annif("index", "yake", "texts.jsonl", "--limit", limit, "--no-include-doc", "--output", "-")
        assert len(usage.output.splitlines()) == len(rows)
        return usage

    annif("load-vocab", "topics", "topics.ttl")
    found = [json.loads(line)["results"] for line in suggestions(papers, 20).output.splitlines()]
    best, limit = max((_f1(bench, _as_ours(papers, found, limit)), limit) for limit in (5, 10, 15, 20))
    theirs = suggestions(abstracts, limit)
    yield speedup(f"tag {count:,} abstracts", ours, "Annif with YAKE", theirs)
    yield Row("- F1 on the papers", Usage(0), f"at its best limit, {limit}", None, f"{f1:.3f} against {best:.3f}")


def lookups(bench: "Bench") -> Iterator[Row]:
    """Each client asks again as soon as it has its answer, and shares the cores with the service."""
    write_sites(sites := bench.scratch / "one-site", 20)
    with running(bench.workspace) as server:
        bench.build(sites, server)
        concepts = _with_the_backbone(bench.workspace, bench.size(20_000))
        shutil.rmtree(sites)
        command = [sys.executable, "-m", "graphsvc", "serve", "-w", bench.workspace, "--port", "0", "--no-open"]
        with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as service:
            try:
                port = urlsplit(service.stdout.readline().strip()).port
                for name, path_of in _LOOKUPS.items():
                    paths = [path_of(concept) for concept in Random(name).choices(concepts, k=200 * _CLIENTS)]
                    _waits(port, [_reconciling("no such words"), *paths[:100]])
                    before = sum(service.cpu_times()[:2])
                    with ThreadPoolExecutor(_CLIENTS) as pool:
                        shares = [pool.submit(_waits, port, paths[first::_CLIENTS]) for first in range(_CLIENTS)]
                    slow = quantiles([wait for share in shares for wait in share.result()], n=20)[-1]
                    each = 1000 * (sum(service.cpu_times()[:2]) - before) / len(paths)
                    usage = Usage(0, service.memory_info().rss // 1024**2)
                    work = f"{name}, {len(concepts):,} concepts, {each:.2f} ms of CPU"
                    yield Row(work, usage, result=f"{1000 * slow:.0f} ms at the 95th percentile")
            finally:
                service.terminate()


def _reconciling(cell: str) -> str:
    return "/reconcile?" + urlencode({"queries": json.dumps({"q": {"query": cell}})})


def _abstracts(bench: "Bench", count: int) -> Path:
    """No two are alike. Each has a paper's title, two sentences of the papers, and five of a book on their subject."""
    papers = [row["text"].partition("\n") for _, row in read_jsonl(bench.data / "tagging" / "papers.jsonl")]
    said = [sentence for *_, text in papers for sentence in sentences(text)]
    passages = read_jsonl(bench.data / "links" / "d2l" / "chunks.jsonl")
    book = [" ".join(one.split()) for _, row in passages for one in sentences(row["text"]) if 80 < len(one) < 300]
    chance = Random(0)
    texts = (
        f"{chance.choice(papers)[0]}\n{' '.join(chance.sample(said, 2) + chance.sample(book, 5))}" for _ in range(count)
    )
    file = bench.scratch / "abstracts.jsonl"
    file.write_text("".join(json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts)))
    return file


def _as_turtle(vocabulary: Path) -> Iterator[str]:
    for entry in read_vocabulary(vocabulary):
        subject = f"<urn:topic:{quote(entry.id)}>"
        yield f"{subject} a <{_SKOS}Concept>; <{_SKOS}prefLabel> {json.dumps(entry.label)}@en .\n"
        yield from (f"{subject} <{_SKOS}altLabel> {json.dumps(name)}@en .\n" for name in entry.alt_labels)


def _as_ours(papers: Path, found: list[list[dict[str, str]]], limit: int) -> str:
    ids = ([{"id": unquote(one["uri"].removeprefix("urn:topic:"))} for one in own[:limit]] for own in found)
    rows = zip(read_jsonl(papers), ids, strict=True)
    return "".join(json.dumps({"id": paper["id"], "concepts": concepts}) + "\n" for (_, paper), concepts in rows)


def _f1(bench: "Bench", output: str) -> float:
    (file := bench.scratch / "tags.jsonl").write_text(output, encoding="utf-8")
    return scored(bench.data, "tag", bench.data / "tagging" / "papers.jsonl", file)["f1"]


def _with_the_backbone(workspace: Path, count: int) -> list[Concept]:
    """Publishes the backbone's entries from the top, as a curator might, until the glossary has so many."""
    with reading(workspace) as graph:
        hierarchy = read_hierarchy(graph)
        for entry in sorted(backbone(), key=lambda entry: entry.level)[:count]:
            hierarchy.change(add_entry(hierarchy, entry).id, status="published", curated=True)
        hierarchy.originals = {}
        graph.atomically(lambda writing: write_hierarchy(writing, hierarchy))
    return [concept for concept in hierarchy if concept.published]


def _waits(port: int, paths: Sequence[str]) -> list[float]:
    waits = []
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        for path in paths:
            started = time.perf_counter()
            connection.request("GET", path)
            answer = connection.getresponse()
            assert (answer.status, bool(answer.read())) == (200, True), path
            waits.append(time.perf_counter() - started)
    return waits
