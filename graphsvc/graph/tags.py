"""What joins the other jobs to the glossary: its concepts as a vocabulary, and `ABOUT` from saved texts to them."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from graphsvc.graph.batches import BATCH_SIZE
from graphsvc.graph.store import Graph
from graphsvc.language.vocabulary import Entry, Vocabulary
from graphsvc.system.chunks import chunked
from graphsvc.system.ids import content_id
from graphsvc.system.progress import tracked
from graphsvc.system.workspace import Workspace


class Listed(NamedTuple):
    """What a lookup needs of a concept."""

    id: str
    label: str
    level: int
    status: str
    reason: str
    parent: str | None
    language: str
    alt_labels: Sequence[str]
    alt_languages: Sequence[str]
    hidden_labels: Sequence[str]

    def entry(self, base_iri: str = "") -> Entry:
        aliases = list(zip_longest(self.alt_languages, self.alt_labels, fillvalue=self.language))
        return Entry(
            id=self.id,
            label=self.label,
            level=self.level,
            parent_id=self.parent,
            alt_labels=(*(text for language, text in aliases if language == self.language), *self.hidden_labels),
            translations=tuple(alias for alias in aliases if alias[0] != self.language),
            iri=base_iri and base_iri + self.id,
        )


def listed_concepts(graph: Graph) -> list[Listed]:
    return [Listed(*row) for row in graph.read("explore/labels")[0]["labels"]]


def published_vocabulary(graph: Graph) -> Vocabulary:
    return Vocabulary(concept.entry() for concept in listed_concepts(graph) if concept.status == "published")


def link_to_concepts(graph: Graph, workspace: Workspace) -> None:
    """Tags each saved claim, fact and passage that is new, or was tagged with another glossary, or has lost a tag."""
    marks = graph.read("tags/marks")[0]["marks"]
    if not marks or not (vocabulary := published_vocabulary(graph)):
        return
    state = content_id(vocabulary.entries)
    if not (stale := sorted(uid for uid, mark, edges in marks if mark != f"{state}:{edges}")):
        return
    from graphsvc.language.embeddings import cached_embedding
    from graphsvc.language.matching.tagger import Tagger

    embed = cached_embedding(workspace.root / "cache")
    tagger = Tagger(vocabulary, embed, embed_texts=embed)
    for uids in tracked(list(chunked(stale, BATCH_SIZE // 5)), "Tagging saved texts"):
        texts = dict(graph.read("tags/texts", uids=uids)[0]["texts"])
        rows = [
            [uid, [[tag.entry.id, tag.score, list(tag.words)] for tag in tags]]
            for uid, tags in zip(texts, tagger.tag(list(texts.values())), strict=True)
        ]
        graph.write("tags/write", rows=rows, state=state)
