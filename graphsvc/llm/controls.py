"""Questions with known answers, which decide whether a model is believed on a task."""

from collections.abc import Mapping
from dataclasses import dataclass

from graphsvc.llm.calls import Item
from graphsvc.llm.grading import Fact, agrees, facts
from graphsvc.llm.prompt import Example

# A capable model may slip on one control in this many.
_SLIP_IN = 6


@dataclass(frozen=True)
class Controls:
    known: Mapping[str, Example]
    graded: tuple[str, ...]

    def is_right(self, key: str, given: object) -> bool:
        return agrees(given, self.known[key].answer, self.graded)

    def right(self, given: Mapping[str, object]) -> list[str]:
        return [key for key in self.known if key in given and self.is_right(key, given[key])]

    def passed(self, given: Mapping[str, object]) -> bool:
        return len(self.known) - len(self.right(given)) <= len(self.known) // _SLIP_IN

    def failed(self, given: Mapping[str, object]) -> bool:
        return sum(key in given for key in self.known) - len(self.right(given)) > len(self.known) // _SLIP_IN

    def witnesses(self, given: Mapping[str, object], turn: int) -> list[Item]:
        """Two that the model got right and whose answers differ. A reply that fails one has been led astray."""
        right = self.right(given)
        by_answer: dict[frozenset[Fact], Item] = {}
        for step in range(len(right)):
            key = right[(turn + step) % len(right)]
            control = self.known[key]
            by_answer.setdefault(frozenset(facts(control.answer, self.graded)), Item(key, control.question))
        return list(by_answer.values())[:2]
