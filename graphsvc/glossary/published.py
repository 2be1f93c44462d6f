"""Reading the last complete glossary from the graph."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson

from graphsvc.errors import InputError
from graphsvc.graph.store import Graph, Record, connect
from graphsvc.publish.addresses import namespace
from graphsvc.publish.scheme import Concept, Deprecated, Label, Match, Quote, Scheme
from graphsvc.system.workspace import Workspace


@contextmanager
def reading(folder: Workspace | Path | str | None, built: bool = True) -> Iterator[Graph]:
    """The graph, between two commits of a glossary. Neo4j alone would let a reader see half of one."""
    workspace = Workspace.at(folder)
    if not workspace.id_file.exists():
        raise no_glossary(workspace)
    with connect(workspace) as graph, workspace.lock("commit"):
        if built and not graph.read("glossary/run"):
            raise no_glossary(workspace)
        yield graph


def no_glossary(workspace: Workspace) -> InputError:
    return InputError(f"{workspace.root}: has no glossary yet. Run `graphsvc build SOURCE`, or name another workspace.")


def load_scheme(workspace: Workspace | Path | str | None = None, base_iri: str | None = None) -> Scheme:
    """The workspace's glossary, with every decision applied."""
    with reading(workspace) as graph:
        return read_scheme(graph, base_iri)


def read_scheme(graph: Graph, base_iri: str | None = None) -> Scheme:
    run = graph.read("glossary/run")[0]
    if base_iri:
        run["base_iri"] = namespace(base_iri)
    deprecated = (
        Deprecated(record["id"], Label(record["label"], record["language"]), tuple(record["successors"]))
        for record in graph.read("glossary/deprecated")
    )
    return Scheme(
        **run,
        concepts=tuple(map(_concept, graph.read("glossary/concepts")[0]["concepts"])),
        deprecated=tuple(deprecated),
    )


def _concept(stored: Record) -> Concept:
    return Concept(
        id=stored["id"],
        label=Label(stored["label"], stored["language"]),
        level=stored["level"],
        parent=stored["parent"],
        alt_labels=tuple(map(Label, stored["alt_labels"], stored["alt_languages"])),
        definition=stored.get("definition", ""),
        definition_sources=tuple(stored.get("definition_sources", ())),
        cross_listed=tuple(sorted(stored["cross_listed"])),
        related=tuple(sorted(stored["related"])),
        matches=tuple(Match(**match) for match in orjson.loads(stored.get("matches", "[]"))),
        inferred=stored["inferred"],
        confidence=stored["confidence"],
        parent_confidence=stored["parent_confidence"],
        institutions=tuple(stored["institutions"]),
        evidence_count=stored["evidence_count"],
        quotes=tuple(map(Quote, stored["quote_institutions"], stored["quote_pages"], stored["quotes"])),
    )
