"""The record of the questions that got no valid answer."""

import logging
from collections import Counter
from collections.abc import Sequence

from graphsvc.llm.calls import Item, as_json
from graphsvc.system.files import write_file
from graphsvc.system.workspace import Workspace

log = logging.getLogger(__name__)


class Quarantine:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lines: dict[str, str] = {}

    def record(self, task_key: str, items: Sequence[Item]) -> None:
        """The file holds this run's questions, in place of an earlier run's."""
        if not (new := [item for item in items if item.key not in self._lines]):
            return
        for item in new:
            self._lines[item.key] = as_json({"task": task_key, "cause": item.fault, "question": item.question}) + "\n"
        path = self._workspace.folder("model") / "quarantine.jsonl"
        write_file(path, "".join(sorted(self._lines.values())))
        [(cause, _)] = Counter(sorted(item.fault for item in new)).most_common(1)
        log.warning("%s: no valid answer to %d questions (%s). They are listed in %s", task_key, len(new), cause, path)
