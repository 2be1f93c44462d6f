"""Questions with known answers, which decide whether a model is believed on a task."""

from collections.abc import Mapping
from dataclasses import dataclass

from graphsvc.llm.calls import Item
from graphsvc.llm.grading import agrees, facts

# A capable model may slip on one control in this many.
_SLIP_IN = 6


@dataclass(frozen=True)
class Controls:
    items: Mapping[str, Item]
    known: Mapping[str, object]
    graded: tuple[str, ...]

    def is_right(self, key: str, given: object) -> bool:
        return agrees(given, self.known[key], self.graded)

    def right(self, given: Mapping[str, object]) -> list[str]:
        return [key for key in self.items if key in given and self.is_right(key, given[key])]

    def passed(self, given: Mapping[str, object]) -> bool:
        return len(self.items) - len(self.right(given)) <= len(self.items) // _SLIP_IN

    def failed(self, given: Mapping[str, object]) -> bool:
        """Neither this nor `passed` holds while too many controls are open."""
        return len(given.keys() & self.items) - len(self.right(given)) > len(self.items) // _SLIP_IN

    def witnesses(self, given: Mapping[str, object], turn: int) -> list[Item]:
        """Two that the model got right and whose answers differ. A reply that fails one has been led astray."""
        right = self.right(given)
        in_turn = [right[(turn + step) % len(right)] for step in range(len(right))]
        by_answer = {frozenset(facts(self.known[key], self.graded)): key for key in reversed(in_turn)}
        return [self.items[key] for key in in_turn if key in by_answer.values()][:2]
