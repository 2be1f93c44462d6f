import pytest

from graphsvc.errors import GraphsvcError
from graphsvc.graph import batches
from graphsvc.graph.store import connect
from tests.graph.test_store import concept, parents


@pytest.fixture
def graph(workspace, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_SIZE", 1)
    monkeypatch.setattr(batches, "_TURN_SECONDS", 0.2)
    with connect(workspace) as opened:
        yield opened


def test_each_batch_finds_the_nodes_of_the_one_before(graph):
    chain = {f"field {number}": f"field {number - 1}" if number else None for number in range(12)}
    assert graph.sync("tree", [concept(*pair) for pair in chain.items()]) == 12
    assert parents(graph) == {name: [parent] if parent else [] for name, parent in chain.items()}


def test_a_retired_node_that_comes_back_is_one_node_with_its_new_edges(graph):
    graph.sync("tree", [concept("law"), concept("art"), concept("tax", "law")])
    graph.sync("tree", [concept("law"), concept("art")], retire=True)
    assert graph.sync("tree", [concept("law"), concept("art"), concept("tax", "art")]) == 1
    assert graph.sync("retired", []) == 0
    assert parents(graph) == {"law": [], "art": [], "tax": ["art"]}


def test_of_a_node_listed_twice_the_last_counts(graph):
    graph.sync("tree", [concept("law"), concept("art"), concept("tax", "law"), concept("tax", "art")])
    assert parents(graph)["tax"] == ["art"]


def test_an_edge_to_a_later_batch_fails_and_nothing_after_it_is_written(graph):
    with pytest.raises(GraphsvcError, match="not in the graph"):
        graph.sync("tree", [concept("art"), concept("tax", "law"), concept("law"), concept("music")])
    assert parents(graph) == {"art": []}
