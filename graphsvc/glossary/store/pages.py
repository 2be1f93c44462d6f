"""The pages of a build. Their bodies are in the snapshots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import orjson
import zstandard

from graphsvc.glossary.store.terms import SUPERSEDED
from graphsvc.graph.records import Node
from graphsvc.graph.schema import glossary as schema
from graphsvc.graph.store import Graph
from graphsvc.sources.pages.page import Page, SetAside
from graphsvc.sources.snapshots import Snapshots
from graphsvc.system.chunks import chunked
from graphsvc.system.ids import content_id


@dataclass(frozen=True, slots=True)
class StoredPage:
    id: str
    institution: str
    file: str
    url: str
    sha256: str
    charset: str | None = None
    fetched_at: str | None = None
    origin: str | None = None
    file_key: str | None = None

    @property
    def address(self) -> str:
        return self.url or self.file

    def load(self, snapshots: Snapshots) -> Page:
        return Page(self.institution, self.file, self.url, snapshots.get(self.sha256), self.charset, self.fetched_at)


class _PackedPages:
    def __init__(self, pages: Sequence[StoredPage]) -> None:
        self._count = len(pages)
        self._parts = [zstandard.compress(orjson.dumps(part), 1) for part in chunked(pages, 1_000)]

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[StoredPage]:
        return (StoredPage(**row) for part in self._parts for row in orjson.loads(zstandard.decompress(part)))


@dataclass(frozen=True)
class Input:
    pages: Sequence[StoredPage] | _PackedPages = ()  # By id.
    set_aside: Sequence[SetAside] = ()

    def packed(self) -> "Input":
        """In a tenth of the memory. A build keeps its pages to the end, in case it must start again or go back."""
        return replace(self, pages=_PackedPages(list(self.pages)))

    def nodes(self) -> Iterator[Node]:
        for institution in sorted({page.institution for page in self.pages}):
            yield schema.Institution.node(institution, name=institution)
        for page in self.pages:
            yield schema.Page.node(page.id, page, publisher=page.institution)
        for unused in set(self.set_aside):
            yield schema.SetAside.node(content_id(unused), unused)


def read_institutions(graph: Graph) -> list[str]:
    return [institution["id"] for institution in graph.stored(schema.Institution, "ingest")]


def read_institution_names(graph: Graph) -> dict[str, str]:
    return {row["id"]: row["name"] for row in graph.stored(schema.InstitutionName, "extract")}


def read_pages(graph: Graph, institution: str) -> list[StoredPage]:
    return [StoredPage(**row) for row in graph.read("glossary/pages", institution=institution)[0]["pages"]]


def read_set_aside(graph: Graph, stage: str) -> list[SetAside]:
    rows = graph.stored(schema.SetAside, stage)
    return [SetAside(row["institution"], row["file"], row["reason"]) for row in rows]


def read_superseded(graph: Graph) -> Input:
    """The pages that an unfinished build has put aside. The last glossary still rests on them."""
    return Input([StoredPage(**row) for row in graph.stored(schema.Page, SUPERSEDED)])


def read_input(graph: Graph) -> Input:
    """What the last ingest found."""
    pages = [page for institution in read_institutions(graph) for page in read_pages(graph, institution)]
    return Input(sorted(pages, key=lambda page: page.id), read_set_aside(graph, "ingest"))
