import json

import pytest

from tests.scripted_model import ScriptedModel


@pytest.fixture
def place(cli, tmp_path):
    def run(labels, *options):
        (tmp_path / "labels.txt").write_text("\n".join(labels))
        (tmp_path / "fields.csv").write_text("id,label,parent_id\n0,All,\n1,Physics,0\n2,Law,0\n3,Music,0\n")
        return cli("place", tmp_path / "labels.txt", "--under", tmp_path / "fields.csv", "-w", tmp_path, *options)

    return run


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_each_distinct_label_gets_a_row_and_formulas_stay_text(place):
    lines = place(["dark matter", "=jazz piano", "dark matter"], "--level", 1).stdout.splitlines()
    assert [line.rpartition(",")[0] for line in lines] == [
        "label,parent_id,parent",
        "dark matter,1,Physics",
        "'=jazz piano,3,Music",
    ]


def test_top_gives_several_parents_the_best_first(place):
    first, second = rows(place(["tort reform"], "--top", 2, "--json"))
    assert first["parent"] == "Law"
    assert first["score"] > second["score"]


def test_a_missing_level_names_the_file(place):
    result = place(["optics"], "--level", 2)
    assert result.exit_code == 2
    assert "fields.csv: The vocabulary has no concept at level 2. Its levels: 0, 1." in result.stderr


def test_a_model_chooses_only_for_doubtful_labels_and_only_among_the_offered(place):
    answers = iter([{"parent": 9, "confidence": 1}, {"parent": 2, "confidence": 0.8}])
    with ScriptedModel(lambda _: next(answers)) as server:
        found = rows(place(["particle physics", "sampling"], "--level", 1, "--json", *server.options))
    assert [row["parent"] for row in found] == ["Physics", "Law"]
    assert {question["label"] for question in server.questions} == {"sampling"}


def test_a_model_that_finds_no_parent_lowers_the_score(place):
    (local,) = rows(place(["sampling"], "--json"))
    with ScriptedModel(lambda _: {"parent": None, "confidence": 0.9}) as server:
        (asked,) = rows(place(["sampling"], "--json", *server.options))
    assert asked["parent"] == local["parent"]
    assert asked["score"] < local["score"]


@pytest.mark.parametrize("always", [1, 2, None])
def test_a_model_that_guesses_changes_nothing(place, always):
    with ScriptedModel(lambda _: {"parent": always, "confidence": 1}, knows_controls=False) as server:
        assert place(["sampling"], *server.options).stdout == place(["sampling"]).stdout
