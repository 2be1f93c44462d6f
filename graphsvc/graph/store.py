"""One workspace's nodes in Neo4j: named queries, transactions and the format version."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

import neo4j
from neo4j.exceptions import AuthError, DatabaseError, DatabaseUnavailable, DriverError, Neo4jError

from graphsvc.errors import GraphsvcError, ServerError
from graphsvc.graph import batches
from graphsvc.graph.address import Address, server_address
from graphsvc.graph.queries import query_text
from graphsvc.graph.records import Node
from graphsvc.system.workspace import Workspace

log = logging.getLogger(__name__)

FORMAT = 1
Record = dict[str, Any]


@dataclass(frozen=True)
class Graph:
    """Every query gets `$workspace`. Outside `transaction()`, each query and each batch commits by itself."""

    driver: neo4j.Driver
    database: str | None
    workspace_id: str
    open_transaction: neo4j.Transaction | None = None

    def read(self, name: str, /, **parameters: object) -> list[Record]:
        return self._run(name, parameters, neo4j.RoutingControl.READ)

    def write(self, name: str, /, **parameters: object) -> list[Record]:
        return self._run(name, parameters, neo4j.RoutingControl.WRITE)

    def sync(self, scope: str, nodes: Iterable[Node], *, retire: bool = False) -> int:
        """Make the scope hold exactly these nodes, and return how many were written or removed.

        Only what differs is written, so a repeat is free and a killed run resumes. Outside a transaction, list a
        node after those that its edges name. With `retire`, other nodes move to the scope "retired" and stay.
        """
        return batches.sync(self, scope, nodes, retire)

    @contextmanager
    def transaction(self, commit_lock: AbstractContextManager[object] | None = None) -> Iterator["Graph"]:
        """All or nothing. Inside another transaction, it joins that one."""
        if self.open_transaction:
            yield self
            return
        bookmarks = self.driver.execute_query_bookmark_manager
        with (
            self.driver.session(database=self.database, bookmark_manager=bookmarks) as session,
            session.begin_transaction() as transaction,
        ):
            yield replace(self, open_transaction=transaction)
            with commit_lock or nullcontext():
                transaction.commit()

    def _run(self, name: str, parameters: dict[str, object], routing: neo4j.RoutingControl) -> list[Record]:
        parameters["workspace"] = self.workspace_id
        if self.open_transaction:
            return _records(self.open_transaction.run(query_text(name), parameters))
        return self.driver.execute_query(
            query_text(name), parameters, routing, self.database, result_transformer_=_records
        )


@contextmanager
def connect(workspace: Workspace) -> Iterator[Graph]:
    """The workspace's graph, on its own server or the user's. The driver's errors become ServerError."""
    address = server_address(workspace)
    try:
        with neo4j.GraphDatabase.driver(
            address.uri,
            auth=(address.username, address.password),
            notifications_min_severity="OFF",
            telemetry_disabled=True,
            max_transaction_retry_time=3,
        ) as driver:
            driver.verify_connectivity()
            graph = Graph(driver, address.database, workspace.id())
            _open_format(graph)
            yield graph
    except (Neo4jError, DriverError) as error:
        raise _explained(error, address) from error


def _records(result: neo4j.Result) -> list[Record]:
    keys = result.keys()
    return [dict(zip(keys, record, strict=True)) for record in result]


def _open_format(graph: Graph) -> None:
    stored = graph.read("store/format")
    if not stored:
        from graphsvc.graph.schema.base import install

        install(graph.driver, graph.database)
        graph.write("store/await_indexes")
        graph.sync("workspace", [Node("Workspace", "workspace", {"format": FORMAT})])
    elif stored[0]["format"] > FORMAT:
        raise GraphsvcError(
            f"This graph has format {stored[0]['format']}, and this graphsvc reads up to format {FORMAT}. "
            "Upgrade graphsvc. Nothing was changed."
        )


def _explained(error: Neo4jError | DriverError, address: Address) -> ServerError:
    if isinstance(error, AuthError):
        return ServerError(f"Neo4j at {address.uri} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD.")
    if isinstance(error, Neo4jError) and "OutOfMemory" in (error.code or ""):
        return ServerError("Neo4j ran out of memory. Raise heap_mb under [server], then run `graphsvc db stop`.")
    if isinstance(error, DatabaseError | DatabaseUnavailable):
        return ServerError(
            f"Neo4j at {address.uri} failed: {error.message} If its disk is full, free some space. Then restart it "
            "(for the local server, `graphsvc db stop`) and run the command again. The last glossary is whole."
        )
    if isinstance(error, Neo4jError):
        return ServerError(f"Neo4j at {address.uri} refused the work: {error.message} The last glossary is whole.")
    return ServerError(
        f"No answer from Neo4j at {address.uri} ({str(error).splitlines()[0]}). Run the command again: it resumes, "
        "and restarts the local server. For a server of your own, check that it runs and that NEO4J_URI is right."
    )
