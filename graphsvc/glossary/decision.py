"""A curator's decision, and the text file that holds many."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import field_validator

from graphsvc.glossary.curation.actions import ACTIONS, in_words
from graphsvc.system.files import read_jsonl
from graphsvc.system.validation import Strict, unknown_name, validated


class Decision(Strict):
    """Ids say what it does. `label` and `path` are those of the day: a kept concept is made again from them."""

    id: str
    sequence: int
    action: str
    about: Literal["Concept", "Claim"] = "Concept"
    subject: str
    label: str
    level: int | None = None
    path: tuple[str, ...] = ()
    other: str = ""
    other_label: str = ""  # The other concept's, or the text or IRI that the action takes.
    language: str = ""
    relevel: bool = False
    remove: bool = False
    who: str
    when: str
    why: str = ""
    undone: bool = False
    undone_by: str = ""  # Who, when and why.

    @field_validator("action")
    @classmethod
    def _is_known(cls, action: str) -> str:
        if action not in ACTIONS:
            raise ValueError(unknown_name("action", action, ACTIONS))
        return action

    @property
    def credit(self) -> str:
        return f"decision {self.id} by {self.who}"

    def describe(self) -> str:
        return in_words(self.action, self.label, self.other_label, self.remove)


def joined(stored: Iterable[Decision], others: Iterable[Decision]) -> list[Decision]:
    """The stored ones, then those of the others that are new. One that is undone in either stays undone."""
    known = {decision.id: decision for decision in stored}
    last = max((decision.sequence for decision in known.values()), default=0)
    for decision in sorted(others, key=lambda decision: decision.sequence):
        if decision.id not in known:
            last = max(decision.sequence, last + 1)
            known[decision.id] = decision.model_copy(update={"sequence": last})
        elif decision.undone > known[decision.id].undone:
            known[decision.id] = decision.model_copy(update={"sequence": known[decision.id].sequence})
    return list(known.values())


def format_decisions(decisions: Iterable[Decision]) -> str:
    return "".join(decision.model_dump_json(exclude_defaults=True) + "\n" for decision in decisions)


def read_decisions(path: Path) -> list[Decision]:
    return [validated(Decision, record, f"{path}, line {line}") for line, record in read_jsonl(path)]
