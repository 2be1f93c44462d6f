"""An OpenAI-style server on loopback that answers from a function. It tests protocol and faults, never quality.

with ScriptedModel(lambda question: {"pass": True, "reason": "a field", "confidence": 1}) as server:
    verify_tokens([("optics", 2)], server.model(tmp_path))    # or: graphsvc ... *server.options
assert server.questions == [{"label": "optics", "level": 2}]
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from graphsvc.llm import Model
from graphsvc.llm.prompt import shipped_prompt

NAME = "openai/scripted"


@dataclass
class Reply:
    """An HTTP reply in place of the ordinary one."""

    body: dict
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(content, finish_reason="stop", **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content} | message,
    }
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    return Reply({"id": "1", "object": "chat.completion", "created": 0, "choices": [choice], "usage": usage})


def failure(status, message="scripted failure", **headers):
    return Reply({"error": {"message": message, "type": "error"}}, status, headers)


class ScriptedModel:
    """`answer` is a function from a question to its answer (None leaves it out), or a dict of them by task key.

    The server answers a prompt's controls rightly by itself, unless `knows_controls` is false. `faults` are used
    up one a request: each is a Reply, or a function from the ordinary reply's text to a Reply.
    """

    def __init__(self, answer, *, faults=(), knows_controls=True):
        self.answer, self.faults, self.knows_controls = answer, list(faults), knows_controls
        self.requests = []  # Every request's body.
        self.headers = []
        self.questions = []  # Every question that reached `answer`, repeats included.
        self.repairs = []  # Every repair hint.
        self._errors = []
        self._lock = threading.Lock()

    def model(self, workspace, name=NAME, **options):
        return Model(name, workspace=workspace, **{"api_base": self.url, "backoff": 0} | options)

    @property
    def options(self):
        return ["--model", NAME, "--api-base", self.url]

    def reply_text(self, request):
        system, user = (message["content"] for message in request["messages"])
        key = system.splitlines()[0].removeprefix("Task: ")
        controls = shipped_prompt(key).controls if self.knows_controls else ()
        answers = []
        for entry in json.loads(user)["questions"]:
            question = entry["question"]
            self.repairs += [entry["repair"]] if "repair" in entry else []
            answer = next((control.answer for control in controls if control.question == question), None)
            if answer is None:
                self.questions.append(question)
                answer = (self.answer[key] if isinstance(self.answer, dict) else self.answer)(question)
            if answer is not None:
                answers.append({"id": entry["id"], "answer": answer})
        return json.dumps({"answers": answers})

    def answer_batch(self, requests_file, replies_file):
        """Does what the Batch API does."""
        lines = []
        for line in requests_file.read_bytes().splitlines():
            request = json.loads(line)
            reply = self._reply(request["body"])
            response = {"status_code": reply.status, "body": reply.body}
            lines.append(json.dumps({"custom_id": request["custom_id"], "response": response, "error": None}) + "\n")
        replies_file.write_text("".join(reversed(lines)))

    def _reply(self, request):
        with self._lock:
            self.requests.append(request)
            fault = self.faults.pop(0) if self.faults else completion
            if isinstance(fault, Reply):
                return fault
            try:
                text = self.reply_text(request)
            except Exception as error:  # A mistake in the test: stop the client, and raise it on leaving.
                self._errors.append(error)
                return failure(404)
        return fault(text)

    def __enter__(self):
        script = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                script.headers.append(self.headers)
                reply = script._reply(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                body = json.dumps(reply.body).encode()
                self.send_response(reply.status)
                for name, value in (reply.headers | {"Content-Type": "application/json"}).items():
                    self.send_header(name.replace("_", "-"), value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # A client that timed out has hung up.
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        if self._errors:
            raise self._errors[0]
