"""How far the last build came, and what the glossary holds."""

import json
from dataclasses import dataclass
from pathlib import Path

from graphsvc.glossary.published import reading
from graphsvc.glossary.stages import STAGES
from graphsvc.graph.store import FORMAT, Record
from graphsvc.system.workspace import Workspace


@dataclass(frozen=True)
class Status:
    workspace: str
    format: int
    complete: bool  # Every stage has run on the stored pages.
    stages: list[Record]
    concepts: list[int]  # Published, at each level.
    ambiguous_labels: int
    decisions: int
    problems: list[str]  # Decisions that no longer apply.


def status(workspace: Workspace | Path | str | None = None) -> Status:
    with reading(workspace, built=False) as graph:
        stored = {record["stage"]: record for record in graph.read("explore/stages", stages=STAGES)}
        levels = {record["level"]: record["concepts"] for record in graph.read("explore/levels")}
        ambiguous = graph.read("saved/ambiguous_labels")
        decisions = [r["decision"] for r in graph.read("glossary/decisions") if not r["decision"]["undone"]]
    pages = stored.get("ingest", {}).get("pages")
    stages = [_stage(stored[name], pages) for name in STAGES if name in stored]
    return Status(
        workspace=str(Workspace.at(workspace).root),
        format=FORMAT,
        complete=sum(stage["current"] for stage in stages) == len(STAGES),
        stages=stages,
        concepts=[levels.get(level, 0) for level in range(4)],
        ambiguous_labels=len(ambiguous),
        decisions=len(decisions),
        problems=[f"{decision['id']}: {decision['problem']}" for decision in decisions if "problem" in decision],
    )


def _stage(record: Record, pages: str | None) -> Record:
    counts = {name: json.loads(record[name]) for name in ("dropped", "counters")}
    return {name: record[name] for name in ("stage", "kept", "notes")} | counts | {"current": record["pages"] == pages}
