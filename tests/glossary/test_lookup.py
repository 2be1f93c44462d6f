import json

import pytest

from graphsvc.glossary.build import build
from graphsvc.glossary.lookup.catalogue import search
from graphsvc.graph.cypher.saved import saved_queries
from tests.glossary.test_build import EXAMPLES


def test_tree_shows_the_part_under_a_concept(built, cli):
    assert cli("tree", "Machine Learning").stdout == "machine learning\n  federated learning\n"
    assert cli("tree", "--depth", 1).stdout.startswith("computing  [inferred]\nengineering\n")


@pytest.mark.parametrize("command", ["tree", "why", "experts"])
def test_every_lookup_takes_any_name_of_a_concept(built, cli, command):
    cli("decide", "alias", "machine learning", "automatic induction")
    by_label = cli(command, "machine learning").stdout
    assert "machine learning" in by_label
    for name in ("Automatic Inductions", "machine-learning", search("machine learning")[0].id):
        assert cli(command, name).stdout == by_label


def test_a_term_that_is_held_back_is_said_to_be_so_and_its_initials_do_not_find_it(built, cli):
    cli("decide", "reject", "federated learning")
    assert "'federated learning' is not published" in cli("tree", "federated learning").stderr
    assert "federated learning" not in [hit.label for hit in search("FL")]


def test_why_tells_pages_gates_parent_merges_and_decisions(built, cli):
    cli("decide", "merge", "object detection", "image segmentation", "--why", "one group does both")
    story = cli("why", "Object-Detection").stdout
    for part in (
        "object detection: topic, merged",
        "Under: computing > computer science",
        "enough support; institutions 1; evidence 2",
        "one group does both",
        "north/computing.html",
    ):
        assert part in story


def test_why_and_search_know_a_term_that_was_dropped(workspace, pages, cli):
    build(pages, min_institutions=2)
    story = cli("why", "cosmology").stdout
    assert "too few institutions" in story and "institutions 1 (needs 2)" in story and '"Cosmology"' in story
    assert search("cosmology")[0].status == "held back: too few institutions"


def test_search_forgives_typos_and_why_suggests_the_nearest(built, cli):
    assert search("machne lerning")[0].label == "machine learning"
    assert search("quantum opt")[0].label == "quantum optics"
    assert search("volcano") == []
    assert "'cosmology'" in cli("why", "cosmolgy").stderr


def test_reading_an_unbuilt_workspace_says_what_to_do_and_makes_nothing(cli, tmp_path):
    for command in (["tree"], ["status"], ["why", "law"], ["export", "csv"], ["undo"], ["review"]):
        result = cli(*command, "-w", tmp_path / "new")
        assert (result.exit_code, "graphsvc build" in result.stderr) == (2, True)
    assert not (tmp_path / "new").exists()


def test_every_saved_query_has_an_answer_on_the_examples(workspace, cli, tmp_path):
    build(EXAMPLES, tmp_path / "out", forbid=["syntax"])
    values = {
        "label": "computer science",
        "first": "Lanternfish University",
        "second": "Marzipan Institute of Technology",
    }
    answers = {}
    for query in saved_queries():
        parameters = [part for name in query.parameters for part in ("--param", f"{name}={values[name]}")]
        answers[query.name] = cli("query", "--saved", query.name, "--json", *parameters).stdout.splitlines()
    assert len(answers) >= 12
    assert [name for name, rows in answers.items() if not rows] == []
    assert "morphology" in [json.loads(row)["label"] for row in answers["ambiguous_labels"]]
