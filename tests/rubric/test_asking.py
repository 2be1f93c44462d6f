import json

import pytest

from graphsvc.errors import GraphsvcError
from graphsvc.rubric.compiling import compile_rubric
from graphsvc.rubric.running import score_items
from tests.scripted_model import ScriptedModel

HARM = {"HARM": {"values": ["none", "mild"], "extraction_rules": {"signals_for_mild": ["rash"]}}}
COUNTS = {"N": {"condition": {"HARM": "mild"}}}


@pytest.fixture
def rubric(tmp_path):
    (tmp_path / "rubric.txt").write_text("Report A, which is 1.")
    return tmp_path / "rubric.txt"


def seed(formula):
    return {"calculation_steps": {"definitions": {"A": formula}}, "output_specification": {"reported_values": ["A"]}}


def test_a_sound_seed_takes_one_call_without_examples(cli, rubric, tmp_path):
    with ScriptedModel(lambda _: seed("1")) as server:
        result = cli("score", "compile", rubric, "-o", tmp_path / "seed.json", *server.options)
    assert (result.exit_code, len(server.requests)) == (0, 1)
    assert "Example message" not in server.requests[0]["messages"][0]["content"]
    assert json.loads((tmp_path / "seed.json").read_text()) == seed("1")


def test_the_model_is_told_what_to_repair(rubric, tmp_path):
    answers = iter([seed("B + 1"), seed("1")])
    with ScriptedModel(lambda _: next(answers)) as server:
        assert compile_rubric(rubric, model=server.model(tmp_path)).written == seed("1")
    assert "A: unknown name 'B'" in server.repairs[0]


def test_a_seed_that_stays_faulty_is_not_written(rubric, tmp_path):
    with ScriptedModel(lambda _: seed("A")) as server, pytest.raises(GraphsvcError, match="no seed that passes"):
        compile_rubric(rubric, tmp_path / "seed.json", model=server.model(tmp_path))
    assert not (tmp_path / "seed.json").exists()


def test_the_model_reads_only_doubtful_items_that_pass_the_filter(seed_file, items_file, tmp_path):
    items = items_file({"text": "Nuts: a rash."}, {"text": "Nuts made me glow red."}, {"text": "Good soup."})
    with ScriptedModel(lambda _: {"fields": {"HARM": "Mild"}}) as server:
        [score] = score_items(
            seed_file(counts=COUNTS, fields=HARM, patterns=["nut"]), items, model=server.model(tmp_path)
        )
    assert [question["text"] for question in server.questions] == ["Nuts made me glow red."]
    assert score.values == {"N": 2}


def test_a_failed_extraction_is_an_error_on_its_subject(seed_file, items_file, tmp_path):
    items = items_file({"text": "Odd."}, {"subject": "b", "text": "A rash."})
    with ScriptedModel(lambda _: {"fields": {"HARM": "fatal"}}) as server:
        failed, sound = score_items(seed_file(counts=COUNTS, fields=HARM), items, model=server.model(tmp_path))
    assert (failed.values, sound.values) == ({"N": None}, {"N": 1})
    assert "gave no valid answer" in failed.error
