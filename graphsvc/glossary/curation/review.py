"""The review queue, and the decisions that answers to it make, one by one or from a spreadsheet."""

import logging
from collections.abc import Iterable
from pathlib import Path

from graphsvc.errors import InputError
from graphsvc.glossary.curation.curator import Curator, Folder, curating
from graphsvc.glossary.curation.decision import Decision
from graphsvc.glossary.curation.doubts import open_doubts
from graphsvc.glossary.published import reading
from graphsvc.publish.scheme import Doubt
from graphsvc.system.tables import format_table, read_table
from graphsvc.system.workspace import Workspace

log = logging.getLogger(__name__)
_COLUMNS = ("question", "answer", "why", "confidence", "evidence", "case")
_YES = ("y", "yes", "true", "1", "accept", "ok")
_NO = ("n", "no", "false", "0")


def review_queue(workspace: Folder = None) -> list[Doubt]:
    """The doubtful cases, most consequential first."""
    with reading(workspace) as graph:
        return _queue(Curator(Workspace.at(workspace), graph, None))


def answer_doubt(curator: Curator, doubt: Doubt, answer: str, why: str = "") -> Decision:
    """The answer is yes, no, reject, or the label of the right parent."""
    word = answer.strip().casefold()
    yes, no = word in _YES, word in _NO
    if word == "reject" or (no and doubt.kind == "field"):
        return curator.decide("reject", doubt.id, why=why)
    if (doubt.kind == "merge" and yes) or (doubt.kind == "sense" and no):
        return curator.decide("merge", doubt.id, doubt.other_id, why=why)
    if doubt.kind == "merge" and no:
        return curator.decide("split", doubt.id, doubt.other_id, why=why)
    if yes:
        return curator.decide("accept", doubt.id, why=why)
    if no:
        raise InputError(f"Give the label of the right parent for '{doubt.label}', or 'reject'.")
    if doubt.kind in ("merge", "sense"):
        raise InputError(f"'{answer}' is no answer to that question. Write yes, no or reject.")
    return curator.decide("move", doubt.id, answer, why=why, relevel=True)


def format_sheet(doubts: Iterable[Doubt]) -> bytes:
    """With the byte order mark by which Excel knows UTF-8."""
    rows = ((doubt.question, "", "", doubt.confidence, doubt.quote, _case(doubt)) for doubt in doubts)
    return format_table(_COLUMNS, rows).encode("utf-8-sig")


def apply_sheet(path: str | Path, *, who: str | None = None, workspace: Folder = None) -> list[Decision]:
    """Applies every answered row, or none if one is refused. A row whose case is settled is passed over."""
    rows = [row for row in read_table(Path(path), ("case", "answer")) if row["answer"]]
    decisions, faults = [], []
    with curating(workspace, who) as curator:
        doubts = {_case(doubt): doubt for doubt in _queue(curator)}
        for row in rows:
            if (doubt := doubts.pop(row["case"].casefold(), None)) is None:
                log.warning("%s, line %d is passed over, as its case is not open. %s", path, row.line, row["question"])
                continue
            try:
                decisions.append(answer_doubt(curator, doubt, row["answer"], row["why"]))
            except InputError as error:
                faults.append(f"{path}, line {row.line}: {error}")
        if faults:
            raise InputError("\n".join([*faults, "No answer was applied. Mend those rows and try again."]))
    return decisions


def _queue(curator: Curator) -> list[Doubt]:
    return open_doubts(curator.curated, curator.baseline.proposals, curator.decisions)


def _case(doubt: Doubt) -> str:
    """Starts with a word, so that no spreadsheet reads it as a number."""
    return "-".join(filter(None, (doubt.kind, doubt.id, doubt.other_id)))
