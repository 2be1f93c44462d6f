import pytest

from graphsvc.glossary.building import build
from graphsvc.graph.store import connect
from tests.glossary.campus import NORTH, SOUTH, write_pages


@pytest.fixture
def pages(tmp_path):
    return write_pages(tmp_path / "pages", NORTH | SOUTH)


@pytest.fixture
def built(workspace, pages, tmp_path):
    return build(pages, tmp_path / "out", workspace=workspace)


@pytest.fixture
def cypher(workspace):
    """Runs any query with `$workspace`, as someone with the server's password could."""

    def run(query, **parameters):
        with connect(workspace) as graph:
            records = graph.driver.execute_query(query, parameters, workspace=graph.workspace_id).records
            return [record.data() for record in records]

    return run
