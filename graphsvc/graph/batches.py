"""Batched writes that can be repeated. A node's digest is its ledger entry: it commits with the node and its edges."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from hashlib import sha256
from typing import TYPE_CHECKING

import orjson
from neo4j.exceptions import ConstraintError

from graphsvc.errors import GraphsvcError
from graphsvc.graph.records import INCOMING, Node
from graphsvc.system.chunks import chunked

if TYPE_CHECKING:
    from graphsvc.graph.store import Graph

BATCH_SIZE = 2_500  # Larger ones give the server's collector more to copy.
_TURN_SECONDS = 5
Change = tuple[Node, str, str, bool]  # A node, its uid, its digest, and whether the scope lacks it.


def sync(graph: "Graph", scope: str, nodes: Iterable[Node], retire: bool) -> int:
    scope = f"{graph.workspace_id}:{scope}"
    stored: dict[str, str] = dict(graph.write("store/digests", scope=scope)[0]["digests"])
    changes = _changes(graph.workspace_id, nodes, stored)
    if graph.open_transaction:
        # In one transaction all nodes come before any edge, so their order is free.
        batch = _Batch(graph.workspace_id, scope, list(changes))
        batch.replace(graph)
        written = batch.size
    else:
        batches = (_Batch(graph.workspace_id, scope, part) for part in chunked(changes, BATCH_SIZE))
        written = _commit_in_order(graph, batches)
    for uids in chunked(stored, BATCH_SIZE):
        graph.write("store/retire" if retire else "store/delete", uids=uids, incoming=INCOMING)
    return written + len(stored)


def _changes(workspace_id: str, nodes: Iterable[Node], stored: dict[str, str]) -> Iterator[Change]:
    """Takes every node out of `stored`, which leaves the stale."""
    for node in nodes:
        uid = f"{workspace_id}:{node.label}:{node.id}"
        digest = sha256(orjson.dumps(node)).hexdigest()[:16]
        if (earlier := stored.pop(uid, None)) != digest:
            yield node, uid, digest, earlier is None


class _Batch:
    """Changes as rows for the queries."""

    def __init__(self, workspace_id: str, scope: str, changes: list[Change]) -> None:
        self.size = len(changes)
        self.seems_new = all(is_new for _, _, _, is_new in changes)
        self._nodes = defaultdict(list)
        self._edges = defaultdict(list)
        for node, uid, digest, _ in changes:
            marks = {"id": node.id, "uid": uid, "digest": digest, "workspace": workspace_id, "scope": scope}
            self._nodes[node.label].append({**node.properties, **marks})
            for edge in node.edges:
                other = f"{workspace_id}:{edge.label}:{edge.id}"
                ends = (other, uid) if edge.type in INCOMING else (uid, other)
                self._edges[edge.type].append((*ends, edge.properties))

    def replace(self, transaction: "Graph") -> None:
        self.write_nodes(transaction, "store/write_nodes")
        self.write_edges(transaction)

    def write_nodes(self, transaction: "Graph", query: str) -> None:
        for label, rows in self._nodes.items():
            for part in chunked(rows, BATCH_SIZE):
                transaction.write(query, rows=part, label=label, incoming=INCOMING)

    def write_edges(self, transaction: "Graph") -> None:
        for kind, rows in self._edges.items():
            for part in chunked(rows, BATCH_SIZE):
                if transaction.write("store/write_edges", rows=part, type=kind)[0]["written"] != len(part):
                    raise GraphsvcError(f"A {kind} relationship names a node that is not in the graph.")


def _commit_in_order(graph: "Graph", batches: Iterable[_Batch]) -> int:
    """Two batches are with the server while a third is packed. None commits unless all before it have."""
    written = 0
    last: Future[None] = Future()
    last.set_result(None)
    with ThreadPoolExecutor(2) as sessions:
        for batch in batches:
            earlier, last = last, sessions.submit(_commit_after, last, graph, batch)
            earlier.result()
            written += batch.size
    last.result()
    return written


def _commit_after(earlier: Future[None], graph: "Graph", batch: _Batch) -> None:
    # New nodes are made ahead of their turn. That is undone if another scope holds one of them, or if the turn is
    # long in coming: the earlier batch may be waiting for a lock of this one, and the server cannot see that deadlock.
    if batch.seems_new:
        with suppress(ConstraintError, TimeoutError), graph.transaction() as transaction:
            batch.write_nodes(transaction, "store/create_nodes")
            earlier.result(_TURN_SECONDS)
            batch.write_edges(transaction)
            return
    earlier.result()
    with graph.transaction() as transaction:
        batch.replace(transaction)
