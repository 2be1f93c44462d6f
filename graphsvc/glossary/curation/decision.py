"""A curator's decision, in the graph and in a text file."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from graphsvc.graph.records import Edge, Node
from graphsvc.graph.store import Graph
from graphsvc.system.files import read_jsonl
from graphsvc.system.validation import Strict, validated

Action = Literal["merge", "split", "move", "rename", "accept", "reject"]


class Decision(Strict):
    """Ids say what it does. The labels are those of the day, for people to read; in a rename, `other_label` is new."""

    id: str
    sequence: int
    action: Action
    about: Literal["Concept", "Claim"] = "Concept"
    subject: str
    label: str
    level: int | None = None
    other: str = ""
    other_label: str = ""
    relevel: bool = False
    who: str
    when: str
    why: str = ""
    undone: bool = False
    undone_by: str = ""

    def describe(self) -> str:
        link = {"merge": "into", "split": "from", "move": "under", "rename": "to", "accept": "under"}.get(self.action)
        other = f" {link} '{self.other_label}'" if self.other_label else " to the top" * (self.action == "move")
        return f"{self.action} '{self.label}'{other}"

    def node(self, subjects: Iterable[str], problem: str | None) -> Node:
        edges = [Edge("ABOUT", self.about, subject) for subject in subjects]
        return Node("Decision", self.id, self.model_dump() | {"problem": problem}, edges)


def stored_decisions(graph: Graph) -> list[Decision]:
    """In the order in which they were made, the undone ones too."""
    records = (record["decision"] for record in graph.read("glossary/decisions"))
    return [Decision(**{name: record[name] for name in Decision.model_fields if name in record}) for record in records]


def format_decisions(decisions: Iterable[Decision]) -> str:
    return "".join(decision.model_dump_json(exclude_defaults=True) + "\n" for decision in decisions)


def read_decisions(path: Path) -> list[Decision]:
    return [validated(Decision, record, f"{path}, line {line}") for line, record in read_jsonl(path)]
