"""A stage's result: what it kept and dropped, and the nodes that the graph should then hold."""

import json
import logging
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from graphsvc.graph.records import Node
from graphsvc.publish.scheme import StageCount

log = logging.getLogger(__name__)
NOTES_SHOWN = 5


@dataclass(frozen=True)
class Step:
    kept: int
    dropped: Mapping[str, int] = field(default_factory=dict)
    counters: Mapping[str, int] = field(default_factory=dict)
    nodes: Iterable[Node] = ()
    notes: Sequence[str] = ()
    stage: str = ""
    seconds: float = 0.0

    def count(self) -> StageCount:
        dropped, counters = (dict(sorted(numbers.items())) for numbers in (self.dropped, self.counters))
        return StageCount(self.stage, self.kept, dropped, counters, self.seconds)

    def node(self, pages_digest: str) -> Node:
        count = self.count()
        numbers = {"kept": self.kept, "dropped": json.dumps(count.dropped), "counters": json.dumps(count.counters)}
        return Node("Stage", self.stage, {**numbers, "notes": self.notes, "pages": pages_digest})


def take_step(stage: str, decide: Callable[[], Step]) -> Step:
    """Runs a stage, times it, and says what it did."""
    started = time.perf_counter()
    step = replace(decide(), stage=stage, seconds=round(time.perf_counter() - started, 2))
    dropped = ", ".join(f"{number:,} {reason}" for reason, number in step.count().dropped.items())
    log.info("%-13s%6.1f s  kept %s%s", stage, step.seconds, f"{step.kept:,}", dropped and f"; dropped {dropped}")
    for note in step.notes[:NOTES_SHOWN]:
        log.info("  %s", note)
    if len(step.notes) > NOTES_SHOWN:
        log.info("  and %d more: see `graphsvc status`.", len(step.notes) - NOTES_SHOWN)
    return step
