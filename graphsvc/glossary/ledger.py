"""Writing each stage's nodes and counts to the graph, while the next stage decides."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from itertools import chain

from graphsvc.glossary.pipeline import Step
from graphsvc.graph.records import Node
from graphsvc.graph.store import Graph, connect
from graphsvc.system.workspace import Workspace


class Ledger:
    def __init__(self, thread: ThreadPoolExecutor, open_graph: Callable[[], Graph]) -> None:
        self._thread = thread
        self._graph = thread.submit(open_graph)
        self._writes: list[Future[int]] = []

    def record(self, stage: str, step: Step, pages_digest: str) -> None:
        """What a stage no longer has is retired, not deleted: the last glossary may still rest on it."""

        def write(earlier: list[Future[int]]) -> int:
            graph = self._graph.result()
            for write in earlier:
                write.result()
            # Half an ingest would be a set of pages that no one gave.
            with graph.transaction() if stage == "ingest" else nullcontext(graph) as target:
                nodes = chain(step.nodes, [stage_node(stage, step, pages_digest)])
                return target.sync(stage, nodes, retire=stage in ("ingest", "extract"))

        self._writes.append(self._thread.submit(write, self._writes[-1:]))

    def graph(self) -> Graph:
        """Once all that was recorded is written."""
        self.written()
        return self._graph.result()

    def written(self) -> int:
        return sum(write.result() for write in self._writes)


@contextmanager
def open_ledger(workspace: Workspace) -> Iterator[Ledger]:
    """The server starts meanwhile."""
    with ExitStack() as stack:
        thread = ThreadPoolExecutor(1)
        try:
            yield Ledger(thread, lambda: stack.enter_context(connect(workspace)))
        except KeyboardInterrupt:
            thread.shutdown(wait=False, cancel_futures=True)
            raise
        finally:
            thread.shutdown()


def stage_node(stage: str, step: Step, pages_digest: str) -> Node:
    properties = {
        "kept": step.kept,
        "dropped": json.dumps(step.dropped, sort_keys=True),
        "counters": json.dumps(step.counters, sort_keys=True),
        "notes": step.notes,
        "pages": pages_digest,
    }
    return Node("Stage", stage, properties)
