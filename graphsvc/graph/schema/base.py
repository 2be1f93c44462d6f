"""What every node has, and the constraint and indexes on it."""

from io import StringIO

import neo4j
from neomodel import IntegerProperty, StringProperty, StructuredNode, db, get_config


class Graphsvc(StructuredNode):
    """Constraints stand on this label alone, so they never bind other data on a shared server."""

    uid = StringProperty(unique_index=True)
    scope = StringProperty(index=True, required=True)
    key = StringProperty(index=True)
    workspace = StringProperty(required=True)
    # neomodel reserves the attribute `id`.
    identifier = StringProperty(db_property="id", required=True)
    digest = StringProperty()


class Workspace(Graphsvc):
    format = IntegerProperty(required=True)


def install(driver: neo4j.Driver, database: str | None) -> None:
    get_config().database_name = database
    db.set_connection(driver=driver)
    db.install_labels(Graphsvc, stdout=StringIO())
