"""OpenAI Batch files: open questions out, and the replies to them back in."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from graphsvc.errors import InputError
from graphsvc.llm.calls import Call, as_json
from graphsvc.llm.provider import Provider
from graphsvc.llm.replies import Outcome, outcomes
from graphsvc.llm.secrets import error_text
from graphsvc.llm.store import Store
from graphsvc.system.files import read_jsonl, write_file
from graphsvc.system.ids import content_id
from graphsvc.system.workspace import Workspace

log = logging.getLogger(__name__)

# What the Batch API takes in one file, which must also be for one model.
_MOST_REQUESTS = 50_000
_MOST_BYTES = 200_000_000


class Batch:
    """The workspace notes which questions each request holds, so replies can come in any order and any run."""

    def __init__(self, workspace: Workspace) -> None:
        self._sent = Store(workspace, "requests")
        self._received = Store(workspace, "replies")
        self._lines: dict[str, dict[str, bytes]] = defaultdict(dict)
        self._contents: dict[str, dict[str, int]] = {}

    def add(self, call: Call, provider: Provider) -> None:
        contents = {item.key: item.tries for item in call.items}
        custom_id = f"{call.form.prompt.key.replace('/', '-')}-{content_id(list(contents.items()))}"
        name = provider.endpoint.name
        body = {"model": name.partition("/")[2] or name} | call.body
        if provider.endpoint.provider == "openai" and provider.listing.get("supports_reasoning"):
            del body["temperature"]  # These models refuse it.
        request = {"custom_id": custom_id, "method": "POST", "url": "/v1/chat/completions", "body": body}
        self._lines[name][custom_id] = as_json(request).encode() + b"\n"
        self._contents[custom_id] = contents

    def write(self, path: Path) -> list[Path]:
        """Fills `path`, then `NAME-2.jsonl` and so on if one file may not hold it all."""
        self._sent.put(self._contents)
        files = [file for name in sorted(self._lines) for file in _split(self._lines[name].values())] or [[]]
        paths = [path, *(path.with_stem(f"{path.stem}-{number}") for number in range(2, len(files) + 1))]
        for target, lines in zip(paths, files, strict=True):
            write_file(target, b"".join(lines))
        return paths

    def read(self, path: Path) -> None:
        lines = list(read_jsonl(path, required=("custom_id",)))
        sent = self._sent.get(str(line["custom_id"]) for _, line in lines)
        received: dict[str, tuple[Outcome, int]] = {}
        for number, line in lines:
            where = f"{path}, line {number}"
            if (contents := sent.get(str(line["custom_id"]))) is None:
                raise InputError(
                    f"{where}: this workspace wrote no request '{line['custom_id']}'. "
                    "Use the workspace in which --batch-out ran."
                )
            for (key, tries), outcome in zip(contents.items(), _outcomes(line, len(contents), where), strict=True):
                if key not in received or received[key][1] <= tries:
                    received[key] = outcome, tries + 1
        earlier = self.received(received)
        self.keep({key: reply for key, reply in received.items() if key not in earlier or earlier[key][1] <= reply[1]})
        log.info("Read %d replies from %s.", len(lines), path)

    def keep(self, replies: Mapping[str, tuple[Outcome, int]]) -> None:
        self._received.put(replies)

    def received(self, keys: Iterable[str]) -> dict[str, tuple[Outcome, int]]:
        """The latest reply to each question, not yet validated, and the number of its try."""
        return {key: (Outcome(**outcome), tries) for key, (outcome, tries) in self._received.get(keys).items()}


def _outcomes(line: Mapping[str, Any], count: int, where: str) -> list[Outcome]:
    if not line.get("response") and not line.get("error"):
        raise InputError(f"{where}: has neither response nor error. --batch-in takes the batch's output file.")
    try:
        if error := line.get("error") or line["response"]["body"].get("error"):
            return [Outcome(fault=f"the request failed ({error_text(error)})", replied=False)] * count
        return outcomes(line["response"]["body"], count)
    except (AttributeError, LookupError, TypeError) as error:
        raise InputError(f"{where}: expected the reply as text at response.body.choices[0].message.content.") from error


def _split(lines: Iterable[bytes]) -> list[list[bytes]]:
    files: list[list[bytes]] = []
    size = 0
    for line in lines:
        if not files or len(files[-1]) == _MOST_REQUESTS or size + len(line) > _MOST_BYTES:
            files.append([])
            size = 0
        files[-1].append(line)
        size += len(line)
    return files
