"""The LearningChunkGraph format: its passages, a graph for other passages, and new links among its edges."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from graphsvc.errors import InputError
from graphsvc.links.outline import is_exercise
from graphsvc.links.records import Link, LinkType, Passage
from graphsvc.system.ids import content_id
from graphsvc.system.validation import validated

Document = dict[str, Any]

_NOT_IN_ID = re.compile(r"[^A-Za-z0-9:_-]+")
_PLACE_IN_ID = re.compile(r":[cq]:(\d{1,18})(?::\d+)?$")


class _Part(BaseModel):
    """The format's own rules, so that what is kept stays valid. An optional key may be absent, but not null."""

    model_config = ConfigDict(strict=True)


class _Node(_Part):
    id: str = Field(pattern=r"^[A-Za-z0-9:_-]+$")
    type: Literal["Chunk", "Concept", "Assessment"]
    text: str
    node_offset: float = Field(ge=0, multiple_of=1)  # To JSON Schema, 3.0 is an integer.
    definition: str = ""
    concepts: list[str] = []
    difficulty: int = Field(default=1, ge=1, le=5)
    tags: list[str] = []
    language: str = Field(default="en", min_length=2, max_length=2)
    metadata: dict[str, Any] = {}


class _Edge(_Part):
    source: str
    target: str
    type: Literal[LinkType, "PREREQUISITE", "HINT_FORWARD"]
    weight: float = Field(default=1, ge=0, le=1)
    conditions: str = ""


def passages_in(document: Document, where: str) -> list[Passage]:
    """Chunks and assessments in reading order. Concepts have no place in the text."""
    if not all(isinstance(document.get(key), list) for key in ("nodes", "edges")):
        raise InputError(f"{where}: a LearningChunkGraph needs the lists `nodes` and `edges`.")
    for number, edge in enumerate(document["edges"], 1):
        validated(_Edge, edge, f"{where}, edge {number}")
    nodes = [validated(_Node, node, f"{where}, node {number}") for number, node in enumerate(document["nodes"], 1)]
    return [
        Passage(node.id, node.text, _noted(node, "title"), _noted(node, "chapter"), node.type == "Assessment")
        for node in _in_reading_order([node for node in nodes if node.type != "Concept"])
    ]


def _noted(node: _Node, key: str) -> str:
    value = node.metadata.get(key)
    return str(value) if isinstance(value, str | int) else ""


def _in_reading_order(nodes: list[_Node]) -> list[_Node]:
    """Offsets may start again in each slice of a book, so a place in the id ("algo:c:2200") comes before them."""
    positions = [node.metadata.get("position") for node in nodes]
    in_ids = [(found := _PLACE_IN_ID.search(node.id)) and int(found[1]) for node in nodes]
    offsets = [node.node_offset for node in nodes]
    for places in (positions, in_ids, offsets if len(set(offsets)) == len(offsets) else [None]):
        if all(isinstance(place, int | float) for place in places):
            return [node for _, node in sorted(zip(places, nodes, strict=True), key=lambda pair: pair[0] or 0)]
    return nodes


def graph_of(passages: Sequence[Passage]) -> Document:
    """With no edges. Offsets count words."""
    nodes, offset = [], 0
    for position, passage in enumerate(passages, 1):
        noted = {"position": position, "title": passage.title, "chapter": passage.chapter}
        metadata = {key: value for key, value in noted.items() if value}
        if node_id(passage.id) != passage.id:
            metadata["original_id"] = passage.id
        kind = "Assessment" if is_exercise(passage) else "Chunk"
        node = {"id": node_id(passage.id), "type": kind, "text": passage.text, "node_offset": offset}
        nodes.append(node | {"metadata": metadata})
        offset += len(passage.text.split())
    return {"nodes": nodes, "edges": []}


def node_id(passage_id: str | int) -> str:
    text = str(passage_id)
    return f"{_NOT_IN_ID.sub('-', text)}-{content_id(text)[:8]}" if _NOT_IN_ID.search(text) else text


def with_links(document: Document, links: Sequence[Link]) -> tuple[Document, list[Link]]:
    """The graph with the links among its edges, and those links that gave way to no edge that was there."""
    edges = list(document["edges"])
    places = defaultdict(list)
    for place, edge in enumerate(edges):
        places[edge["source"], edge["target"]].append(place)
    standing = []
    for link in links:
        source, target = node_id(link.source), node_id(link.target)
        new = {"source": source, "target": target, "type": link.type, "weight": link.weight}
        if not (rivals := places.get((source, target))):
            edges.append(new | {"conditions": link.reason})
        else:
            place = max(rivals, key=lambda rival: (edges[rival]["type"] == link.type, _weight(edges[rival])))
            old = edges[place]
            # MENTIONS says only that nothing more was seen, so it is no correction of another type.
            if any(_weight(edges[rival]) > link.weight for rival in rivals) or old["type"] != link.type == "MENTIONS":
                continue
            edges[place] = old | new | ({} if old["type"] == link.type else {"conditions": link.reason})
        standing.append(link)
    return document | {"edges": edges}, standing


def _weight(edge: Document) -> float:
    """An edge with no weight was stated outright."""
    return float(edge.get("weight", 1))
