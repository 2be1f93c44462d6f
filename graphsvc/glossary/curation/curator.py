"""Making, undoing, exporting and importing decisions."""

import getpass
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from graphsvc.errors import InputError
from graphsvc.glossary.advisor import Advisor
from graphsvc.glossary.baseline import Baseline, stored_baseline
from graphsvc.glossary.curation.decision import Action, Decision, read_decisions, stored_decisions
from graphsvc.glossary.curation.edits import RefusedError, cross_listings
from graphsvc.glossary.curation.naming import find_draft
from graphsvc.glossary.curation.replay import applied, replay
from graphsvc.glossary.draft import Draft, Drafts, standing, survivor
from graphsvc.glossary.published import no_glossary, reading
from graphsvc.glossary.publishing import publish, sole_writer
from graphsvc.graph.store import Graph, connect
from graphsvc.system.ids import content_id
from graphsvc.system.workspace import Workspace

log = logging.getLogger(__name__)
Folder = Workspace | Path | str | None


class Curator:
    """Collects decisions in memory. `curating` stores them all, or none."""

    def __init__(self, workspace: Workspace, graph: Graph, who: str | None) -> None:
        self._workspace, self._graph = workspace, graph
        self._who = who or getpass.getuser()
        self._advisor = Advisor(workspace)
        self.baseline = stored_baseline(graph) or Baseline(())
        self.decisions = stored_decisions(graph)
        self._replay()

    def decide(self, action: Action, name: str, other: str = "", *, why: str = "", relevel: bool = False) -> Decision:
        if action in ("accept", "reject") and self._graph.read("glossary/claims", ids=[name]):
            decision = self._new(action=action, about="Claim", subject=name, label=name, why=why)
        else:
            subject = self._find(name)
            if action not in ("split", "reject"):
                subject = survivor(self._drafts, subject)
            partner = self._partner(action, subject, other)
            decision = self._new(
                action=action,
                subject=subject.id,
                label=subject.label.text,
                level=subject.level,
                other=partner.id if partner else "",
                other_label=partner.label.text if partner else other,
                relevel=relevel,
                why=why,
            )
            self._apply(decision)
        self.decisions.append(decision)
        return decision

    def undo(self, name: str | None = None, why: str = "") -> Decision:
        """The last decision, the one with this id, or the last about this concept, an automatic merge included."""
        active = [decision for decision in self.decisions if not decision.undone]
        if name and name not in {decision.id for decision in self.decisions}:
            draft = self._find(name)
            active = [decision for decision in active if decision.subject == draft.id]
            if draft.merged_into and not active:
                return self.decide("split", draft.id, why=why or "takes back an automatic merge")
        elif name:
            active = [decision for decision in active if decision.id == name]
        if not active:
            raise InputError(f"There is nothing to undo{f' for {name!r}' if name else ''}.")
        undone = active[-1].model_copy(update={"undone": True, "undone_by": f"{self._who}, {_now()}"})
        self.decisions[self.decisions.index(active[-1])] = undone
        self._replay()
        return undone

    def take(self, decisions: list[Decision]) -> int:
        """Adds those that are new, after the stored ones, and undoes those that are undone. Gives the count."""
        known = {decision.id: decision for decision in self.decisions}
        changed = 0
        for decision in sorted(decisions, key=lambda decision: decision.sequence):
            last = max((stored.sequence for stored in known.values()), default=0)
            sequence = known[decision.id].sequence if decision.id in known else max(decision.sequence, last + 1)
            if decision.id not in known or decision.undone > known[decision.id].undone:
                known[decision.id] = decision.model_copy(update={"sequence": sequence})
                changed += 1
        self.decisions = list(known.values())
        self._replay()
        return changed

    def save(self) -> None:
        publish(self._workspace, self._graph, self.baseline, self.curated, self.decisions)

    def _replay(self) -> None:
        self.curated = replay(self.baseline.drafts, self.decisions if self.baseline.drafts else (), self._advisor)

    @property
    def _drafts(self) -> Drafts:
        return self.curated.drafts

    def _find(self, name: str) -> Draft:
        if not self._drafts:
            raise no_glossary(self._workspace)
        return find_draft(self._drafts, name)

    def _partner(self, action: Action, subject: Draft, other: str) -> Draft | None:
        drafts = self._drafts
        if other:
            return None if action == "rename" else self._find(other)
        if action == "accept" and subject.parent and subject.parent_reason:
            return drafts[subject.parent]
        if action == "split" and subject.merged_into:
            return drafts[subject.merged_into]
        parts = [draft for draft in drafts.values() if draft.merged_into == subject.id]
        if action == "split" and parts and (len(parts) > 1 or cross_listings(drafts, subject)):
            names = [part.label.text for part in parts] + [
                drafts[p].label.text for p in cross_listings(drafts, subject)
            ]
            raise RefusedError(f"Say what to split from '{subject.label.text}': {', '.join(map(repr, names))}.")
        return parts[0] if action == "split" and parts else None

    def _new(self, **fields: object) -> Decision:
        sequence = 1 + max((decision.sequence for decision in self.decisions), default=0)
        fields |= {"sequence": sequence, "who": self._who, "when": _now()}
        return Decision.model_validate(fields | {"id": f"d{content_id(fields)[:8]}"})

    def _apply(self, decision: Decision) -> None:
        before = self._drafts
        self.curated = replace(self.curated, drafts=applied(before, decision, self._advisor))
        if decision.action in ("accept", "reject"):
            for draft in map(self._drafts.__getitem__, sorted(standing(self._drafts))):
                if draft.parent and draft.published and draft.parent != before[draft.id].parent:
                    log.info("'%s' now stands under '%s'.", draft.label.text, self._drafts[draft.parent].label.text)


@contextmanager
def curating(workspace: Folder = None, who: str | None = None) -> Iterator[Curator]:
    """Makes several decisions in one transaction."""
    workspace = Workspace.at(workspace)
    if not workspace.id_file.exists():
        raise no_glossary(workspace)
    with sole_writer(workspace), connect(workspace) as graph:
        curator = Curator(workspace, graph, who)
        yield curator
        curator.save()


def decide(
    action: Action,
    name: str,
    other: str = "",
    *,
    why: str = "",
    who: str | None = None,
    relevel: bool = False,
    workspace: Folder = None,
) -> Decision:
    """Records a decision and applies it. `other` is the concept that survives, the new parent or the new label."""
    with curating(workspace, who) as curator:
        return curator.decide(action, name, other, why=why, relevel=relevel)


def undo(name: str | None = None, *, why: str = "", who: str | None = None, workspace: Folder = None) -> Decision:
    with curating(workspace, who) as curator:
        return curator.undo(name, why)


def list_decisions(workspace: Folder = None) -> list[Decision]:
    with reading(workspace, built=False) as graph:
        return stored_decisions(graph)


def import_decisions(path: str | Path, workspace: Folder = None) -> int:
    """Works before the first build too. Gives the number of new or changed decisions."""
    decisions = read_decisions(Path(path))
    Workspace.at(workspace).id()
    with curating(workspace) as curator:
        return curator.take(decisions)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
