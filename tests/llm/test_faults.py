"""Real litellm against a server that misbehaves."""

import json
import threading

import pytest

from graphsvc.errors import ModelError
from graphsvc.llm import provider
from graphsvc.llm.calls import Call, Form, Item
from tests.llm.tokens import judge, passes, qualified, truth, words
from tests.scripted_model import ScriptedModel, completion, failure

KEY = "sk-test-0123456789abcdefghij"


@pytest.fixture
def server():
    with ScriptedModel(judge) as server:
        yield server


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_busy_or_broken_provider_gets_the_same_call_again(server, tmp_path, status):
    server.faults = [failure(status, "Too much for this api key" if status == 429 else "down")] * 2
    assert passes(server.model(tmp_path), ["optics", "news"]) == [True, False]
    assert server.requests == [server.requests[0]] * 3


def test_waits_grow_and_last_at_least_as_long_as_retry_after(server, tmp_path):
    from graphsvc.glossary.verification import SINGLE_TOKEN

    class Clock(threading.Event):
        def wait(self, timeout=None):
            waits.append(timeout)

    waits = []
    model = server.model(tmp_path, backoff=1)
    form = Form(SINGLE_TOKEN, model.prompt(SINGLE_TOKEN.key))
    server.faults = [failure(429, retry_after="17"), failure(500), failure(500)]
    model.provider_for(form).send(Call(form, [Item("a", {"label": "optics", "level": 2})]), Clock())
    assert waits[0] == 17
    assert 2 <= waits[1] <= 3 < 4 <= waits[2] <= 5


def test_a_call_that_times_out_is_asked_again(server, tmp_path):
    model = qualified(server, tmp_path, timeout=1)
    released = threading.Event()
    server.faults = [lambda text: released.wait(30) and completion(text)]
    assert passes(model, ["optics"]) == [True]
    released.set()
    assert server.repairs[0] == "the call timed out"


@pytest.mark.parametrize("wrapping", ["```json\n%s\n```", "Here you are: %s Anything else?", "<think>{</think>%s"])
def test_json_inside_a_fence_or_prose_needs_no_second_call(server, tmp_path, wrapping):
    server.faults = [lambda text: completion(wrapping % text)]
    assert passes(server.model(tmp_path), ["optics", "news"]) == [True, False]
    assert len(server.requests) == 1


def test_a_cut_off_reply_keeps_its_whole_answers_and_the_rest_get_more_room(server, tmp_path):
    model = qualified(server, tmp_path)
    server.faults = [lambda text: completion(text[:-8], "length")]
    assert passes(model, words(2)) == [False, True]
    assert len(server.questions) == 3
    assert server.repairs == ["the reply was cut off before this answer ended"]
    assert server.requests[1]["max_tokens"] == server.requests[0]["max_tokens"]  # For half the questions.


def test_a_missing_item_is_asked_again_and_an_invented_one_ignored(server, tmp_path):
    def renumbered(text):
        return completion(text.replace('"id": 2', '"id": 99'))

    model = qualified(server, tmp_path)
    server.faults = [renumbered]
    assert passes(model, words(3)) == truth(words(3))
    assert server.repairs == ["the reply had no answer with this id"]


def test_an_invalid_answer_gets_a_hint_and_costs_its_neighbours_nothing(tmp_path):
    invented = iter([{"better_label": "astrology"}])

    def answer(question):
        return judge(question) | (next(invented, {}) if question["label"] == "news" else {})

    with ScriptedModel(answer) as server:
        assert passes(server.model(tmp_path), ["optics", "news"]) == [True, False]
    assert len(server.questions) == 3
    assert server.repairs[0].startswith("better_label must be null")


def test_a_refused_question_is_quarantined_alone_and_asked_again_next_run(server, tmp_path):
    def refusing(text):
        refused = "anthrax" in server.requests[-1]["messages"][1]["content"]
        return completion(None, refusal="I can't help with that.") if refused else completion(text)

    model = qualified(server, tmp_path, concurrency=1)
    server.faults = [refusing] * 20
    with model:
        assert passes(model, ["anthrax", *words(4)]) == [None, *truth(words(4))]
    assert (model.usage.quarantined, model.unanswered) == (1, 1)
    record = json.loads((tmp_path / "model" / "quarantine.jsonl").read_text())
    assert (record["question"]["label"], record["cause"]) == ("anthrax", "the model refused to answer")
    server.faults = []
    assert passes(server.model(tmp_path), ["anthrax"]) == [False]


def test_a_provider_that_stays_down_is_given_up_on(server, tmp_path, monkeypatch):
    monkeypatch.setattr(provider, "_HOPELESS_AFTER", 1)
    model = qualified(server, tmp_path, concurrency=1)
    server.faults = [failure(500)] * 99
    assert passes(model, words(200)) == [None] * 200
    assert (len(server.requests), model.usage.quarantined) == (6, 200)


@pytest.mark.parametrize("complaint", ["response_format is not supported", "JSON schema conversion failed"])
def test_a_server_that_cannot_use_the_schema_is_asked_without_it(server, tmp_path, complaint):
    server.faults = [failure(400, complaint)]
    assert passes(server.model(tmp_path), ["optics"]) == [True]
    assert ["response_format" in request for request in server.requests] == [True, False]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (failure(401, f"Incorrect API key provided: {KEY}"), "key is missing or wrong"),
        (failure(404, f"No model for {KEY}"), "no such model"),
        (failure(400, "Invalid model name passed in"), "no such model"),
        (failure(402), "out of credit"),
    ],
)
def test_a_wrong_key_or_name_stops_at_once_without_showing_the_key(server, tmp_path, monkeypatch, fault, message):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.faults = [fault]
    with pytest.raises(ModelError, match=message) as raised:
        passes(server.model(tmp_path), words(200))
    assert len(server.requests) == 1
    assert KEY not in str(raised.value)


def test_a_name_with_no_provider_stops_before_any_call(server, tmp_path):
    with pytest.raises(ModelError, match="PROVIDER/MODEL"):
        passes(server.model(tmp_path, name="nonesuch"), ["optics"])
    assert not server.requests


def test_a_server_that_has_stopped_is_named_as_unreachable(tmp_path):
    with ScriptedModel(judge) as server:
        model = server.model(tmp_path)
    with pytest.raises(ModelError, match="cannot be reached"):
        passes(model, ["optics"])


def test_a_key_that_the_provider_echoes_reaches_no_file_or_log(server, tmp_path, monkeypatch, caplog, capfd):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.answer = lambda question: judge(question) | {"reason": KEY}
    with qualified(server, tmp_path) as model:
        server.faults = [failure(400, f"Bad request from {KEY}")] * 3
        assert passes(model, ["optics"]) == [None]
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"Bad request from [key]" in stored
    assert KEY not in stored.decode("latin-1") + caplog.text + "".join(capfd.readouterr()) + repr(model.usage)
