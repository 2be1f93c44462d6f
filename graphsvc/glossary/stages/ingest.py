"""Ingest: each page of the sources gets a snapshot and a node."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass

from graphsvc.graph.records import Edge, Node
from graphsvc.graph.store import Graph
from graphsvc.sources.page import Page, SetAside
from graphsvc.sources.snapshots import Snapshots
from graphsvc.system.ids import content_id


@dataclass(frozen=True, slots=True)
class StoredPage:
    """A page whose body is in the snapshots."""

    id: str
    institution: str
    file: str
    url: str
    sha256: str
    charset: str | None
    fetched_at: str | None

    @property
    def address(self) -> str:
        return self.url or self.file

    def load(self, snapshots: Snapshots) -> Page:
        return Page(self.institution, self.file, self.url, snapshots.get(self.sha256), self.charset, self.fetched_at)


def ingest(found: Iterable[Page | SetAside], snapshots: Snapshots) -> tuple[list[StoredPage], list[SetAside]]:
    pages = []
    set_aside = []
    for page in found:
        if isinstance(page, SetAside):
            set_aside.append(page)
            continue
        identity = (page.institution, page.file, page.url, snapshots.put(page.body), page.charset)
        pages.append(StoredPage(content_id(identity), *identity, page.fetched_at))
    # Two sources may hold the same page.
    distinct = {page.id: page for page in sorted(pages, key=lambda page: (page.id, page.fetched_at or ""))}
    return list(distinct.values()), set_aside


def stored_pages(graph: Graph) -> list[StoredPage]:
    """The pages of the last ingest."""
    return [StoredPage(**record) for record in graph.read("glossary/pages")]


def page_nodes(pages: Sequence[StoredPage]) -> Iterator[Node]:
    for institution in sorted({page.institution for page in pages}):
        yield Node("Institution", institution, {"name": institution})
    for page in pages:
        yield Node("Page", page.id, asdict(page), [Edge("PUBLISHES", "Institution", page.institution)])
