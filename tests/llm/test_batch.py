import json

import pytest

from graphsvc.errors import InputError
from graphsvc.glossary.verification import entails
from graphsvc.llm import Model
from tests.llm.tokens import judge, passes, truth, words
from tests.scripted_model import ScriptedModel, failure


def in_rounds(server, folder, work):
    """Runs `work` until it leaves no question open. Returns its last result and the number of batches."""
    requests, replies = folder / "requests.jsonl", folder / "replies.jsonl"
    for batches in range(9):
        with Model("openai/gpt-4o-mini", workspace=folder, batch_out=requests, batch_in=[replies][:batches]) as model:
            result = work(model)
        assert model.usage.calls == 0
        if not requests.read_text():
            return result, batches
        server.answer_batch(requests, replies)
    raise AssertionError("the rounds never end")


def test_a_request_names_its_model_and_explains_itself(tmp_path):
    with Model("openai/gpt-4o-mini", workspace=tmp_path, batch_out=tmp_path / "out.jsonl") as model:
        assert passes(model, ["optics"]) == passes(model, ["optics"]) == [None]
    request = json.loads((tmp_path / "out.jsonl").read_text())
    assert (request["method"], request["url"]) == ("POST", "/v1/chat/completions")
    assert request["body"]["model"] == "gpt-4o-mini"
    system, user = (message["content"] for message in request["body"]["messages"])
    assert "JSON Schema of the reply" in system and "optics" in user


def test_later_questions_follow_from_earlier_answers_in_rounds(tmp_path):
    def work(model):
        kept = [word for word, passed in zip(words(100), passes(model, words(100)), strict=True) if passed]
        return entails([(word, 2, "a.edu", [word]) for word in kept], model)

    verdicts, batches = in_rounds(ScriptedModel(judge), tmp_path, work)
    assert ([verdict.passed for verdict in verdicts], batches) == ([True] * 50, 2)


def test_a_failed_request_is_written_again(tmp_path):
    server = ScriptedModel(judge, faults=[failure(500)])
    assert in_rounds(server, tmp_path, lambda model: passes(model, words(70))) == (truth(words(70)), 2)


def test_an_answer_that_stays_invalid_is_repaired_twice_and_then_quarantined(tmp_path):
    server = ScriptedModel(lambda question: judge(question) | ({"pass": "yes"} if question["label"] == "x" else {}))
    assert in_rounds(server, tmp_path, lambda model: passes(model, ["x", "optics"])) == ([None, True], 3)
    assert server.repairs == ["pass: Input should be a valid boolean"] * 2


def test_a_batch_that_fails_the_controls_is_not_believed(tmp_path):
    server = ScriptedModel(judge, knows_controls=False)
    assert in_rounds(server, tmp_path, lambda model: passes(model, ["optics"])) == ([None], 2)


def test_each_model_gets_a_file_of_its_own(tmp_path):
    stages = {"validate": "openai/gpt-4o"}
    with Model("openai/gpt-4o-mini", workspace=tmp_path, batch_out=tmp_path / "out.jsonl", stages=stages) as model:
        passes(model, ["optics"])
        entails([("optics", 2, "a.edu", ["Optics"])], model)
    names = [json.loads((tmp_path / name).read_text())["body"]["model"] for name in ("out.jsonl", "out-2.jsonl")]
    assert names == ["gpt-4o", "gpt-4o-mini"]


@pytest.mark.parametrize(("workspace", "message"), [("one", "output file"), ("other", "wrote no request")])
def test_the_wrong_file_or_workspace_is_named(tmp_path, workspace, message):
    with Model("openai/gpt-4o-mini", workspace=tmp_path / "one", batch_out=tmp_path / "out.jsonl") as model:
        passes(model, ["optics"])
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        Model("openai/gpt-4o-mini", workspace=tmp_path / workspace, batch_in=tmp_path / "out.jsonl")
