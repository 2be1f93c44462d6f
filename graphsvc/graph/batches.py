"""Batched writes that can be repeated. A node's digest is its ledger entry: it commits with the node and its edges."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import TYPE_CHECKING

import orjson

from graphsvc.errors import GraphsvcError
from graphsvc.graph.records import INCOMING, Node
from graphsvc.system.chunks import chunked

if TYPE_CHECKING:
    from graphsvc.graph.store import Graph

BATCH_SIZE = 5_000


def sync(graph: "Graph", scope: str, nodes: Iterable[Node], retire: bool) -> int:
    scope = f"{graph.workspace_id}:{scope}"
    stored: dict[str, str] = dict(graph.write("store/digests", scope=scope)[0]["digests"])
    changed = _changed(graph.workspace_id, nodes, stored)
    written = 0
    # In one transaction all nodes come before any edge, so their order is free.
    for batch in chunked(changed, None if graph.open_transaction else BATCH_SIZE):
        with graph.transaction() as transaction:
            _write(transaction, scope, batch)
        written += len(batch)
    for uids in chunked(stored, BATCH_SIZE):
        graph.write("store/retire" if retire else "store/delete", uids=uids, incoming=INCOMING)
    return written + len(stored)


def _changed(workspace_id: str, nodes: Iterable[Node], stored: dict[str, str]) -> Iterator[tuple[str, str, Node]]:
    """Uid, digest and node for each that differs. Takes every node out of `stored`, which leaves the stale."""
    for node in nodes:
        uid = f"{workspace_id}:{node.label}:{node.id}"
        digest = sha256(orjson.dumps(node)).hexdigest()[:16]
        if stored.pop(uid, None) != digest:
            yield uid, digest, node


def _write(graph: "Graph", scope: str, batch: list[tuple[str, str, Node]]) -> None:
    node_rows = defaultdict(list)
    edge_rows = defaultdict(list)
    for uid, digest, node in batch:
        node_rows[node.label].append({**node.properties, "id": node.id, "uid": uid, "digest": digest})
        for edge in node.edges:
            other = f"{graph.workspace_id}:{edge.label}:{edge.id}"
            ends = (other, uid) if edge.type in INCOMING else (uid, other)
            edge_rows[edge.type].append((*ends, edge.properties))
    for label, rows in node_rows.items():
        for part in chunked(rows, BATCH_SIZE):
            graph.write("store/write_nodes", rows=part, label=label, scope=scope, incoming=INCOMING)
    for kind, edges in edge_rows.items():
        for ends_part in chunked(edges, BATCH_SIZE):
            if graph.write("store/write_edges", rows=ends_part, type=kind)[0]["written"] != len(ends_part):
                raise GraphsvcError(f"A {kind} relationship names a node that is not in the graph.")
