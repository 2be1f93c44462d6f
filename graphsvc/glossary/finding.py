"""What a gate found about a term, passed or not."""

from dataclasses import dataclass

from graphsvc.glossary.draft import Draft
from graphsvc.graph.records import Edge, Node
from graphsvc.system.ids import content_id


@dataclass(frozen=True, slots=True)
class Finding:
    about: Draft
    gate: str
    passed: bool | None  # None is unknown, and has no vote.
    reason: str  # A few words that can be counted by.
    detail: str = ""
    strength: float = 0.0

    def node(self) -> Node:
        properties = {
            "label": self.about.label.text,
            "gate": self.gate,
            "passed": self.passed,
            "reason": self.reason,
            "detail": self.detail,
        }
        edges = [Edge("ABOUT", "Candidate", candidate.id) for candidate in self.about.candidates]
        return Node("Finding", content_id(self.gate, self.about.id), properties, edges)
