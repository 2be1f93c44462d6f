"""Nodes as the jobs hand them to the graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

# A relationship is written and replaced with one of its nodes: the end node for these types, else the start node.
INCOMING = ("PUBLISHES", "CONTAINS", "SUPPORTS", "PARENT_OF", "CROSS_LISTS")


@dataclass(slots=True)
class Edge:
    """A relationship with the node of this label and id. It points at that node unless its type is in INCOMING."""

    type: str
    label: str
    id: str
    properties: Mapping[str, object] = field(default_factory=dict)


@dataclass(slots=True)
class Node:
    """The id is unique for the label. Properties are Neo4j values: scalars or lists of one scalar type."""

    label: str
    id: str
    properties: Mapping[str, object] = field(default_factory=dict)
    edges: Sequence[Edge] = ()
