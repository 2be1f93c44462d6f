import pytest

from graphsvc.links import Passage, link_passages, link_sources
from tests.scripted_model import ScriptedModel

PASSAGES = [
    Passage("tides", "The moon pulls the sea into tidal bulges.", "Tidal bulges", "1"),
    Passage("pilots", "Pilots plan around tidal bulges.", "Harbours", "2"),
    Passage("quiz", "Why does the moon pull the sea into two tidal bulges?", "Exercises", "2"),
]


def doubtful_link(tmp_path, *verdicts):
    """The type and weight of the pilots' link, and the server. The last verdict is given again and again."""
    waiting = list(verdicts)
    with ScriptedModel(lambda _: {"links": [waiting.pop(0) if waiting[1:] else waiting[0]]}) as server:
        links = link_passages(PASSAGES, model=server.model(tmp_path))
    assert links[-1].type == "TESTS"
    return [(link.type, link.weight) for link in links[:-1]], server


def test_only_doubtful_links_are_asked_about_and_slips_are_mended(tmp_path):
    links, server = doubtful_link(tmp_path, {"target": "B1", "type": "example of", "weight": 0.63})
    assert links == [("EXAMPLE_OF", 0.65)]
    assert [question["source_node"]["title"] for question in server.questions] == ["Harbours"]


@pytest.mark.parametrize("verdict", [{"type": None}, {"type": "PARALLEL", "weight": 0.2}])
def test_a_link_that_the_model_denies_or_finds_too_light_is_dropped(tmp_path, verdict):
    assert doubtful_link(tmp_path, {"target": "B1"} | verdict)[0] == []


@pytest.mark.parametrize("fault", [{"type": "PREREQUISITE"}, {"target": "B9"}, {"weight": 7}, {"weight": None}])
def test_an_invalid_answer_is_sent_back_and_never_used(tmp_path, fault):
    good = {"target": "B1", "type": "PARALLEL", "weight": 0.6}
    links, server = doubtful_link(tmp_path / "repaired", good | fault, good)
    assert links == [("PARALLEL", 0.6)]
    assert len(server.repairs) == 1
    local = link_passages(PASSAGES)[0]
    assert doubtful_link(tmp_path / "refused", good | fault)[0] == [(local.type, local.weight)]


def test_a_dry_run_writes_nothing_and_a_second_run_asks_nothing(tmp_path):
    def answer(question):
        return {
            "links": [{"target": each["node_id"], "type": "PARALLEL", "weight": 1} for each in question["candidates"]]
        }

    graph = tmp_path / "graph.json"
    with ScriptedModel(answer) as server:
        link_sources("examples/links/baking", output=graph, model=server.model(tmp_path, dry_run=True, ask="all"))
        assert not graph.exists()
        link_sources("examples/links/baking", output=graph, model=server.model(tmp_path, ask="all"))
        first, calls = graph.read_bytes(), len(server.requests)
        link_sources(graph, output=graph, model=server.model(tmp_path, ask="all"))
    assert (graph.read_bytes(), len(server.requests)) == (first, calls)
    assert calls > 0


def test_a_model_may_accept_a_doubtful_candidate_that_would_stay_light(tmp_path):
    passages = [PASSAGES[0], Passage("ebb", "At ebb the moon pulls the sea off the flats.", "Mud", "2")]
    assert link_passages(passages, min_weight=0.4) == []
    with ScriptedModel(lambda _: {"links": [{"target": "B1", "type": "EXAMPLE_OF", "weight": 0.6}]}) as server:
        assert [link.type for link in link_passages(passages, model=server.model(tmp_path))] == ["EXAMPLE_OF"]
