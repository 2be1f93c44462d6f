"""The glossary's names in memory: to search them, to tell which concept a name means, and to tag with them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from graphsvc.errors import InputError
from graphsvc.glossary.access import Folder, reading
from graphsvc.glossary.store import lookups
from graphsvc.graph.store import Graph
from graphsvc.graph.tags import Listed, listed_concepts
from graphsvc.language.matching.finder import Finder, How
from graphsvc.language.vocabulary import Entry, Vocabulary
from graphsvc.system.workspace import Workspace

if TYPE_CHECKING:
    from graphsvc.language.embeddings import Vectors
    from graphsvc.language.matching.tagger import Tagger

MAX_SEARCH_LENGTH = 1_000
_UNPUBLISHED = 0.05  # What a term loses in rank that is not in the glossary.


@dataclass(frozen=True, slots=True)
class Hit:
    id: str
    label: str
    level: int
    status: str
    parent: str | None
    matched: str
    score: float
    by: How


class Catalogue:
    """It never changes, so threads may share it. Each index is made on first use."""

    def __init__(self, concepts: Iterable[Listed], workspace: Folder, base_iri: str = "") -> None:
        self._concepts = {concept.id: concept for concept in concepts}
        self._cache = Workspace.at(workspace).root / "cache"
        self.vocabulary = Vocabulary(c.entry(base_iri) for c in self._concepts.values() if c.status == "published")

    @cached_property
    def finder(self) -> Finder:
        """Of the published concepts."""
        return Finder(self.vocabulary, self._embed)

    @cached_property
    def tagger(self) -> "Tagger":
        from graphsvc.language.matching.tagger import Tagger

        return Tagger(self.vocabulary, self._embed, self.finder.matcher)

    def search(self, text: str, limit: int = 10, by_meaning: bool = True) -> list[Hit]:
        if len(text) > MAX_SEARCH_LENGTH:
            raise InputError(f"A search may have {MAX_SEARCH_LENGTH:,} characters. For a whole text, use `tag`.")
        found = [*self.finder.find(text, limit, by_meaning), *self._unpublished.find(text, limit)]
        hits = []
        for entry, matched, by, score in found:
            concept, parent = self._concepts[entry.id], self.vocabulary.get(entry.parent_id)
            status = f"held back: {concept.reason}" if concept.status == "held" else concept.status
            above = parent.label if parent and status == "published" else None
            hits.append(Hit(entry.id, entry.label, entry.level, status, above, matched, score, by))
        hits.sort(key=lambda hit: _UNPUBLISHED * (hit.status != "published") - hit.score)
        return hits[:limit]

    def concept(self, name: str) -> Entry:
        """The published concept with this id, IRI, label, synonym or acronym."""
        if entry := self.vocabulary.get(name.strip()[-16:]):
            return entry
        named = self.finder.matcher.named(name)
        entries = [one.entry for one in named if one.entry.label.casefold() == name.strip().casefold()]
        entries = entries or [one.entry for one in named]
        if len(entries) > 1:
            raise InputError(f"'{name}' has several senses. Name one: {', '.join(repr(e.label) for e in entries)}.")
        if not entries:
            raise InputError(f"No published concept is named '{name}'.{self.suggestion(name, by_meaning=True)}")
        return entries[0]

    def suggestion(self, name: str, by_meaning: bool = False) -> str:
        hits = ", ".join(f"'{hit.label}'" for hit in self.search(name[:MAX_SEARCH_LENGTH], 3, by_meaning))
        return f" The nearest: {hits}." if hits else ""

    @cached_property
    def _unpublished(self) -> Finder:
        return Finder(Vocabulary(c.entry() for c in self._concepts.values() if c.status != "published"))

    def _embed(self, labels: Sequence[str]) -> "Vectors":
        from graphsvc.language.embeddings import cached_embedding

        return cached_embedding(self._cache)(labels)


def search(text: str, *, limit: int = 10, workspace: Folder = None) -> list[Hit]:
    """The concepts and held-back terms that the text may mean, the best first. Each says how it was found."""
    with reading(workspace) as graph:
        catalogue = read_catalogue(graph, workspace)
    return catalogue.search(text, limit)


def read_catalogue(graph: Graph, workspace: Folder) -> Catalogue:
    return Catalogue(listed_concepts(graph), workspace, lookups.base_iri(graph))
