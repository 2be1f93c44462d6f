"""The glossary as rules and models make it, kept in the graph so that a decision needs no rebuild."""

from base64 import b64decode, b64encode
from dataclasses import dataclass, field

import zstandard
from pydantic import TypeAdapter

from graphsvc.glossary.draft import Draft, Proposal
from graphsvc.graph.records import Node
from graphsvc.graph.store import Graph
from graphsvc.publish.scheme import Label


@dataclass(frozen=True, slots=True)
class Released:
    """A concept as a build last published it. Its IRI is never withdrawn."""

    label: Label
    key: str
    level: int
    successors: tuple[str, ...] = ()
    sense_of: tuple[str, ...] = ()  # For one sense of a label, its candidates: no other sense may succeed it.


@dataclass(frozen=True)
class Baseline:
    drafts: tuple[Draft, ...]
    proposals: tuple[Proposal, ...] = ()
    released: dict[str, Released] = field(default_factory=dict)

    def node(self) -> Node:
        parts = {
            "drafts": _DRAFTS.dump_json((self.drafts, self.proposals), exclude_defaults=True),
            "released": _RELEASED.dump_json(self.released),
        }
        return Node("Baseline", "baseline", {name: _packed(part) for name, part in parts.items()})


_DRAFTS = TypeAdapter(tuple[tuple[Draft, ...], tuple[Proposal, ...]])
_RELEASED = TypeAdapter(dict[str, Released])


def stored_baseline(graph: Graph) -> Baseline | None:
    records = graph.read("glossary/baseline", part="drafts")
    return (
        Baseline(*_DRAFTS.validate_json(_unpacked(records[0]["packed"])), stored_released(graph)) if records else None
    )


def stored_released(graph: Graph) -> dict[str, Released]:
    """Only that part of the baseline, which is quick to read."""
    records = graph.read("glossary/baseline", part="released")
    return _RELEASED.validate_json(_unpacked(records[0]["packed"])) if records else {}


def _packed(document: bytes) -> str:
    return b64encode(zstandard.compress(document)).decode()


def _unpacked(packed: str) -> bytes:
    return zstandard.decompress(b64decode(packed))
